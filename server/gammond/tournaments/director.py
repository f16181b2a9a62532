"""The server's own director: it compares each tournament with what should be, and acts.

All that it knows is in the database. What it keeps in memory only says where to look next.
"""

import asyncio
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import structlog

from gammond.engine.skills import bots_that_play
from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.model.accounts import Account, Kind
from gammond.model.facts import AccountChanged, MilestoneReached, UserLeft
from gammond.model.pairings import Format, Pairing, Progress
from gammond.model.refusals import Refusal
from gammond.model.tournaments import Attendance, Fixture, Plan, Tournament, TournamentStatus
from gammond.rules.actions import Departure
from gammond.runtime.bus import Bus
from gammond.runtime.errors import Outage
from gammond.runtime.metrics import FAILURES, PAIRING_SECONDS
from gammond.runtime.tasks import at_most
from gammond.store.database import Database
from gammond.store.tournaments import reading
from gammond.tournaments import course, systems
from gammond.tournaments.attending import Attending, fixtures_of, set_deadlines
from gammond.tournaments.draft import Draft
from gammond.tournaments.records import Records, draft_of
from gammond.tournaments.systems import swiss

log = structlog.get_logger()

_TICK_SECONDS = 0.25
_SWEEP_SECONDS = 30
_BOTS_ARRIVE_WITHIN = timedelta(seconds=10)
_LONGEST_GRACE = timedelta(minutes=10)


class _Call(NamedTuple):
    """What the lobby was last asked about a tournament, and what it said."""

    fixtures: Sequence[Fixture]
    attendance: Sequence[Attendance]
    idle: Sequence[int]
    free: Sequence[int]


class Director:
    def __init__(
        self, database: Database, records: Records, lobby: Lobby, matches: Matches, bus: Bus
    ) -> None:
        self._database = database
        self._records = records
        self._lobby = lobby
        self.attending = Attending(database, lobby, matches)
        self._changed: set[int] = set()
        self._removed_users: set[int] = set()
        self._calls: dict[int, _Call] = {}
        self._swept_at: float | None = None
        self._in_service_since: datetime | None = None
        self._woken = asyncio.Event()
        bus.subscribe(MilestoneReached, self._milestone_reached)
        bus.subscribe(UserLeft, self._user_left)
        bus.subscribe(AccountChanged, self._account_changed)

    async def run(self) -> None:
        while True:
            try:
                await self._look_around()
            except Outage:
                self._in_service_since = self._swept_at = None
                raise
            # A server with no tournament under way does not poll for one.
            async with at_most(_SWEEP_SECONDS):
                await self._woken.wait()
            await asyncio.sleep(_TICK_SECONDS)

    def note_outage(self) -> None:
        """Players cannot come just now, so they get their time again."""
        self._in_service_since = datetime.now(UTC)

    def look_at(self, tournament_id: int) -> None:
        self._changed.add(tournament_id)
        self._woken.set()

    async def house_bots_for(self, plan: Plan) -> list[Account]:
        """Those who are in the lobby and play its game, if the plan wants any."""
        everyone = await self._lobby.logged_in() if plan.house_bots else []
        names = bots_that_play(plan.terms.variant)
        bots = [each for each, _ in everyone if each.is_house_bot and each.name in names]
        return [await self._records.as_rated_in(plan, bot) for bot in bots]

    async def advance(self, tournament_id: int) -> None:
        """Do all that is due. The caller holds the tournament's lock."""
        draft = await self._records.open(tournament_id)
        if not draft.heading.status.is_over:
            course.drop_the_barred(draft, await reading.barred_from(self._database, tournament_id))
        if draft.heading.status is TournamentStatus.OPEN and course.is_time_to_start(draft):
            await self._start(draft)
        if draft.heading.status is TournamentStatus.RUNNING:
            await self._pair(draft)
        tournament = await self._records.save(draft)
        if tournament.heading.status is TournamentStatus.RUNNING:
            await self.attending.set_aside(tournament)
            tournament = await self._finish_if_over(tournament)
        await self._attend(tournament)

    async def _look_around(self) -> None:
        database, now = self._database, datetime.now(UTC)
        self._in_service_since = self._in_service_since or now
        if self._swept_at is None or time.monotonic() - self._swept_at >= _SWEEP_SECONDS:
            self._woken.clear()
            for tournament_id in await reading.under_way(database):
                self.look_at(tournament_id)
            self._swept_at = time.monotonic()
        while self._removed_users:
            self._changed.update(await reading.under_way(database, self._removed_users.pop()))
        self._changed.update(await reading.due_at(database, now))
        for tournament_id in list(self._calls):
            async with self._records.locks.hold(tournament_id):
                call = self._calls.get(tournament_id)
                if call and await self._call(tournament_id, call.fixtures, call.idle) != call:
                    self._changed.add(tournament_id)
        changed, self._changed = self._changed, set()
        for tournament_id in changed:
            try:
                async with self._records.locks.hold(tournament_id):
                    await self.advance(tournament_id)
            except Outage:
                raise
            except Exception:  # one tournament must not keep the rest waiting
                FAILURES.inc()
                log.exception("cannot advance a tournament", tournament=tournament_id)

    async def _start(self, draft: Draft) -> None:
        bots = await self.house_bots_for(draft.plan)
        just_back = draft.now < (self._in_service_since or draft.now) + _BOTS_ARRIVE_WITHIN
        expected = bots_that_play(draft.plan.terms.variant)
        if draft.plan.house_bots and just_back and len(bots) < len(expected):
            self.look_at(draft.heading.id)
            return
        try:
            course.start(draft, bots)
        except Refusal:
            course.call_off(draft)

    async def _pair(self, draft: Draft) -> None:
        course.take_results(draft)
        while not draft.heading.paused and (due := await _due(draft.tournament.progress())):
            for pairing in due:
                draft.pair(pairing)
            course.take_results(draft)
        in_service_since = self._in_service_since or draft.now
        grace = min(_LONGEST_GRACE, timedelta(seconds=draft.plan.wait_seconds))
        set_deadlines(draft, in_service_since + grace)

    async def _finish_if_over(self, tournament: Tournament) -> Tournament:
        draft = draft_of(tournament)
        if not (tournament.undecided() or tournament.heading.paused):
            layout = systems.lay_out(tournament.progress())
            if layout.is_over:
                course.finish(draft, layout)
        return await self._records.save(draft)

    async def _call(
        self, tournament_id: int, fixtures: Sequence[Fixture], idle: Sequence[int]
    ) -> _Call:
        attendance = await self._lobby.call(tournament_id, fixtures)
        return _Call(fixtures, attendance, idle, await self._lobby.free_among(idle) if idle else [])

    async def _attend(self, tournament: Tournament) -> None:
        tournament_id, idle = tournament.heading.id, course.may_play_ahead(tournament)
        call = await self._call(tournament_id, fixtures_of(tournament), idle)
        self._calls.pop(tournament_id, None)
        if tournament.heading.status is not TournamentStatus.RUNNING:
            return
        found = list(zip(call.fixtures, call.attendance, strict=True))
        draft = draft_of(tournament)
        await self.attending.judge(draft, {fixture.slot: each for fixture, each in found})
        ready = [
            fixture
            for fixture, each in found
            if each.is_complete and not draft.meetings[fixture.slot].pairing.decision
        ]
        if call.free and not (ready or draft.change()):
            course.play_ahead(draft, call.free)
        await self._records.save(draft)
        await self.attending.seat(ready)
        if ready or draft.change():
            self.look_at(tournament_id)
        elif call.fixtures or idle:
            self._calls[tournament_id] = call

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        change = milestone.change
        if change.info.tournament_id and not (change.was_in_play and change.match.in_play):
            self.look_at(change.info.tournament_id)

    def _user_left(self, left: UserLeft) -> None:
        if left.why is Departure.REMOVED:  # perhaps for a ban
            self._removed_users.add(left.user_id)

    def _account_changed(self, change: AccountChanged) -> None:
        if change.fields.get("kind") is Kind.DELETED:
            self._removed_users.add(change.user_id)


async def _due(progress: Progress) -> list[Pairing]:
    if progress.format is not Format.SWISS:
        return systems.due(progress)
    if not swiss.needs_round(progress):
        return []
    started = time.perf_counter()
    pairings = await asyncio.to_thread(systems.due, progress)
    PAIRING_SECONDS.observe(time.perf_counter() - started)
    return pairings
