"""A database named by a URL, and its pool of connections."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import asyncpg
from sqlalchemy import URL, AdaptedConnection, CursorResult, Executable, NullPool, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DisconnectionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from gammond.store.errors import DatabaseUnavailable, StoreError, describe, is_outage

_DRIVERS = {
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
    "sqlite": "sqlite+aiosqlite",
}
_CONNECT_SECONDS = 5
_WAIT_SECONDS = 30

Transaction = AsyncConnection
"""What a function takes when its change must be stored together with the caller's."""


class _PostgresConnection(asyncpg.Connection):  # type: ignore[misc]
    async def close(self, **_patience: object) -> None:
        """Say goodbye without waiting for an answer, which a server that hangs never gives."""
        self.terminate()


class Database:
    """Everything but the journal goes through here, so a slow query never delays a move."""

    def __init__(self, url: str, pool_size: int = 5) -> None:
        self.url = _parse_url(url)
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
        plain = self.url.set(drivername=self.url.get_backend_name(), query={})
        return plain.render_as_string(hide_password=True)

    @property
    def file(self) -> Path | None:
        """Where a SQLite database is kept; None for Postgres."""
        is_sqlite = self.url.get_backend_name() == "sqlite"
        return Path(self.url.database or "") if is_sqlite else None

    def transaction(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """Commits at the end of the block; raises `DatabaseUnavailable` in an outage."""
        return self._begin(self._engine)

    async def execute(
        self, statement: Executable, values: Mapping[str, object] | None = None
    ) -> CursorResult[*tuple[Any, ...]]:
        """One statement by itself, in one round trip where a transaction takes three."""
        async with self._begin(self._autocommit) as connection:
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
            if is_outage(error):
                raise self.unavailable(error) from None
            raise

    def _create_engine(self, **options: Any) -> AsyncEngine:
        timeout = _CONNECT_SECONDS if self.file is None else _WAIT_SECONDS
        arguments: dict[str, object] = {"timeout": timeout}
        url = self.url
        if self.file is None:
            # asyncpg reads libpq's own options, such as sslmode, only from a whole URL.
            arguments["dsn"] = url.set(drivername="postgresql").render_as_string(False)
            arguments["connection_class"] = _PostgresConnection
            url = URL.create(url.drivername)
        engine = create_async_engine(url, connect_args=arguments, hide_parameters=True, **options)
        if self.file is not None:
            event.listen(engine.sync_engine, "connect", _configure_sqlite)
        return engine


def _parse_url(text: str) -> URL:
    try:
        url = make_url(text.strip())
        url = url.set(drivername=_DRIVERS[url.drivername.partition("+")[0]])
    except (ArgumentError, KeyError, ValueError):
        raise StoreError(
            "bad database URL: use postgresql://USER:PASSWORD@HOST/NAME or sqlite:///PATH"
        ) from None
    if url.get_backend_name() != "sqlite":
        return url
    if not url.database or url.database == ":memory:":
        raise StoreError("bad database URL: SQLite needs a file, as in sqlite:///gammond.sqlite3")
    return url.set(database=str(Path(url.database).expanduser().resolve()))


def _discard_if_closed(connection: AdaptedConnection, *_pool: object) -> None:
    """After Postgres restarts. The driver has seen the socket close, so no ping is needed."""
    if connection.driver_connection.is_closed():
        raise DisconnectionError


def _configure_sqlite(connection: DBAPIConnection, _record: object) -> None:
    cursor = connection.cursor()
    # WAL lets readers work beside the writer; FULL makes a commit survive a power cut.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
