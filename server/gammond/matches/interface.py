"""`Matches`: all that the rest of the server may ask of a match."""

from contextlib import suppress

from gammond.matches.correspondence import Correspondence
from gammond.matches.correspondence_table import CorrespondenceTable
from gammond.matches.policies import Policies
from gammond.matches.saved import saved_as
from gammond.matches.table import Table
from gammond.matches.tables import Tables
from gammond.model.accounts import Player
from gammond.model.commands import Command, Concede, EndSession
from gammond.model.correspondence import Holiday, OpenedMatch, OpenMatch
from gammond.model.happenings import Happening
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Accepted, AuditNote, SavedMatch, TableView
from gammond.rules import actions
from gammond.rules.errors import IllegalAction
from gammond.rules.match import Match
from gammond.rules.terms import Seat, Terms
from gammond.store import matches, turns
from gammond.store.database import Database

_ALSO_WHEN_SAVED = (Concede, EndSession)


class Matches:
    """Every method is async, and takes and returns plain values.

    Each returns once its change is committed and published as a fact, or raises `Refusal` or
    `IllegalAction` having changed nothing.
    """

    def __init__(
        self, tables: Tables, database: Database, policies: Policies, correspondence: Correspondence
    ) -> None:
        self._tables = tables
        self._database = database
        self._policies = policies
        self._correspondence = correspondence

    async def until_reachable(self) -> None:
        """For a caller that has met `Unreachable`, as on a site with no host."""

    async def start(
        self, players: tuple[Player, Player], terms: Terms, accepted: Accepted | None = None
    ) -> int:
        """The new match's id. The first player is the one who invited."""
        if terms.correspondence:
            return await self._correspondence.start(players, terms, accepted)
        return (await self._tables.open(players, terms, accepted)).info.id

    async def play(
        self, match_id: int, user_id: int, command: Command, answering: int | None = None
    ) -> None:
        """`answering` is the `seq` of the state that the player saw, if that is known."""
        table = self._tables.get(match_id)
        if table and not isinstance(command, _ALSO_WHEN_SAVED):
            await table.play(_seat(table, user_id), command, answering)
            return
        async with self._tables.borrow(match_id) as table:
            await table.play(_seat(table, user_id), command, answering)

    async def check_fresh(self, match_id: int, answering: int | None) -> None:
        """For a caller who must know that a state still stands before it can read a command."""
        if table := self._tables.get(match_id):
            table.check_fresh(answering)
        elif answering is not None:
            async with self._tables.borrow(match_id) as table:
                table.check_fresh(answering)

    async def view(self, match_id: int, seen: int | None = None) -> TableView:
        """`seen` is the last `seq` that the asker knows of."""
        if table := self._tables.get(match_id):
            return table.view(seen)
        async with self._tables.borrow(match_id) as table:
            return table.view(seen)

    async def report(self, match_id: int, happening: Happening) -> None:
        """Have the absence policy judge what happened. Reports are judged in the order made."""
        async with self._tables.borrow(match_id) as table:
            with suppress(IllegalAction, Refusal):  # a flag fell first, or the table failed
                await table.report(happening)

    async def resume(
        self, match_id: int, players: tuple[Player, Player], accepted_by: Seat | None
    ) -> None:
        """`players` are by seat. With no `accepted_by`, the match resumes by itself."""
        async with self._tables.borrow(match_id) as table:

            def choose(match: Match) -> actions.Resume:
                if match.adjournment:
                    table.players, table.accepted_by = players, accepted_by
                return actions.Resume()

            await table.perform(choose)

    async def void_saved(self, match_id: int) -> None:
        """Drop a saved match for a new one, unless it has been resumed or decided meanwhile."""
        async with self._tables.borrow(match_id) as table:
            with suppress(IllegalAction):  # a flag fell first
                await table.perform(lambda m: actions.VoidMatch() if m.adjournment else None)

    async def decide(
        self,
        match_id: int,
        verdict: actions.Forfeit | actions.VoidMatch,
        audit: AuditNote | None = None,
    ) -> None:
        """The verdict and its entry in the audit log are one transaction."""
        async with self._tables.borrow(match_id) as table:
            await table.perform(lambda _: verdict, audit=audit)

    async def add_time(self, match_id: int, seat: Seat, seconds: int) -> None:
        async with self._tables.borrow(match_id) as table:
            await table.perform(lambda _: actions.AddTime(seat, seconds))

    async def saved_of(self, user_id: int) -> list[SavedMatch]:
        """Newest first."""
        return [
            saved_as(summary, self._policies)
            for summary in await matches.unfinished_live_matches(self._database, user_id)
            if not ((table := self._tables.get(summary.id)) and table.match.in_play)
        ]

    async def open(self, match_id: int, user_id: int) -> OpenedMatch:
        """A correspondence match, for one of its players or a watcher."""
        if await matches.is_correspondence(self._database, match_id):
            async with self._tables.borrow(match_id) as table:
                assert isinstance(table, CorrespondenceTable)
                return table.opened_by(user_id)
        raise Refusal(Reason.NO_SUCH_MATCH)

    async def is_open_for(self, match_id: int, user_id: int) -> bool:
        """Whether that is an unfinished correspondence match of the user's."""
        return await turns.is_open_for(self._database, match_id, user_id)

    async def correspondence_of(self, user_id: int) -> list[OpenMatch]:
        """Those that wait for the user come first, and the most urgent first among them."""
        return await self._correspondence.of(user_id)

    async def newest_correspondence(self, limit: int) -> list[OpenMatch]:
        return await self._correspondence.newest(limit)

    async def awaiting(self, user_id: int) -> list[int]:
        """The ids of the correspondence matches that wait for the user, the most urgent first."""
        return list(await turns.awaiting(self._database, user_id))

    async def holiday(self, user_id: int) -> Holiday:
        return await self._correspondence.holidays.of(user_id)

    async def take_holiday(self, user_id: int, days: int) -> Holiday:
        """From now, for `days` or for as long as is left of the year's. With 0, come back."""
        return await self._correspondence.holidays.take(user_id, days)


def _seat(table: Table, user_id: int) -> Seat:
    if user_id not in table.info.player_ids:
        raise Refusal(Reason.NOT_PLAYING)
    return table.info.seat_of(user_id)
