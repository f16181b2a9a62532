"""One match in memory: it takes one action at a time, and commits it before anyone hears of it."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import structlog

from gammond.club.automatic import rolls_unasked, unasked_play
from gammond.club.member import Member
from gammond.club.recent import Recent
from gammond.club.tasks import Tasks
from gammond.club.views import TableInfo
from gammond.model.refusals import Reason, Refusal
from gammond.rules import actions, dice
from gammond.rules.actions import Action, Departure, Ending
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game import Game, Phase
from gammond.rules.journal import Automatic, Entry, Transition
from gammond.rules.match import DECISIONS, Match, apply
from gammond.rules.position import Dice
from gammond.rules.rating import RatingCalculation
from gammond.rules.terms import Seat
from gammond.runtime.stopwatch import Stopwatch
from gammond.store.errors import WriteRefused
from gammond.store.recording import MatchWrite, Receipt
from gammond.store.writer import Writer

log = structlog.get_logger()

_SHORTEST_WAIT_MS = 50
# These leave the players with the same decision, so a command sent before them is not stale.
_ASIDES = (actions.AddNonce, actions.Ready, actions.Disconnect, actions.Reconnect)
_FRESH_STARTS = (*DECISIONS, actions.Resume)


class Furnishings(NamedTuple):
    """What every table shares."""

    writer: Writer
    stopwatch: Stopwatch
    tasks: Tasks
    publish: Callable[[Table, Sequence[Transition], RatingCalculation | None], None]


class Table:
    def __init__(
        self, shared: Furnishings, info: TableInfo, match: Match, seq: int = 0, seed: bytes = b""
    ) -> None:
        self.info = info
        """Its id is 0 until the first action is committed."""
        self.match = match
        """The last committed state."""
        self.seq = seq
        """The number of the last committed action."""
        self.players: tuple[Member, Member] | None = None
        """None while the match is saved."""
        self.accepted_by: Seat | None = None
        self.watchers: dict[Member, None] = {}
        self.failed = False
        self.recent = Recent(seq, match)
        self._shared = shared
        self._seed = seed
        self._lock = asyncio.Lock()
        self._asked_at_seq = seq
        self._idle_since = shared.stopwatch.seconds()
        self._thought_ms = [0, 0]
        self._flag_timer: asyncio.TimerHandle | None = None

    @property
    def in_play(self) -> bool:
        return not (self.match.adjournment or self.match.outcome)

    def current(self) -> Match:
        """The committed state, with the clocks as they stand now."""
        return self.match.after_waiting(self._idle_ms())

    def seconds_awaited(self, seat: Seat) -> float:
        """How long `seat` has kept the other waiting for the present decision."""
        idle_ms = self._idle_ms() if _holding_up(self.match) == seat else 0
        return (self._thought_ms[seat] + idle_ms) / 1000

    def check_fresh(self, answering: int | None) -> None:
        """Refuse a command that answers a state whose decision has already been made."""
        if answering is not None and not self._asked_at_seq <= answering <= self.seq:
            raise Refusal(Reason.STALE)

    def roll(self, seat: Seat, answering: int | None = None) -> Awaitable[None]:
        def choose(match: Match) -> Action:
            game = match.game or Game()  # with no game in play, the rules refuse any roll
            return actions.Roll(seat, _next_dice(self._seed, game))

        return self.perform(choose, answering)

    async def perform(
        self, choose: Callable[[Match], Action | None], answering: int | None = None
    ) -> None:
        """Commit and publish an action, and all that follows from it by itself.

        `choose` sees the state when the table's turn comes, and may return None to do nothing.
        `answering` is the `seq` of the state that the player saw.
        """
        async with self._lock:
            if self.failed:
                raise Refusal(Reason.TABLE_FAILED)
            elapsed = self._idle_ms()
            if (flag := self.match.next_flag()) and flag[0] <= elapsed:
                await self._commit(actions.Forfeit(flag[1], Ending.TIMEOUT), flag[0])
                raise IllegalAction(Fault.MATCH_OVER)
            self.check_fresh(answering)
            if action := choose(self.match):
                await self._commit(action, elapsed)

    async def start(self) -> None:
        seed = secrets.token_bytes(dice.SEED_BYTES)
        self._seed = seed
        await self.perform(lambda _: actions.StartGame(dice.commitment(seed)))

    def _idle_ms(self) -> int:
        return int((self._shared.stopwatch.seconds() - self._idle_since) * 1000)

    async def _commit(self, action: Action, elapsed: int) -> None:
        try:
            write = self._unfold(action, elapsed)
            receipt = await self._shared.writer.commit(write)
            self._adopt(write, receipt)
        except IllegalAction:
            raise
        except Exception:
            log.exception("table failed", match=self.info.id)
            await self._fail()
            raise Refusal(Reason.TABLE_FAILED) from None

    def _unfold(self, action: Action, elapsed: int) -> MatchWrite:
        """`action` and every automatic action after it, as one write."""
        now_ms = time.time_ns() // 1_000_000
        match, seed = self.match, self._seed
        transitions: list[Transition] = []
        seeds: dict[int, bytes] = {}
        entry = Entry(action, now_ms, elapsed)
        while True:
            before, match = match, apply(match, entry.action, entry.charged_ms)
            transitions.append(Transition(self.seq + len(transitions) + 1, entry, before, match))
            if match.adjournment or match.outcome or match.game is None:
                break
            if isinstance(entry.action, actions.StartGame):
                seeds[match.game.number] = seed
            if not match.game.result:
                unasked = self._unasked(match, match.game, seed)
            elif all(match.ready) or isinstance(entry.action, actions.Resume):
                seed = secrets.token_bytes(dice.SEED_BYTES)
                unasked = actions.StartGame(dice.commitment(seed)), None
            else:
                break
            if unasked is None:
                break
            entry = Entry(unasked[0], now_ms, 0, unasked[1])
        info = self.info
        return MatchWrite(info.id or None, info.player_ids, info.first_o, transitions, seeds)

    def _unasked(
        self, match: Match, game: Game, seed: bytes
    ) -> tuple[Action, Automatic | None] | None:
        assert self.players is not None
        if game.resignation:
            return None
        preferences = self.players[game.turn].preferences
        if game.dice:
            unasked = unasked_play(game, preferences)
            return unasked and (actions.Move(game.turn, unasked[0]), unasked[1])
        if game.phase is Phase.ROLL:
            if rolls_unasked(match, game, preferences):
                return actions.Roll(game.turn, _next_dice(seed, game)), Automatic.ROLL
        elif game.phase is Phase.OPENING:
            return actions.OpeningRoll(_next_dice(seed, game)), None
        return None

    def _adopt(self, write: MatchWrite, receipt: Receipt) -> None:
        """Make a committed write the present, and tell of it."""
        if not self.info.id:
            self.info = self.info._replace(id=receipt.match_id)
        for seed in write.seeds.values():
            self._seed = seed
        for transition in write.transitions:
            self._note(transition)
        self._idle_since = self._shared.stopwatch.seconds()
        if self.match.clocks:
            self._watch_flag()
        self._shared.publish(self, write.transitions, receipt.rating)

    def _note(self, transition: Transition) -> None:
        self.match, self.seq = transition.after, transition.number
        self.recent.add(transition)
        if not isinstance(transition.action, _ASIDES):
            self._asked_at_seq = transition.number
        if isinstance(transition.action, _FRESH_STARTS):
            self._thought_ms = [0, 0]
        elif (seat := _holding_up(transition.before)) is not None:
            self._thought_ms[seat] += transition.entry.charged_ms

    async def _fail(self) -> None:
        """Stop this table alone. Its journal is whole, so the match can be resumed from there."""
        self.failed = True
        if not self.info.id or self.match.outcome:
            return
        blamed = self.match.adjournment.blamed if self.match.adjournment else None
        write = self._unfold(actions.Adjourn(None, Departure.SERVER_ERROR, blamed), 0)
        with suppress(WriteRefused):  # loading the match adds the row if it is missing
            await self._shared.writer.commit(write)
        self._adopt(write, Receipt(self.info.id))

    def _watch_flag(self) -> None:
        if self._flag_timer:
            self._flag_timer.cancel()
            self._flag_timer = None
        if not self.failed and (flag := self.match.next_flag()):
            wait_ms = max(flag[0] - self._idle_ms(), _SHORTEST_WAIT_MS)
            self._flag_timer = asyncio.get_running_loop().call_later(
                wait_ms / 1000, lambda: self._shared.tasks.spawn(self._check_flag())
            )

    async def _check_flag(self) -> None:
        with suppress(IllegalAction, Refusal):
            await self.perform(lambda _: None)
        self._watch_flag()  # the stopwatch may have stood still


def _holding_up(match: Match) -> Seat | None:
    """The one player for whom the match waits. To repeat a rejected resignation is to stall."""
    game, awaited = match.game, match.awaited
    if len(awaited) != 1:
        return None
    if game and game.resignation and game.resignation in game.refused:
        return game.resignation.by
    return awaited[0]


def _next_dice(seed: bytes, game: Game) -> Dice:
    return dice.roll(seed, game.rolls, game.nonces)
