"""Holidays, during which a player's correspondence clocks stand. Times are of the uptime."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import case, delete, insert, select, update

from gammond.store.database import Database
from gammond.store.tables.correspondence import holidays, turns
from gammond.store.turns import Leave
from gammond.store.uptime import note_uptime


class HolidayRecord(NamedTuple):
    used_ms: int = 0
    """By the year's holidays that are over."""
    leave: Leave | None = None


async def holiday_of(database: Database, user_id: int, year: int) -> HolidayRecord:
    """A holiday counts against the year in which it began."""
    row = (await database.execute(select(holidays).where(holidays.c.user_id == user_id))).first()
    if row and row.began_ms is not None:
        return HolidayRecord(row.used_ms, Leave(row.began_ms, row.ends_ms))
    return HolidayRecord(row.used_ms) if row and row.year == year else HolidayRecord()


async def begin_holiday(
    database: Database, user_id: int, year: int, used_ms: int, leave: Leave
) -> None:
    row = {"user_id": user_id, "year": year, "used_ms": used_ms, **leave._asdict()}
    async with database.transaction() as transaction:
        await transaction.execute(delete(holidays).where(holidays.c.user_id == user_id))
        await transaction.execute(insert(holidays), row)
        await note_uptime(transaction, leave.began_ms)


async def end_holiday(database: Database, user_id: int, leave: Leave, now_ms: int) -> None:
    """Each match that waits for the player gets back the time for which its clock stood."""
    ended_ms = min(now_ms, leave.ends_ms)
    since, due = turns.c.since_ms, turns.c.due_ms
    stood = ended_ms - case((since > leave.began_ms, since), else_=leave.began_ms)
    used = holidays.c.used_ms + (ended_ms - leave.began_ms)
    async with database.transaction() as transaction:
        ended = await transaction.execute(
            update(holidays)
            .where(holidays.c.user_id == user_id, holidays.c.began_ms == leave.began_ms)
            .values(used_ms=used, began_ms=None, ends_ms=None)
        )
        if ended.rowcount:
            await transaction.execute(
                update(turns)
                .where(turns.c.awaited_id == user_id, since < ended_ms)
                .values(since_ms=since + stood, due_ms=due + stood)
            )
            await note_uptime(transaction, now_ms)


async def holidays_over(database: Database, now_ms: int) -> Sequence[int]:
    """The players whose holidays have run out."""
    query = select(holidays.c.user_id).where(holidays.c.ends_ms <= now_ms)
    return (await database.execute(query)).scalars().all()


async def anyone_on_holiday(database: Database) -> bool:
    query = select(holidays.c.user_id).where(holidays.c.ends_ms >= 0).limit(1)
    return (await database.execute(query)).first() is not None
