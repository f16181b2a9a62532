"""Queries whose best plan depends on whose rows they ask for."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store.database import Database


@asynccontextmanager
async def planned_afresh(database: Database) -> AsyncIterator[AsyncConnection]:
    """A transaction in which Postgres plans each query for its values.

    Otherwise it reuses a plan made for the average player, which may read the whole history of
    one who has played a thousand times as much.
    """
    async with database.transaction() as connection:
        if connection.dialect.name == "postgresql":
            await connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")
        yield connection
