"""What time does to matches that nobody touches: stalling, expiry, and the server's own stop."""

import asyncio
from datetime import UTC, datetime, timedelta
from weakref import WeakKeyDictionary

import structlog

from gammond.matches.absence import LivePolicy
from gammond.matches.interface import Matches
from gammond.matches.table import Table
from gammond.matches.tables import Tables
from gammond.model.events import Notice, Topic
from gammond.model.facts import Addressed
from gammond.model.happenings import DateChecked, Interrupted
from gammond.model.phrases import Phrase
from gammond.rules.actions import Departure
from gammond.rules.terms import SEATS
from gammond.runtime.bus import Bus
from gammond.runtime.errors import Outage
from gammond.runtime.tasks import in_slices
from gammond.store.database import Database
from gammond.store.matches import saved_before

log = structlog.get_logger()


class Upkeep:
    def __init__(
        self, matches: Matches, tables: Tables, database: Database, bus: Bus, policy: LivePolicy
    ) -> None:
        self._matches = matches
        self._tables = tables
        self._database = database
        self._bus = bus
        self._policy = policy
        self._stall_noted_at: WeakKeyDictionary[Table, int] = WeakKeyDictionary()

    async def point_out_stalling(self) -> None:
        async for table in in_slices(self._tables):
            # A house bot waits for as long as it takes.
            if table.match.in_play and not any(player.is_house_bot for player in table.players):
                self._note_stalling(table)

    async def expire(self) -> None:
        """Decide the matches that nobody resumed in time."""
        now = datetime.now(UTC)
        checked = DateChecked(int(now.timestamp() * 1000))
        for match_id in await saved_before(self._database, now - timedelta(days=self._policy.days)):
            try:
                if match_id in self._tables.share:
                    await self._matches.report(match_id, checked)
            except Outage:
                raise
            except Exception:  # one unreadable match must not keep the rest waiting for ever
                log.exception("cannot expire a saved match", match=match_id)

    async def save_all(self) -> None:
        saving = [table.report(Interrupted(Departure.RESTART)) for table in self._tables]
        await asyncio.gather(*saving, return_exceptions=True)

    def _note_stalling(self, table: Table) -> None:
        situation = table.situation()
        for seat in SEATS:
            is_news = self._stall_noted_at.get(table) != table.seq
            if is_news and self._policy.is_stalling(seat, situation):
                self._stall_noted_at[table] = table.seq
                staller, waiter = table.players[seat], table.players[1 - seat]
                for player, words in (
                    (waiter, Phrase.OPPONENT_STALLS(name=staller.name)),
                    (staller, Phrase.YOU_STALL(name=waiter.name)),
                ):
                    notice = Notice(Topic.STALLING, words, table.info.id)
                    self._bus.publish(Addressed(player.id, notice))
