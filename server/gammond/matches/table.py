"""One match in memory: it takes one action at a time, and commits it before anyone hears of it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple, NoReturn

import structlog

from gammond.matches.absence import Absence, Situation
from gammond.matches.automatic import unfold
from gammond.matches.commands import action_for
from gammond.matches.policies import Policies
from gammond.matches.recent import Recent
from gammond.matches.saved import saved_in
from gammond.matches.share import Elsewhere, Share
from gammond.model.accounts import Player
from gammond.model.commands import Command
from gammond.model.facts import MatchChanged, MilestoneReached
from gammond.model.happenings import Dropped, Happening, Interrupted, Returned
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Accepted, AuditNote, TableInfo, TableView
from gammond.rules import actions
from gammond.rules.actions import Action, Departure, Ending
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.journal import Entry, Transition
from gammond.rules.match import DECISIONS, Match
from gammond.rules.terms import Seat
from gammond.runtime.bus import Bus
from gammond.runtime.stopwatch import Stopwatch
from gammond.runtime.tasks import Tasks
from gammond.store.errors import WriteRefused
from gammond.store.recording import MatchWrite, Receipt, is_routine
from gammond.store.writer import Commit, Writer

log = structlog.get_logger()

_SHORTEST_WAIT_MS = 50
# These leave the players with the same decision, so a command sent before them is not stale.
_ASIDES = {actions.AddNonce, actions.Ready, actions.Disconnect, actions.Reconnect, actions.AddTime}
_FRESH_STARTS = {*DECISIONS, actions.Resume}


class Shared(NamedTuple):
    """What every table uses."""

    writer: Writer
    stopwatch: Stopwatch
    tasks: Tasks
    bus: Bus
    policies: Policies
    share: Share
    keep_or_drop: Callable[[Table], None]
    """Called at each milestone, before anyone hears of it."""


class Replayed(NamedTuple):
    """Where a match's journal leaves it."""

    match: Match
    seq: int = 0
    absence: Absence = Absence()
    latest: Sequence[Transition] = ()
    """What led up to `seq`."""


class Table:
    def __init__(
        self,
        shared: Shared,
        info: TableInfo,
        players: tuple[Player, Player],
        replayed: Replayed,
        seed: bytes,
    ) -> None:
        self.info = info
        """Its id is 0 until the first action is committed."""
        self.players = players
        self.match, self.seq, self._absence, latest = replayed
        """The last committed state, and the number of the action that led to it."""
        self.accepted_by: Seat | None = None
        self.accepted: Accepted | None = None
        """What the match's first write uses up."""
        self.failed = False
        self._recent = Recent.ending_in(latest) if latest else Recent(self.seq, self.match)
        self._policy = shared.policies.of(info)
        self._shared = shared
        self._seed = seed
        self._lock = asyncio.Lock()
        self._abandoned_commit: asyncio.Task[None] | None = None
        asides = takewhile(lambda each: type(each.action) in _ASIDES, reversed(latest))
        self._asked_at_seq = self.seq - len(list(asides))
        self._stranded: tuple[Seat, ...] = ()
        self._seconds: Callable[[], float] = shared.stopwatch.charged_seconds
        self._idle_since = self._seconds()
        self._thought_ms = [0, 0]
        self._flag_timer: asyncio.TimerHandle | None = None

    @property
    def is_committing(self) -> bool:
        """Whether a write whose caller was cancelled is still under way."""
        return bool(self._abandoned_commit and not self._abandoned_commit.done())

    def view(self, seen: int | None = None) -> TableView:
        missed = () if seen is None else self._recent.since(seen)
        current = self.match.after_waiting(self._idle_ms())
        return TableView(self.info, self.seq, current, self.players, missed)

    def situation(self) -> Situation:
        thought = list(self._thought_ms)
        if (seat := _holding_up(self.match)) is not None:
            thought[seat] += self._idle_ms()
        return Situation(self.match, self._absence, (thought[0] / 1000, thought[1] / 1000))

    def check_fresh(self, answering: int | None) -> None:
        """Refuse a command that answers a state whose decision has already been made."""
        if answering is not None and not self._asked_at_seq <= answering <= self.seq:
            raise Refusal(Reason.STALE)

    def play(self, seat: Seat, command: Command, answering: int | None) -> Awaitable[None]:
        return self.perform(lambda match: action_for(command, seat, match, self._seed), answering)

    def report(self, happening: Happening, at_ms: int | None = None) -> Awaitable[None]:
        if isinstance(happening, Dropped) and happening.by_server and self.match.in_play:
            self._strand(*self._stranded, happening.seat)
        elif isinstance(happening, Returned) and self._stranded:
            self._strand(*(seat for seat in self._stranded if seat != happening.seat))
        return self.perform(lambda _: self._policy.judge(happening, self.situation()), at_ms=at_ms)

    async def perform(
        self,
        choose: Callable[[Match], Action | None],
        answering: int | None = None,
        *,
        audit: AuditNote | None = None,
        at_ms: int | None = None,
    ) -> None:
        """Commit and publish an action, and all that follows from it by itself.

        `choose` sees the state when the table's turn comes, and may return None to do nothing.
        `answering` is the `seq` of the state that the player saw.
        """
        async with self._lock:
            if self._abandoned_commit:
                await self._settle()
            if self.failed:
                raise Refusal(Reason.TABLE_FAILED)
            if self._shared.share.shards is not None:
                self._shared.share.require(self._key)
            elapsed = self._idle_ms()
            if (flag := self.match.next_flag()) and flag[0] <= elapsed:
                await self._commit(Entry(self._loss_on_time(flag[1]), _now_ms(), flag[0]))
                raise IllegalAction(Fault.MATCH_OVER)
            self.check_fresh(answering)
            if action := choose(self.match):
                await self._commit(Entry(action, at_ms or _now_ms(), elapsed), audit)

    def watch_flag(self) -> None:
        if self._flag_timer:
            self._flag_timer.cancel()
            self._flag_timer = None
        if (flag := self.match.next_flag()) and not self.failed and self._key in self._shared.share:
            wait_ms = max(flag[0] - self._idle_ms(), _SHORTEST_WAIT_MS)
            self._flag_timer = asyncio.get_running_loop().call_later(
                wait_ms / 1000, lambda: self._shared.tasks.spawn(self._check_flag())
            )

    @property
    def _key(self) -> int:
        return self.info.id or (self.accepted and self.accepted.match_id) or 0

    def _strand(self, *seats: Seat) -> None:
        """Time stands at the table while it waits for anyone whose gateway has gone."""
        stood_at, running = self._seconds(), self._shared.stopwatch.charged_seconds
        self._stranded, self._seconds = seats, (lambda: stood_at) if seats else running
        self._idle_since += self._seconds() - stood_at

    def _loss_on_time(self, seat: Seat) -> Action:
        """A tournament starts its matches unasked, so one who never came loses no rating."""
        if self.info.tournament_id and self._recent.shows_no_move_by(seat, self.match):
            return actions.VoidMatch()
        return actions.Forfeit(seat, Ending.TIMEOUT)

    async def _settle(self) -> None:
        if self._abandoned_commit:
            await asyncio.wait([self._abandoned_commit])
            self._abandoned_commit = None

    def _idle_ms(self) -> int:
        return max(0, int((self._seconds() - self._idle_since) * 1000))

    def _commit(self, entry: Entry, audit: AuditNote | None = None) -> Awaitable[None]:
        try:
            write = self._write_for(entry, audit)
        except IllegalAction:
            raise
        except Exception as error:
            return self._fail(error)
        return self._adopt_once(self._shared.writer.commit(write))

    async def _adopt_once(self, commit: Commit) -> None:
        try:
            self._adopt(commit.write, await commit.outcome())
        except asyncio.CancelledError:
            # The write goes on without its caller, and the table must follow the journal.
            if not self.is_committing:  # otherwise it is the server that stops
                self._abandoned_commit = self._shared.tasks.spawn(self._adopt_once(commit))
            raise
        except Exception as error:
            await self._fail(error)

    def _write_for(self, entry: Entry, audit: AuditNote | None = None) -> MatchWrite:
        info = self.info
        transitions, seeds = unfold(entry, self.match, self.seq, self._seed, self.players)
        last = transitions[-1]  # nothing follows the action that saves a match
        since_ms = self._absence.after(last).since_ms if last.after.adjournment else None
        return MatchWrite(
            info.id or None,
            info.player_ids,
            info.first_o,
            transitions,
            seeds,
            since_ms,
            audit,
            self.accepted,
        )

    def _adopt(self, write: MatchWrite, receipt: Receipt) -> None:
        """Make a committed write the present, and tell of it."""
        if not self.info.id:
            self.info = self.info._replace(id=receipt.match_id)
        for seed in write.seeds.values():
            self._seed = seed
        for transition in write.transitions:
            self._note(transition)
        if self._stranded and not self.match.in_play:
            self._strand()
        self._idle_since = self._seconds()
        if self.match.clocks:
            self.watch_flag()
        is_milestone = not is_routine(write.transitions)
        change = MatchChanged(self.info, write.transitions, receipt.rating, is_milestone)
        self._publish(change, write)

    def _publish(self, change: MatchChanged, write: MatchWrite) -> None:
        shared = self._shared
        if not change.is_milestone:
            shared.bus.publish(change)
            return
        shared.keep_or_drop(self)
        shared.bus.publish(change)
        saved = saved_in(self.info, self.match, self._absence, shared.policies)
        shared.bus.publish(MilestoneReached(change, saved, self.accepted_by))

    def _note(self, transition: Transition) -> None:
        self.match, self.seq = transition.after, transition.number
        self._absence = self._absence.after(transition)
        self._recent.add(transition)
        if type(transition.action) not in _ASIDES:
            self._asked_at_seq = transition.number
        if type(transition.action) in _FRESH_STARTS:
            self._thought_ms = [0, 0]
        elif transition.entry.charged_ms and (seat := _holding_up(transition.before)) is not None:
            self._thought_ms[seat] += transition.entry.charged_ms

    async def _fail(self, error: Exception) -> NoReturn:
        """Stop this table alone. Its journal is whole, so the match can be resumed from there."""
        log.error("table failed", match=self.info.id, exc_info=error)
        self.failed = True
        stop = self._policy.judge(Interrupted(Departure.SERVER_ERROR), self.situation())
        if self.info.id and stop:
            await asyncio.shield(self._shared.tasks.spawn(self._save_failed(stop)))
        raise Refusal(Reason.TABLE_FAILED) from None

    async def _save_failed(self, stop: Action) -> None:
        write = self._write_for(Entry(stop, _now_ms()))
        with suppress(WriteRefused):  # loading the match adds the row if it is missing
            await self._shared.writer.commit(write).outcome()
        self._adopt(write, Receipt(self.info.id))

    async def _check_flag(self) -> None:
        with suppress(IllegalAction, Refusal, Elsewhere):
            await self.perform(lambda _: None)
        self.watch_flag()  # the stopwatch may have stood still


def _now_ms() -> int:
    return time.time_ns() // 1_000_000


def _holding_up(match: Match) -> Seat | None:
    """The one player for whom the match waits. To repeat a rejected resignation is to stall."""
    game, awaited = match.game, match.awaited
    if len(awaited) != 1:
        return None
    if game and game.resignation and game.resignation in game.refused:
        return game.resignation.by
    return awaited[0]
