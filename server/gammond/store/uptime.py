"""For how long servers have run on this database, as far as correspondence clocks care."""

from sqlalchemy import bindparam, select, update

from gammond.store.database import Database, Transaction
from gammond.store.inserting import insert_if_new
from gammond.store.tables.correspondence import uptime

_ADVANCE = update(uptime).where(uptime.c.ms < bindparam("now")).values(ms=bindparam("now"))


async def load_uptime(database: Database) -> int:
    stored: int | None = (await database.execute(select(uptime.c.ms))).scalar()
    if stored is None:
        async with database.transaction() as transaction:  # hosts may start together
            await transaction.execute(insert_if_new(transaction, uptime).values(id=1, ms=0))
    return stored or 0


async def save_uptime(database: Database, now_ms: int) -> None:
    await database.execute(_ADVANCE, {"now": now_ms})


async def note_uptime(transaction: Transaction, now_ms: int) -> None:
    """Whatever stores a time calls this, so that no stored time is ahead after a crash."""
    await transaction.execute(_ADVANCE, {"now": now_ms})
