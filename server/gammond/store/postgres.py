"""Connecting to Postgres, and finding out whether a server can live on the connection."""

import asyncio
import socket
from collections.abc import Mapping
from contextlib import ExitStack
from urllib.parse import urlencode

import asyncpg
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store.errors import POOLER_ADVICE, StoreError, describe
from gammond.store.postgres_url import PostgresUrl

_CONNECT_SECONDS = 5
_POOLER_CHECK_SECONDS = 10
_TCP_OPTIONS = {
    "keepalives_count": "TCP_KEEPCNT",
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}
_LIFT_TIMEOUTS = text("""
    SELECT set_config(name, '0', :local) FROM pg_settings WHERE name IN (
        'statement_timeout', 'lock_timeout', 'transaction_timeout',
        'idle_session_timeout', 'idle_in_transaction_session_timeout')
""")


class _Connection(asyncpg.Connection):  # type: ignore[misc]
    async def close(self, **_patience: object) -> None:
        """Say goodbye without waiting for an answer, which a server that hangs never gives."""
        self.terminate()

    def tune(self, numbers: Mapping[str, int]) -> None:
        """As psql does, this skips what the system or the kind of socket does not have."""
        stream = self._transport.get_extra_info("socket")
        if stream.family == socket.AF_UNIX:
            return
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, numbers.get("keepalives", 1))
        for name, option in _TCP_OPTIONS.items():
            if numbers.get(name, 0) > 0 and hasattr(socket, option):
                try:
                    stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), numbers[name])
                except OSError:
                    self.terminate()
                    raise ValueError(f"this system refuses {name}={numbers[name]}") from None


class Postgres:
    def __init__(self, url: PostgresUrl) -> None:
        self.url = url
        self.greeting: str | None = None
        """A statement with which every session begins."""
        self._addresses = url.addresses

    async def connect(self, **driver_options: object) -> asyncpg.Connection:
        """To the first host that will do. Any failure is a `ConnectionError`."""
        seconds = self.url.numbers.get("connect_timeout", _CONNECT_SECONDS)
        causes = []
        addresses = self._addresses
        for index, (host, port) in enumerate(addresses):
            try:
                connection = await asyncpg.connect(
                    f"postgresql://?{urlencode(self.url.options)}",
                    host=host or None,
                    port=port,
                    timeout=seconds if seconds > 0 else None,
                    connection_class=_Connection,
                    **driver_options,
                )
                connection.tune(self.url.numbers)
                if self.greeting:
                    await connection.execute(self.greeting)
            except Exception as error:
                causes.append(describe(error))
            else:
                # It is asked first from now on, so that a dead host is waited for only once.
                self._addresses = addresses[index:] + addresses[:index]
                return connection
        raise ConnectionError("; ".join(dict.fromkeys(causes)))

    async def require_fit_to_own(self) -> None:
        """Raise `StoreError` unless the database holds any text, and a session can hold a lock."""
        with ExitStack() as stack:

            async def connected() -> asyncpg.Connection:
                connection = await self.connect(statement_cache_size=0)  # safe behind any pooler
                stack.callback(connection.terminate)
                return connection

            first = await connected()
            async with asyncio.timeout(_POOLER_CHECK_SECONDS):
                encoding = await first.fetchval("SHOW server_encoding")
                # A pooler makes up the process id that it announces.
                is_direct = await _session_of(first) == first.get_server_pid()
                if not is_direct and await _share_sessions(first, await connected()):
                    raise StoreError(f"cannot own the database at {self.url}: {POOLER_ADVICE}")
        if encoding != "UTF8":
            raise StoreError(
                f"the database at {self.url} is encoded in {encoding}, not UTF8; make one with "
                "`createdb --encoding=UTF8 --template=template0`, and move any data there with "
                "`gammond db backup` and `gammond db restore`"
            )


async def lift_timeouts(connection: AsyncConnection, *, for_session: bool) -> None:
    """A role's limits suit short queries, and would end a backup or a migration."""
    scope = "SESSION" if for_session else "LOCAL"
    await connection.exec_driver_sql(f"SET {scope} statement_timeout = 0")  # for the next one
    await connection.execute(_LIFT_TIMEOUTS, {"local": not for_session})


async def _share_sessions(first: asyncpg.Connection, second: asyncpg.Connection) -> bool:
    """Whether the pooler hands out its latest session or each in turn, these turns show it."""
    sessions: dict[asyncpg.Connection, set[int]] = {first: set(), second: set()}
    for connection in (first, first, second, second) * 3:
        sessions[connection].add(await _session_of(connection))
    return sessions[first] == sessions[second] or any(len(seen) > 1 for seen in sessions.values())


async def _session_of(connection: asyncpg.Connection) -> int:
    return int(await connection.fetchval("SELECT pg_backend_pid()"))
