"""Getting a pairing's players to the table, and judging those who do not come."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.model.happenings import Absent
from gammond.model.pairings import Pairing, Slot
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Act, Attendance, Fixture, MatchState, Meeting, Tournament
from gammond.rules.actions import Departure, Ending, Forfeit, VoidMatch
from gammond.rules.errors import IllegalAction
from gammond.rules.terms import SEATS, Seat
from gammond.store.database import Database
from gammond.store.tournaments.reading import seats_that_moved, was_around
from gammond.tournaments import plans
from gammond.tournaments.draft import Draft

_STARTED_AT_ONCE = 4  # they share a commit, for which every other table waits
_LINGERING = timedelta(minutes=1)
"""Who leaves this soon after a pairing is made was only finishing the last match."""


def fixtures_of(tournament: Tournament) -> list[Fixture]:
    """The pairings that wait for their players, to begin or to go on."""
    heading, fixtures = tournament.heading, []
    if heading.paused or heading.status.is_over or not tournament.meetings:
        return []
    rounds = plans.main_rounds(tournament)
    for meeting in tournament.undecided():
        match, slot = tournament.match_of(meeting), meeting.pairing.slot
        if _waits(match):
            first, second = (tournament.entrants[each] for each in meeting.pairing.entrants)
            fixtures.append(
                Fixture(
                    heading.id,
                    heading.plan.name,
                    slot,
                    (first.user_id, second.user_id),
                    (first.name, second.name),
                    plans.terms_at(heading.plan, slot, rounds),
                    meeting.deadline,
                    meeting.match_id,
                    match.blamed if match and match.saved_why is Departure.LEFT else None,
                )
            )
    return fixtures


def set_deadlines(draft: Draft, not_before: datetime) -> None:
    """Nobody could come while the server was away, so none falls before `not_before`."""
    tournament, is_live = draft.tournament, not draft.plan.terms.correspondence
    earliest = min(not_before, draft.fresh_deadline)
    for meeting in tournament.undecided():
        if is_live and not draft.heading.paused and _waits(tournament.match_of(meeting)):
            deadline = max(meeting.deadline or draft.fresh_deadline, earliest)
            draft.put(meeting._replace(deadline=deadline))
        else:
            draft.put(meeting._replace(deadline=None, came=(False, False)))


def _waits(match: MatchState | None) -> bool:
    return match is None or match.saved_why is not None


class Attending:
    def __init__(self, database: Database, lobby: Lobby, matches: Matches) -> None:
        self._database = database
        self._lobby = lobby
        self._matches = matches

    async def seat(self, fixtures: Sequence[Fixture]) -> None:
        for first in range(0, len(fixtures), _STARTED_AT_ONCE):
            await asyncio.gather(*map(self._seat, fixtures[first : first + _STARTED_AT_ONCE]))

    async def set_aside(self, tournament: Tournament) -> None:
        """Void the matches whose pairing was decided without them. They change no rating."""
        wanted = {meeting.match_id for meeting in tournament.undecided()}
        for match_id, match in tournament.matches.items():
            if not match.is_over and match_id not in wanted:
                with suppress(IllegalAction):  # it has just ended by itself
                    await self._matches.decide(match_id, VoidMatch())

    async def judge(self, draft: Draft, attendance: Mapping[Slot, Attendance]) -> None:
        tournament = draft.tournament
        for meeting in tournament.undecided():
            pairing, match = meeting.pairing, tournament.match_of(meeting)
            gone = [s for s in SEATS if draft.entrants[pairing.entrants[s]].withdrawn]
            if meeting.match_id and match and match.is_over:
                if match.winner is None:
                    await self._judge_void(draft, meeting, meeting.match_id)
            elif gone:
                await self._forfeit(draft, meeting, gone, Ending.CONCEDED)
            elif found := attendance.get(pairing.slot):
                await self._judge_wait(draft, meeting, match, found)

    async def add_time(self, meeting: Meeting, player_id: int | None, seconds: int) -> int:
        """To a player's clock, or else to the one that is running. Returns whose it was."""
        assert meeting.match_id is not None
        players = meeting.pairing.entrants
        if player_id is None:
            if not (awaited := (await self._matches.view(meeting.match_id)).match.awaited):
                raise Refusal(Reason.NO_DEADLINE)
            player_id = players[awaited[0]]
        try:
            await self._matches.add_time(meeting.match_id, players.index(player_id), seconds)
        except IllegalAction:  # it has just ended by itself
            raise Refusal(Reason.NO_DEADLINE) from None
        return player_id

    async def _seat(self, fixture: Fixture) -> None:
        with suppress(Refusal, IllegalAction):  # one has just left, or a flag has fallen
            await self._lobby.seat_fixture(fixture)

    async def _judge_wait(
        self, draft: Draft, meeting: Meeting, match: MatchState | None, found: Attendance
    ) -> None:
        if found.is_complete or meeting.deadline is None:
            return
        here, blamed = found.here, match.blamed if match else None
        if match and meeting.match_id and blamed is not None and here[blamed]:
            await self._matches.report(meeting.match_id, Absent(1 - blamed))
            draft.put(meeting._replace(deadline=draft.fresh_deadline))
        elif meeting.deadline <= draft.now:
            if not any(here):
                here = meeting.came if blamed is None else (blamed == 1, blamed == 0)
            # Two who both came, but never together, have no more claim than two who did not.
            losers = [seat for seat in SEATS if not here[seat]] or list(SEATS)
            await self._forfeit(draft, meeting, losers, Ending.ABANDONED)
        elif meeting.deadline + _LINGERING <= draft.fresh_deadline:
            came = meeting.came[0] or here[0], meeting.came[1] or here[1]
            draft.put(meeting._replace(came=came))

    async def _judge_void(self, draft: Draft, meeting: Meeting, match_id: int) -> None:
        """Either the staff made it void, or a player's time ran out before their first move."""
        pairing = meeting.pairing
        absent = (await self._matches.view(match_id)).match.out_of_time
        if absent is None:
            draft.pair(Pairing(pairing.slot, pairing.players))
            draft.note(Act.VOID, slot=pairing.slot)
            return
        other = pairing.entrants[1 - absent]
        # The other may never have had a turn, so to have logged in is enough.
        came = not draft.plan.terms.correspondence or (
            1 - absent in await seats_that_moved(self._database, match_id)
            or await was_around(self._database, other, match_id)
        )
        draft.walk_over(meeting, other if came else None)

    async def _forfeit(
        self, draft: Draft, meeting: Meeting, losers: Sequence[Seat], ending: Ending
    ) -> None:
        """Who has made a move loses the match itself, so that leaving saves no rating."""
        match_id = meeting.match_id
        if len(losers) > 1:
            draft.walk_over(meeting, None)
        elif match_id and losers[0] in await seats_that_moved(self._database, match_id):
            with suppress(IllegalAction):  # it has just ended by itself
                await self._matches.decide(match_id, Forfeit(losers[0], ending))
        else:
            draft.walk_over(meeting, meeting.pairing.players[1 - losers[0]])
