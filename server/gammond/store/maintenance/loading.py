"""Filling an empty database from a backup or from another database, all or nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import StatementError
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store.database import Database
from gammond.store.errors import StoreError, describe, is_outage
from gammond.store.maintenance.contents import (
    Contents,
    Progress,
    contents_of,
    data_tables,
    snapshot,
)
from gammond.store.maintenance.counters import set_counters
from gammond.store.maintenance.unfinished_games import void_unfinished_games
from gammond.store.ownership import Ownership
from gammond.store.schema import (
    changing,
    is_current,
    is_known,
    migrate,
    require_current,
    revision_of,
)
from gammond.store.tables import metadata

_NO_TIMEOUT = 0  # there is no heartbeat here, and Postgres must not take a pause for a death


async def upgrade(database: Database) -> tuple[str | None, str | None]:
    """Apply the missing migrations. Returns the revisions before and after."""
    before = None
    if not database.is_missing():
        async with snapshot(database) as connection:
            before = await connection.run_sync(revision_of)
    async with _owned(database) as connection:
        return before, await connection.run_sync(revision_of)


async def restore(contents: Contents, target: Database, progress: Progress) -> int:
    """Returns how many unfinished games were voided."""
    async with _loaded(contents, target, progress) as connection:
        return await void_unfinished_games(connection)


async def copy(source: Database, target: Database, progress: Progress) -> int:
    """Returns the number of rows. No server can run on the source meanwhile, so no game is void."""
    await require_current(source)
    async with _owned(source), contents_of(source) as contents, _loaded(contents, target, progress):
        return contents.row_count


@asynccontextmanager
async def _owned(database: Database) -> AsyncIterator[AsyncConnection]:
    ownership = Ownership(database, _NO_TIMEOUT)
    try:
        await ownership.acquire()
        yield ownership.connection
    finally:
        await ownership.release()


@asynccontextmanager
async def _loaded(
    contents: Contents, target: Database, progress: Progress
) -> AsyncIterator[AsyncConnection]:
    """The target with the contents in it, committed at the end of the block."""
    if not is_known(contents.revision):
        raise StoreError("the backup is from a newer release; upgrade gammond")
    if not target.is_missing():  # before taking the lock, which would migrate it
        async with snapshot(target) as connection:
            if not await connection.run_sync(is_current):  # it refuses what is not ours to fill
                await _require_empty(connection, target)
    async with _owned(target) as connection:
        try:
            async with changing(connection):
                await _require_empty(connection, target)
                await connection.run_sync(_rebuild_as, contents.revision)
                await _insert(connection, contents, progress)
                await connection.run_sync(migrate)
                yield connection
        except StatementError as error:
            if is_outage(error):
                raise target.unavailable(error) from None
            raise StoreError(f"the database at {target} refused a row: {describe(error)}") from None


async def _require_empty(connection: AsyncConnection, database: Database) -> None:
    for table in await connection.run_sync(data_tables):
        if await connection.scalar(select(1).select_from(table).limit(1)):
            raise StoreError(f"the database at {database} already holds data; use an empty one")


def _rebuild_as(connection: Connection, revision: str) -> None:
    """Rows go into the schema that they came from, and are then migrated like any others."""
    if revision_of(connection) != revision:
        metadata.drop_all(connection)
        connection.exec_driver_sql("DROP TABLE alembic_version")
        migrate(connection, revision)


async def _insert(connection: AsyncConnection, contents: Contents, progress: Progress) -> None:
    tables = {table.name: table for table in await connection.run_sync(data_tables)}
    done = 0
    async for name, columns, rows in contents.batches:
        if name not in tables or set(columns) != set(tables[name].columns.keys()):
            raise StoreError(f"the table {name!r} does not fit schema {contents.revision}")
        values = [dict(zip(columns, row, strict=True)) for row in rows]
        await connection.execute(insert(tables[name]), values)
        done += len(rows)
        progress(done, contents.row_count)
    await set_counters(connection, list(tables.values()), contents.counters)
