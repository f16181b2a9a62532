"""Bringing a database to this release's schema, and refusing one from a later release."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from gammond.store.database import Database
from gammond.store.errors import StoreError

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


def upgrade(connection: Connection) -> None:
    """Apply the missing migrations, all or none. The caller holds the lock, and commits."""
    if _is_current(connection):
        return
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver begins none for DDL
    migrate(connection)


async def require_current(database: Database) -> None:
    """For commands that work beside a server: raise `StoreError` unless the schema is ours."""
    if database.file is not None and not database.file.exists():
        raise StoreError(f"there is no database at {database}; `gammond serve` creates it")
    async with database.transaction() as connection:
        if not await connection.run_sync(_is_current):
            raise StoreError(f"the database at {database} needs `gammond db upgrade` first")


def _is_current(connection: Connection) -> bool:
    revision = revision_of(connection)
    if revision and not is_known(revision):
        raise StoreError(
            f"the database is from a newer release (schema {revision!r}); upgrade gammond"
        )
    return revision == migrations().get_current_head()
