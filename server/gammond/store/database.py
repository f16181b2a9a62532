"""A database named by a URL, and its pool of connections."""

import asyncio
import re
import sqlite3
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import asyncpg
from sqlalchemy import URL, AdaptedConnection, CursorResult, Executable, NullPool, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from gammond.store.errors import DatabaseUnavailable, StoreError, describe, is_conflict, is_outage
from gammond.store.postgres import Postgres
from gammond.store.postgres_url import parse_postgres_url

_POSTGRES_URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(.*)", re.DOTALL)
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_WAIT_SECONDS = 30

Transaction = AsyncConnection
"""What a function takes when its change must be stored together with the caller's."""


class Database:
    """Everything but the journal goes through here, so no move waits for a free connection."""

    def __init__(self, url: str, pool_size: int = 5) -> None:
        self.postgres: Postgres | None = None
        self.file: Path | None = None
        """Where a SQLite database is kept; None for Postgres."""
        if found := _POSTGRES_URL.fullmatch(url.strip()):
            self.postgres = Postgres(parse_postgres_url(found[1]))
            self._url = URL.create("postgresql+asyncpg")
        else:
            self._url = _parse_sqlite_url(url.strip())
            self.file = Path(self._url.database or "")
            _require_recent_sqlite()
        pool = {"pool_size": pool_size, "max_overflow": 0}
        self._engine = self._autocommit = self._create_engine(**pool)
        self._pooled: WeakSet[asyncpg.Connection] = WeakSet()
        if self.file is None:
            # A pool of its own, because switching a connection's mode costs as much as a query.
            self._autocommit = self._create_engine(isolation_level="AUTOCOMMIT", **pool)
            for engine in (self._engine, self._autocommit):
                event.listen(engine.sync_engine, "checkout", _discard_if_closed)
                event.listen(engine.sync_engine, "connect", self._note_connection)
        # The pool lets newcomers overtake, which starves some when thousands log in at once.
        self._queues = {e: asyncio.Semaphore(pool_size) for e in (self._engine, self._autocommit)}

    def __str__(self) -> str:
        """The URL without its password."""
        return str(self.postgres.url) if self.postgres else f"sqlite:///{self.file}"

    def is_missing(self) -> bool:
        """Whether it is a SQLite file that has yet to be made."""
        try:
            return self.file is not None and not self.file.exists()
        except OSError as error:
            cause = describe(error)
            raise StoreError(f"cannot open the database at {self.file}: {cause}") from None

    def transaction(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """Commits at the end of the block; raises `DatabaseUnavailable` if it may work later."""
        return self._begin(self._engine)

    async def execute(
        self, statement: Executable, values: Mapping[str, object] | None = None
    ) -> CursorResult[*tuple[Any, ...]]:
        """One statement by itself, in one round trip where a transaction takes three."""
        async with self._begin(self._autocommit) as connection:
            try:
                return await connection.execute(statement, values)
            except DBAPIError as error:
                if not is_conflict(error):
                    raise
            return await connection.execute(statement, values)

    def unavailable(self, error: BaseException) -> DatabaseUnavailable:
        return DatabaseUnavailable(f"cannot use the database at {self}: {describe(error)}")

    def unpooled_engine(self) -> AsyncEngine:
        """For a connection whose session matters, such as the one that holds the lock."""
        return self._create_engine(poolclass=NullPool)

    def hang_up(self) -> None:
        """Fail every query that waits for a Postgres that has stopped answering."""
        for connection in list(self._pooled):
            connection.terminate()

    async def close(self) -> None:
        for engine in self._queues:
            await engine.dispose()

    def _note_connection(self, connection: AdaptedConnection, _record: object) -> None:
        self._pooled.add(connection.driver_connection)

    @asynccontextmanager
    async def _begin(self, engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
        queue = self._queues[engine]
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                await queue.acquire()
            try:
                async with engine.begin() as connection:
                    yield connection
            finally:
                queue.release()
        except Exception as error:
            if is_outage(error) or is_conflict(error):
                raise self.unavailable(error) from None
            raise

    def _create_engine(self, **options: Any) -> AsyncEngine:
        options["hide_parameters"] = True
        if self.postgres:
            return create_async_engine(self._url, async_creator=self.postgres.connect, **options)
        engine = create_async_engine(self._url, connect_args={"timeout": _WAIT_SECONDS}, **options)
        event.listen(engine.sync_engine, "connect", _configure_sqlite)
        return engine


def _parse_sqlite_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() != "sqlite":
        raise StoreError(
            "bad database URL: use postgresql://USER:PASSWORD@HOST/NAME or sqlite:///PATH"
        )
    if not url.database or url.database == ":memory:":
        raise StoreError("bad database URL: SQLite needs a file, as in sqlite:///gammond.sqlite3")
    return url.set("sqlite+aiosqlite", database=str(Path(url.database).expanduser().resolve()))


def _require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (
            ".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, _OLDEST_SQLITE)
        )
        raise StoreError(
            f"this Python has SQLite {found}, and gammond needs {needed} or newer; "
            "use a newer Python or system, or Postgres"
        )


def _discard_if_closed(connection: AdaptedConnection, *_pool: object) -> None:
    """After Postgres restarts. The driver has seen the socket close, so no ping is needed."""
    if connection.driver_connection.is_closed():
        raise DisconnectionError


def _configure_sqlite(connection: DBAPIConnection, _record: object) -> None:
    cursor = connection.cursor()
    # WAL lets readers work beside the writer. FULL makes a commit survive a power cut, and on
    # macOS only with fullfsync.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
