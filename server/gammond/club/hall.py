"""The tables in memory: opening and loading them, seating players, and telling who is there."""

from __future__ import annotations

import heapq
import secrets
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from gammond.club import events
from gammond.club.events import Joining, TableJoined
from gammond.club.member import Member
from gammond.club.table import Furnishings, Table
from gammond.club.tasks import in_slices
from gammond.club.views import TableInfo
from gammond.model.refusals import Reason, Refusal
from gammond.rules import actions
from gammond.rules.actions import Departure
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.rating import RatingCalculation
from gammond.rules.terms import Seat, Terms
from gammond.runtime.locks import KeyedLocks
from gammond.store import matches

if TYPE_CHECKING:
    from gammond.club.club import Club


class Hall:
    """Holds the matches in play, and saved ones in which a clock is running."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._tables: dict[int, Table] = {}
        self._borrowing = KeyedLocks()
        self._furnishings = Furnishings(club.writer, club.stopwatch, club.tasks, self._publish)

    def __len__(self) -> int:
        return len(self._tables)

    def __iter__(self) -> Iterator[Table]:
        """Over a copy, oldest first."""
        return iter(list(self._tables.values()))

    def in_play(self) -> list[Table]:
        return [table for table in self._tables.values() if table.in_play]

    def page(self, before: int | None, limit: int) -> list[Table]:
        """The newest `limit` matches in play with an id below `before`."""
        older = (table for table in self.in_play() if before is None or table.info.id < before)
        return heapq.nlargest(limit, older, key=lambda table: table.info.id)

    def get(self, match_id: int) -> Table | None:
        return self._tables.get(match_id)

    async def open(self, first: Member, second: Member, terms: Terms) -> None:
        """Start a match. The caller holds both members' locks, and has checked that they may."""
        names, ids = (first.name, second.name), (first.id, second.id)
        info = TableInfo(0, names, ids, terms, first_o=secrets.randbelow(2))
        table = Table(self._furnishings, info, Match.start(terms))
        table.players, table.accepted_by = (first, second), 1
        await table.start()

    async def resume(
        self, match_id: int, players: tuple[Member, Member], accepted_by: Seat | None
    ) -> None:
        """The caller holds both members' locks; `players` are by seat."""
        async with self.borrow(match_id) as table:

            def choose(match: Match) -> actions.Resume:
                if match.adjournment:
                    table.players, table.accepted_by = players, accepted_by
                return actions.Resume()

            await table.perform(choose)

    @asynccontextmanager
    async def borrow(self, match_id: int) -> AsyncIterator[Table]:
        """The table of any match played here, loaded from its journal if it is not in memory."""
        async with self._borrowing.hold(match_id):
            yield self._tables.get(match_id) or await self._load(match_id)

    async def _load(self, match_id: int) -> Table:
        database = self._club.database
        summary = await matches.find_match(database, match_id)
        if summary is None or not summary.player_ids:
            raise Refusal(Reason.NO_SUCH_MATCH)
        log = await matches.load_log(database, summary)
        match = Match.start(log.terms)
        async for transition in in_slices(log.replay()):
            match = transition.after
        seed = await matches.load_secret_seed(database, match_id) or b""
        info = TableInfo.of(summary)
        if match.outcome:
            self._club.saved.note(info, match)
        table = Table(self._furnishings, info, match, len(log.entries), seed)
        if table.in_play or match.running_clocks():
            # Only a server that stopped leaves such a match out of memory.
            await table.perform(interrupt)
        return table

    def _publish(
        self, table: Table, transitions: Sequence[Transition], rating: RatingCalculation | None
    ) -> None:
        first = transitions[0]
        was_in_play = first.number > 1 and not first.before.adjournment
        if not (was_in_play and table.in_play):
            self._note_change(table, transitions, rating)
        if was_in_play and table.players:
            update = events.TableUpdate(table.info, transitions, rating)
            for member in (*table.players, *table.watchers):
                if member.settled_in:
                    member.send(update)
        elif first.number == 1:
            self._seat(table, Joining.STARTED, 0, first.before, transitions)
        elif isinstance(first.action, actions.Resume):
            self._seat(table, Joining.RESUMED, first.number, first.after, transitions[1:])
        else:
            self._tell_absent(table.info, table.match, rating)
            return
        if not table.in_play:
            self._unseat(table, rating)
        elif table.players and not first.before.game_in_play and table.match.game_in_play:
            for member in table.players:
                member.preferences = member.preferences.for_new_game()

    def _note_change(
        self, table: Table, transitions: Sequence[Transition], rating: RatingCalculation | None
    ) -> None:
        """The match has started, stopped or resumed, or has changed while saved."""
        info, match = table.info, table.match
        if table.in_play or (match.running_clocks() and not table.failed):
            self._tables[info.id] = table
        else:
            self._tables.pop(info.id, None)
        self._club.saved.note(info, match)
        if match.outcome:
            self._credit(info, transitions[-1], rating)

    def _seat(
        self, table: Table, how: Joining, seq: int, match: Match, then: Sequence[Transition]
    ) -> None:
        assert table.players is not None
        club, info = self._club, table.info
        for member in table.players:
            club.watching.stop_quietly(member)
            member.tables[info.id] = table
        for member in table.players:
            club.watching.follow(member, table)
        joined = TableJoined(info, how, seq, match, table.accepted_by, then=then)
        for member in (*table.players, *table.watchers):
            if member.settled_in:
                member.send(joined)
        resumed = how is Joining.RESUMED
        club.news.announce(events.MatchOpened(info, match, resumed), but_not=table.players)
        club.news.status_changed(*table.players)

    def _unseat(self, table: Table, rating: RatingCalculation | None) -> None:
        assert table.players is not None
        club, players = self._club, table.players
        audience = [*players, *table.watchers]
        table.players = None
        for member in players:
            member.tables.pop(table.info.id, None)
            if table.match.outcome:
                member.last_match = table.info
                if not member.settled_in:
                    result = events.SavedMatchChanged(table.info, table.match, rating)
                    club.absences.keep_result(member, result)
        club.watching.clear(table)
        club.news.announce(events.MatchClosed(table.info, table.match), but_not=audience)
        club.news.status_changed(*players)

    def _tell_absent(self, info: TableInfo, match: Match, rating: RatingCalculation | None) -> None:
        if match.adjournment and match.adjournment.why is Departure.RESTART:
            return
        for user_id in info.player_ids:
            if member := self._club.roster.with_id(user_id):
                member.send(events.SavedMatchChanged(info, match, rating))
                if match.outcome:
                    member.last_match = info
                if rating:
                    self._club.news.status_changed(member)

    def _credit(self, info: TableInfo, last: Transition, rating: RatingCalculation | None) -> None:
        """Bring the ratings in memory up to what the commit stored."""
        winner = last.after.outcome.winner if last.after.outcome else None
        if rating is None or winner is None:
            return
        for seat, change in ((winner, rating.winner), (1 - winner, rating.loser)):
            if member := self._club.roster.with_id(info.player_ids[seat]):
                member.account.rating, member.account.experience = change.after


def interrupt(match: Match) -> actions.Adjourn | None:
    """What a restart does to a match: it stops every clock, and adds to nobody's blame."""
    if match.outcome:
        return None
    blamed = match.adjournment.blamed if match.adjournment else None
    return actions.Adjourn(None, Departure.RESTART, blamed)
