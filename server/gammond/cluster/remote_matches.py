"""`Matches` for a process that has none: each call goes to the host of its match."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from gammond.cluster.messages import MatchCall, Play
from gammond.cluster.node import Node
from gammond.cluster.peer import PeerLost
from gammond.matches.commands import was_given
from gammond.matches.interface import Matches
from gammond.matches.policies import Policies
from gammond.matches.saved import saved_as
from gammond.matches.share import Elsewhere
from gammond.model import happenings
from gammond.model.accounts import Player
from gammond.model.commands import Command
from gammond.model.correspondence import Holiday, OpenedMatch, OpenMatch
from gammond.model.happenings import Happening
from gammond.model.layout import SHARDS
from gammond.model.views import Accepted, AuditNote, SavedMatch, TableView
from gammond.rules import actions
from gammond.rules.errors import IllegalAction
from gammond.rules.terms import Seat, Terms
from gammond.runtime.errors import Unreachable
from gammond.runtime.tasks import Tasks, through_outage
from gammond.store import matches, rereading
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable

_RETRY_SECONDS = 0.1
_PATIENCE_SECONDS = 10
_MADE_AGAIN = (happenings.PutOff, happenings.Absent, happenings.Missed, happenings.Unanswered)
"""Whoever reports one of these does so again if it is refused, and it may not stay true."""


class Knowledge(Protocol):
    """What the asking process has heard of the matches."""

    def seq_of(self, match_id: int) -> int | None:
        """None if it does not know the latest."""

    def catching_up(self, match_id: int) -> asyncio.Task[None] | None:
        """The work, if any, after which it has heard all that was committed."""


async def ask_host(node: Node, key: int, message: object, *, patient: bool) -> Any:
    """A `patient` call waits, as a move does, for a host that lacks its database."""
    if not patient and node.silent_seconds > _PATIENCE_SECONDS:
        raise Unreachable("the broker does not answer")
    deadline = None
    while True:
        _require_host(node)
        if host := node.host_of(key):
            try:
                return await host.ask(message)
            except Elsewhere:
                pass
            except DatabaseUnavailable:
                if not patient:
                    raise
        deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
        if not patient and time.monotonic() > deadline:
            raise Unreachable("no host has the match")
        await node.next_layout(_RETRY_SECONDS)


def _require_host(node: Node) -> None:
    """Counted from when the last one went, so that callers in a queue do not each wait anew."""
    if node.hostless_seconds > _PATIENCE_SECONDS:
        raise Unreachable("no host is running")


class RemoteMatches(Matches):
    """When a host dies before it answers, the database shows whether the call was carried out."""

    def __init__(
        self, node: Node, database: Database, policies: Policies, tasks: Tasks, knowledge: Knowledge
    ) -> None:
        self._node = node
        self._database = database
        self._policies = policies
        self._tasks = tasks
        self._knowledge = knowledge
        self._owed: dict[int, deque[Happening]] = {}
        """By match, the reports that wait for a host. Other calls wait behind them."""

    async def until_reachable(self) -> None:
        await self._node.until_hosted()

    async def start(
        self, players: tuple[Player, Player], terms: Terms, accepted: Accepted | None = None
    ) -> int:
        match_id = await rereading.reserve_match_id(self._database)
        accepted = (accepted or Accepted())._replace(match_id=match_id)
        while True:
            with suppress(PeerLost):
                await self._once(match_id, "start", players, terms, accepted)
                return match_id
            if await through_outage(lambda: matches.find_match(self._database, match_id)):
                await self._caught_up(match_id)
                return match_id

    async def play(
        self, match_id: int, user_id: int, command: Command, answering: int | None = None
    ) -> None:
        if (seen := self._knowledge.seq_of(match_id)) is None:
            seen = (await self.view(match_id)).seq
        play = Play(match_id, user_id, command, answering)
        while True:
            try:
                await ask_host(self._node, match_id, play, patient=True)
                break
            except PeerLost:
                if await through_outage(lambda: self._was_played(play, seen)):
                    break
        if self._knowledge.catching_up(match_id):
            await self._caught_up(match_id)

    async def check_fresh(self, match_id: int, answering: int | None) -> None:
        if answering is not None:
            await self._repeating(match_id, "check_fresh", match_id, answering, patient=True)

    async def view(self, match_id: int, seen: int | None = None) -> TableView:
        view: TableView = await self._repeating(match_id, "view", match_id, seen, patient=True)
        return view

    async def report(self, match_id: int, happening: Happening) -> None:
        """With no host, what has happened anyway is kept for the next, and the caller goes on."""
        try:
            await self._repeating(match_id, "report", match_id, happening, patient=True)
        except Unreachable:
            if _can_be_refused(happening):
                raise
            if match_id not in self._owed:
                self._tasks.spawn(self._deliver_owed(match_id))
            self._owed.setdefault(match_id, deque()).append(happening)

    async def resume(
        self, match_id: int, players: tuple[Player, Player], accepted_by: Seat | None
    ) -> None:
        async def is_in_play() -> bool:
            summary = await matches.find_match(self._database, match_id)
            return summary is not None and summary.status is matches.MatchStatus.PLAYING

        await self._change(match_id, "resume", players, accepted_by, is_done=is_in_play)

    async def void_saved(self, match_id: int) -> None:
        await self._repeating(match_id, "void_saved", match_id)

    async def decide(
        self,
        match_id: int,
        verdict: actions.Forfeit | actions.VoidMatch,
        audit: AuditNote | None = None,
    ) -> None:
        async def is_in_journal() -> bool:
            entries = await matches.entries_after(self._database, match_id, 0)
            return any(entry.action == verdict for entry in entries)

        await self._change(match_id, "decide", verdict, audit, is_done=is_in_journal)

    async def add_time(self, match_id: int, seat: Seat, seconds: int) -> None:
        """Not repeated, which could add it twice."""
        await self._once(match_id, "add_time", match_id, seat, seconds)

    async def saved_of(self, user_id: int) -> list[SavedMatch]:
        return [
            saved_as(summary, self._policies)
            for summary in await matches.unfinished_live_matches(self._database, user_id)
            if summary.status is not matches.MatchStatus.PLAYING
        ]

    async def open(self, match_id: int, user_id: int) -> OpenedMatch:
        opened: OpenedMatch = await self._repeating(match_id, "open", match_id, user_id)
        return opened

    async def correspondence_of(self, user_id: int) -> list[OpenMatch]:
        return list(await self._repeating(user_id, "correspondence_of", user_id))

    async def newest_correspondence(self, limit: int) -> list[OpenMatch]:
        return list(await self._repeating(random.randrange(SHARDS), "newest_correspondence", limit))

    async def holiday(self, user_id: int) -> Holiday:
        return Holiday(*await self._repeating(user_id, "holiday", user_id))

    async def take_holiday(self, user_id: int, days: int) -> Holiday:
        return Holiday(*await self._repeating(user_id, "take_holiday", user_id, days))

    async def _once(self, key: int, method: str, *args: object, patient: bool = False) -> Any:
        while key in self._owed:
            _require_host(self._node)
            await self._node.next_layout(_RETRY_SECONDS)
        answer = await ask_host(self._node, key, MatchCall(key, method, args), patient=patient)
        await self._caught_up(key)
        return answer

    async def _repeating(self, key: int, method: str, *args: object, patient: bool = False) -> Any:
        """For what may be done twice."""
        while True:
            with suppress(PeerLost):
                return await self._once(key, method, *args, patient=patient)

    async def _change(
        self, match_id: int, method: str, *args: object, is_done: Callable[[], Awaitable[bool]]
    ) -> None:
        """For what the rules refuse a second time, but also once the match has ended otherwise."""
        try:
            await self._once(match_id, method, match_id, *args)
        except PeerLost:
            try:
                await self._repeating(match_id, method, match_id, *args, patient=True)
            except (IllegalAction, Unreachable):
                await self._caught_up(match_id)
                if not await through_outage(is_done):
                    raise

    async def _deliver_owed(self, match_id: int) -> None:
        owed = self._owed[match_id]
        try:
            while owed:
                await self.until_reachable()
                with suppress(Unreachable):
                    call = MatchCall(match_id, "report", (match_id, owed[0]))
                    await ask_host(self._node, match_id, call, patient=True)
                    owed.popleft()
        finally:
            del self._owed[match_id]

    async def _was_played(self, play: Play, seen: int) -> bool:
        summary = await matches.find_match(self._database, play.match_id)
        if summary is None or play.user_id not in summary.player_ids:
            return False
        seat = summary.player_ids.index(play.user_id)
        entries = await matches.entries_after(self._database, play.match_id, seen)
        return any(was_given(play.command, seat, entry) for entry in entries)

    async def _caught_up(self, match_id: int) -> None:
        if work := self._knowledge.catching_up(match_id):
            await asyncio.wait([work])


def _can_be_refused(happening: Happening) -> bool:
    is_asked_for = (
        isinstance(happening, happenings.Left) and happening.why is actions.Departure.LEFT
    )
    return is_asked_for or isinstance(happening, _MADE_AGAIN)
