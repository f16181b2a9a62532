"""Bringing a database to this release's schema, and refusing one from a later release."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, create_engine, inspect
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store.database import Database
from gammond.store.errors import StoreError
from gammond.store.tables import metadata
from gammond.store.tables.matches import journal

_IN_WHEEL = Path(__file__).with_name("migrations")
_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "migrations"


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return config


@cache
def migrations() -> ScriptDirectory:
    return ScriptDirectory.from_config(alembic_config())


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def is_known(revision: str) -> bool:
    return revision in {script.revision for script in migrations().walk_revisions()}


def migrate(connection: Connection, revision: str = "head") -> None:
    command.upgrade(alembic_config(connection), revision)


@cache
def tables_at(revision: str | None) -> frozenset[str]:
    """The names of our tables at a known revision. Any others are another program's."""
    if revision is None:
        return frozenset()
    if revision == migrations().get_current_head():
        return frozenset(metadata.tables)
    with create_engine("sqlite://", poolclass=NullPool).begin() as scratch:
        migrate(scratch, revision)
        return frozenset(inspect(scratch).get_table_names()) - {"alembic_version"}


def upgrade(connection: Connection) -> None:
    """Apply the missing migrations, in the caller's transaction."""
    needed = metadata.tables.keys() - tables_at(revision_of(connection))
    if taken := needed.intersection(inspect(connection).get_table_names()):
        raise _shared_with_another_program(min(taken))
    migrate(connection)


async def bring_up_to_date(connection: AsyncConnection) -> None:
    """Commit the missing migrations, all or none. The caller holds the lock."""
    if not await connection.run_sync(is_current):
        async with changing(connection):
            await connection.run_sync(upgrade)


@asynccontextmanager
async def changing(connection: AsyncConnection) -> AsyncIterator[None]:
    """A transaction that may alter tables. After a failure, discard the connection."""
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite:
        # SQLite alters a table by dropping it for a copy, which would delete what refers to it.
        await connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        await connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver begins none for DDL
    yield
    if is_sqlite:
        for name in metadata.tables:
            orphans = await connection.exec_driver_sql(f'PRAGMA foreign_key_check("{name}")')
            if orphan := orphans.first():
                raise StoreError(f"a row of {name!r} refers to one that {orphan.parent!r} lacks")
    await connection.commit()
    if is_sqlite:
        await connection.exec_driver_sql("PRAGMA foreign_keys=ON")
        await connection.commit()


async def require_current(database: Database) -> None:
    """For commands that work beside a server: raise `StoreError` unless the schema is ours."""
    if database.is_missing():
        raise StoreError(f"there is no database at {database}; `gammond serve` creates it")
    async with database.transaction() as connection:
        if not await connection.run_sync(is_current):
            raise StoreError(f"the database at {database} needs `gammond db upgrade` first")


def is_current(connection: Connection) -> bool:
    """Raises `StoreError` for a schema that is not of this release or an earlier one."""
    revision = revision_of(connection)
    if revision and not is_known(revision):
        if not inspect(connection).has_table(journal.name):
            raise _shared_with_another_program("alembic_version")
        raise StoreError(
            f"the database is from a newer release (schema {revision!r}); upgrade gammond"
        )
    return revision == migrations().get_current_head()


def _shared_with_another_program(table: str) -> StoreError:
    return StoreError(
        f"the database has another program's table {table!r}, a name that gammond needs; "
        "give gammond a database or a schema of its own"
    )
