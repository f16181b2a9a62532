"""Holidays: some days a year on which all of a player's correspondence clocks stand."""

from datetime import UTC, datetime

from gammond.matches.correspondence_table import end_of
from gammond.matches.share import Share
from gammond.matches.uptime import Uptime
from gammond.model.correspondence import HOLIDAY_DAYS, Holiday
from gammond.model.events import HolidayChanged
from gammond.model.facts import Addressed
from gammond.model.refusals import Reason, Refusal
from gammond.rules.terms import DAY
from gammond.runtime.bus import Bus
from gammond.runtime.locks import KeyedLocks
from gammond.store import accounts, holidays, turns
from gammond.store.database import Database
from gammond.store.holidays import HolidayRecord
from gammond.store.turns import Leave

_DAY_MS = DAY * 1000
_YEARLY_MS = HOLIDAY_DAYS * _DAY_MS


class Holidays:
    def __init__(self, database: Database, uptime: Uptime, share: Share, bus: Bus) -> None:
        self._share = share
        self._database = database
        self._uptime = uptime
        self._bus = bus
        self._locks = KeyedLocks()

    async def of(self, user_id: int) -> Holiday:
        used_ms, leave = await self._record(user_id)
        used_ms += leave.covers(0, self._uptime.now_ms()) if leave else 0
        return Holiday(end_of(leave, self._uptime), (_YEARLY_MS - used_ms) // 1000)

    async def take(self, user_id: int, days: int) -> Holiday:
        """From now, for `days` or for as long as is left. With 0, come back."""
        if not 0 <= days <= HOLIDAY_DAYS:
            raise Refusal(Reason.BAD_HOLIDAY, number=HOLIDAY_DAYS)
        async with self._locks.hold(user_id):
            self._share.require(user_id)
            now_ms = self._uptime.now_ms()
            if ended := (await self._record(user_id)).leave:
                await holidays.end_holiday(self._database, user_id, ended, now_ms)
            if days:
                await self._begin(user_id, now_ms, days)
            return await self._announce(user_id) if ended or days else await self.of(user_id)

    async def end_those_over(self) -> None:
        now_ms = self._uptime.now_ms()
        over = await holidays.holidays_over(self._database, now_ms)
        for user_id in filter(self._share.__contains__, over):
            async with self._locks.hold(user_id):
                if (leave := (await self._record(user_id)).leave) and leave.ends_ms <= now_ms:
                    await holidays.end_holiday(self._database, user_id, leave, now_ms)
                    await self._announce(user_id)

    async def _record(self, user_id: int) -> HolidayRecord:
        return await holidays.holiday_of(self._database, user_id, _this_year())

    async def _begin(self, user_id: int, now_ms: int, days: int) -> None:
        used_ms = (await self._record(user_id)).used_ms
        if used_ms >= _YEARLY_MS:
            raise Refusal(Reason.NO_HOLIDAY_LEFT, number=HOLIDAY_DAYS)
        leave = Leave(now_ms, now_ms + min(days * _DAY_MS, _YEARLY_MS - used_ms))
        await holidays.begin_holiday(self._database, user_id, _this_year(), used_ms, leave)

    async def _announce(self, user_id: int) -> Holiday:
        holiday = await self.of(user_id)
        name = (await accounts.names_of(self._database, [user_id]))[user_id]
        own = await turns.turns_of(self._database, user_id)
        for hearer in {user_id}.union(*(turn.info.player_ids for turn in own)):
            self._bus.publish(Addressed(hearer, HolidayChanged(name, holiday.until)))
        return holiday


def _this_year() -> int:
    return datetime.now(UTC).year
