"""Correspondence matches as a whole: starting and listing them, and keeping their deadlines."""

from contextlib import suppress

import structlog

from gammond.matches.correspondence_table import end_of
from gammond.matches.holidays import Holidays
from gammond.matches.tables import Tables
from gammond.matches.uptime import Uptime
from gammond.model.accounts import Player
from gammond.model.correspondence import MOST_MATCHES, OpenMatch
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Accepted
from gammond.rules.errors import IllegalAction
from gammond.rules.terms import Terms
from gammond.runtime.errors import Outage
from gammond.runtime.locks import KeyedLocks
from gammond.store import turns
from gammond.store.database import Database
from gammond.store.holidays import anyone_on_holiday

log = structlog.get_logger()

SWEEP_SECONDS = 1


class Correspondence:
    def __init__(
        self, tables: Tables, database: Database, uptime: Uptime, holidays: Holidays
    ) -> None:
        self.holidays = holidays
        self._tables = tables
        self._database = database
        self._uptime = uptime
        self._starting = KeyedLocks()

    async def start(
        self, players: tuple[Player, Player], terms: Terms, accepted: Accepted | None
    ) -> int:
        is_paired = bool(accepted and accepted.tournament_id)  # which must not wait for room
        limited = [player for player in players if not (player.is_house_bot or is_paired)]
        async with self._starting.hold(*{player.id for player in limited}):
            for player in limited:
                if await turns.count_open(self._database, player.id) >= MOST_MATCHES:
                    raise Refusal(Reason.TOO_MANY_MATCHES, player.name, MOST_MATCHES)
            return (await self._tables.open(players, terms, accepted)).info.id

    async def of(self, user_id: int) -> list[OpenMatch]:
        own = map(self._listed, await turns.turns_of(self._database, user_id))
        return sorted(own, key=lambda m: (m.awaited != m.info.seat_of(user_id), m.deadline))

    async def newest(self, limit: int) -> list[OpenMatch]:
        return [self._listed(turn) for turn in await turns.newest_turns(self._database, limit)]

    async def sweep(self) -> None:
        """Store the time, and end the holidays and matches whose time is up."""
        database = self._database
        earliest_ms = await turns.earliest_due(database)
        if earliest_ms is None and not await anyone_on_holiday(database):
            return
        await self._uptime.save()
        await self.holidays.end_those_over()
        if earliest_ms is not None and earliest_ms <= (now_ms := self._uptime.now_ms()):
            for match_id in await turns.overdue(database, now_ms):
                if match_id in self._tables.share:
                    await self._check_flag(match_id)

    async def _check_flag(self, match_id: int) -> None:
        try:
            async with self._tables.borrow(match_id) as table:
                with suppress(IllegalAction):  # the flag has fallen
                    await table.perform(lambda _: None)
        except Outage:
            raise
        except Exception:  # one unreadable match must not keep the rest waiting for ever
            log.exception("cannot end a match on time", match=match_id)

    def _listed(self, turn: turns.Turn) -> OpenMatch:
        seat, uptime = turn.info.seat_of(turn.awaited_id), self._uptime
        leave = turn.leaves[seat]
        due_ms = turn.due_ms + (leave.covers(turn.since_ms, leave.ends_ms) if leave else 0)
        holidays = end_of(turn.leaves[0], uptime), end_of(turn.leaves[1], uptime)
        deadline = uptime.date_of(due_ms)
        return OpenMatch(turn.info, turn.seq, turn.score, seat, deadline, holidays, turn.glance)
