"""The last id that each table gave out, so that a link to a deleted row finds no new one."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Table, cast, column, delete, func, insert, select, table
from sqlalchemy.dialects.postgresql import REGCLASS
from sqlalchemy.ext.asyncio import AsyncConnection

_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


async def read_counters(connection: AsyncConnection, tables: Sequence[Table]) -> dict[str, int]:
    if connection.dialect.name == "sqlite":
        rows = await connection.execute(select(_SQLITE_COUNTERS))
        return {row.name: row.seq for row in rows}
    return {
        each.name: await connection.scalar(func.pg_sequence_last_value(_sequence(each))) or 0
        for each in tables
        if each.autoincrement_column is not None
    }


async def set_counters(
    connection: AsyncConnection, tables: Sequence[Table], counters: Mapping[str, int]
) -> None:
    """Each table goes on after its counter or its highest id, whichever is more."""
    for each in tables:
        if each.autoincrement_column is None:
            continue
        highest = await connection.scalar(select(func.max(each.autoincrement_column)))
        last = max(highest or 0, counters.get(each.name, 0))
        if connection.dialect.name == "sqlite":
            await connection.execute(delete(_SQLITE_COUNTERS).filter_by(name=each.name))
            await connection.execute(insert(_SQLITE_COUNTERS).values(name=each.name, seq=last))
        elif last:
            await connection.execute(select(func.setval(_sequence(each), last)))


def _sequence(of: Table) -> ColumnElement[Any]:
    assert of.autoincrement_column is not None
    return cast(func.pg_get_serial_sequence(of.name, of.autoincrement_column.name), REGCLASS)
