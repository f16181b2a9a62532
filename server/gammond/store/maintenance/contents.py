"""A database's rows as plain values, at any revision of the schema."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from sqlalchemy import JSON, Connection, DateTime, Inspector, MetaData, Table, event, func, select
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store.database import Database
from gammond.store.errors import StoreError, describe
from gammond.store.maintenance.counters import read_counters
from gammond.store.postgres import lift_timeouts
from gammond.store.schema import is_known, revision_of, tables_at
from gammond.store.tables.base import Moment
from gammond.store.tables.cluster import cluster
from gammond.store.tables.matches import ownership
from gammond.store.tables.moderation import errands

Progress = Callable[[int, int], None]
"""Told how much is done, and of how much."""

_BATCH_ROWS = 1000
_OF_ONE_RUN = (ownership.name, errands.name, cluster.name)
_NOT_DATA = ("alembic_version", *_OF_ONE_RUN)


class Batch(NamedTuple):
    table: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Contents(NamedTuple):
    revision: str
    row_count: int
    counters: dict[str, int]
    batches: AsyncIterator[Batch]
    """Each row comes after the rows that it refers to."""


@asynccontextmanager
async def snapshot(database: Database) -> AsyncIterator[AsyncConnection]:
    """A connection that sees one moment, and delays no server that writes meanwhile."""
    if database.is_missing():
        raise StoreError(f"there is no database at {database}")
    try:
        async with database.transaction() as connection:
            if database.file:
                await connection.exec_driver_sql("BEGIN")  # the driver begins none for reading
            else:
                await connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
                )
                await lift_timeouts(connection, for_session=False)
            yield connection
    except DBAPIError as error:
        raise StoreError(f"cannot read the database at {database}: {describe(error)}") from None


@asynccontextmanager
async def contents_of(database: Database) -> AsyncIterator[Contents]:
    async with snapshot(database) as connection:
        revision = await connection.run_sync(revision_of)
        if revision is None:
            raise StoreError(f"the database at {database} is not gammond's, or was never used")
        tables = await connection.run_sync(data_tables)
        counts = [await count_rows(connection, table) for table in tables]
        counters = await read_counters(connection, tables)
        yield Contents(revision, sum(counts), counters, _batches(connection, tables))


async def count_rows(connection: AsyncConnection, table: Table) -> int:
    return await connection.scalar(select(func.count()).select_from(table)) or 0


def data_tables(connection: Connection) -> list[Table]:
    """Our tables as the database has them, which may be as another release made them."""
    revision = revision_of(connection)
    # Which tables a later release has is unknown, so all of them count.
    ours = None if revision and not is_known(revision) else tables_at(revision)
    found = MetaData()
    event.listen(found, "column_reflect", _use_portable_type)
    found.reflect(connection, only=lambda name, _: ours is None or name in ours)
    return [table for table in found.sorted_tables if table.name not in _NOT_DATA]


def _use_portable_type(_inspector: Inspector, _table: Table, column: ReflectedColumn) -> None:
    if isinstance(column["type"], DateTime):
        column["type"] = Moment()
    elif isinstance(column["type"], JSON):
        column["type"] = JSON(none_as_null=column["nullable"])


async def _batches(connection: AsyncConnection, tables: Sequence[Table]) -> AsyncIterator[Batch]:
    for table in tables:
        async with connection.stream(select(table).order_by(*table.primary_key)) as result:
            async for rows in result.partitions(_BATCH_ROWS):
                yield Batch(table.name, table.columns.keys(), rows)
