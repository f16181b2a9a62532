"""A single server owns the live matches of a database, and writes on the connection that says so.

On Postgres that is an advisory lock, which ends with its session; on SQLite, a lock on a file.
"""

import asyncio
import fcntl
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import asyncpg
from sqlalchemy import case, delete, func, insert, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store import schema
from gammond.store.database import Database
from gammond.store.errors import DatabaseInUse, StoreError, describe, is_outage
from gammond.store.layout import ALIVE
from gammond.store.postgres import lift_timeouts
from gammond.store.tables.cluster import cluster
from gammond.store.tables.matches import ownership

LOCK_KEY = int.from_bytes(b"gammond")
ALL_NODES = 0
"""In place of a node's id: several processes share this lock, and a single server has it alone."""
_POLL_SECONDS = 0.2
_DYING_OWNER_SECONDS = 1.5  # the lock of a server that was just killed takes a moment to go
_MIGRATING_SECONDS = 60  # how long an owner may be silent before its heartbeat starts

# Postgres's idle timeouts do not run between a statement's preparation and its execution. So an
# owner also shows its limit, in milliseconds, as the second key of a lock, and whoever wants the
# database ends a session that has kept Postgres waiting for longer.
_LIMIT_KEY = int.from_bytes(b"gamm")
_END_A_SILENT_OWNER = text(f"""
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = {_LIMIT_KEY} AND objsubid = 2
    AND datname = current_database() AND usename = session_user AND wait_event_type = 'Client'
    AND state_change < clock_timestamp() - objid::bigint * interval '1 millisecond'
""")


async def end_silent_owners(database: Database) -> None:
    await database.execute(_END_A_SILENT_OWNER)


class Ownership:
    def __init__(self, database: Database, lock_timeout_seconds: float = 60) -> None:
        self.database = database
        self.lock_timeout_seconds = lock_timeout_seconds
        self._engine = database.unpooled_engine()
        self._name = secrets.token_hex(16)
        self._epoch = 0
        self._connection: AsyncConnection | None = None
        self._lock_file: int | None = None
        self.driver: asyncpg.Connection | None = None
        """On Postgres, what lies under `connection`."""

    @property
    def connection(self) -> AsyncConnection:
        assert self._connection is not None, "the database is not owned"
        return self._connection

    async def acquire(
        self, *, wait: bool = False, on_waiting: Callable[[], None] = lambda: None
    ) -> None:
        """Take the lock, migrate, and raise the epoch. With `wait`, however long it takes."""
        deadline = time.monotonic() + _DYING_OWNER_SECONDS
        reached = False
        while True:
            try:
                if await self._try_lock():
                    await self._take_over()
                    return
                if not reached:
                    on_waiting()
                reached = True
            except Exception as error:
                await self._disconnect()
                if isinstance(error, StoreError):
                    raise
                if not (wait and reached and is_outage(error)):
                    raise self.database.unavailable(error) from None
            if not wait and time.monotonic() > deadline:
                raise DatabaseInUse(f"another gammond is using the database at {self.database}")
            await asyncio.sleep(_POLL_SECONDS)

    async def regain(self) -> bool:
        """Try once to take the lock again.

        Raises `StoreError` if the database is not as this server left it.
        """
        await self._disconnect()
        locked = await self._try_lock()
        stored = (await self.connection.execute(select(ownership))).first()
        if stored is None or stored.epoch < self._epoch:
            raise StoreError(f"the database at {self.database} has gone back to an earlier state")
        if stored.owner != self._name:
            raise DatabaseInUse(f"another gammond has taken over the database at {self.database}")
        if locked:
            await self._raise_epoch()
        return locked

    async def heartbeat(self) -> None:
        """Tell the database that the owner is alive; raises if the connection is not."""
        await self.connection.execute(select(1))
        await self.connection.rollback()

    async def release(self) -> None:
        await self._disconnect()
        if self._lock_file is not None:
            os.close(self._lock_file)
            self._lock_file = None

    async def _try_lock(self) -> bool:
        file = self.database.file
        if file is not None and not self._try_file_lock(file):
            return False
        if self._connection is None:
            if self.database.postgres:
                await self.database.postgres.require_fit_to_own()
            self._connection = await self._engine.connect()
        if file is not None:
            return True
        self.driver = (await self._connection.get_raw_connection()).driver_connection
        locked = await self._try_advisory_locks()
        if locked:
            await lift_timeouts(self._connection, for_session=True)
            limit = self.lock_timeout_seconds
            await self._limit_silence(limit and max(limit, _MIGRATING_SECONDS))
        else:
            await self._connection.execute(select(func.pg_advisory_unlock_all()))
            await self._connection.execute(_END_A_SILENT_OWNER)
        await self._connection.commit()
        return locked

    async def _try_advisory_locks(self) -> bool:
        both = func.pg_try_advisory_lock(LOCK_KEY), func.pg_try_advisory_lock(ALIVE, ALL_NODES)
        return bool(await self.connection.scalar(select(case(both, else_=False))))

    def _try_file_lock(self, file: Path) -> bool:
        try:
            if self._lock_file is None:
                file.parent.mkdir(parents=True, exist_ok=True)
                if not file.exists():
                    file.touch(mode=0o600)  # it will hold password hashes and dice seeds
                self._lock_file = os.open(f"{file}.lock", os.O_CREAT | os.O_RDWR, 0o600)
            fcntl.flock(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError as error:
            raise StoreError(f"cannot open the database at {file}: {describe(error)}") from None
        return True

    async def _take_over(self) -> None:
        await schema.bring_up_to_date(self.connection)
        await self.connection.execute(delete(cluster))  # whoever is left of one must not come back
        await self._begin_epoch()

    async def _begin_epoch(self) -> None:
        if await self.connection.scalar(select(ownership.c.epoch)) is None:
            await self.connection.execute(insert(ownership).values(epoch=0, owner=self._name))
        await self._raise_epoch()

    async def _raise_epoch(self) -> None:
        raised = update(ownership).values(epoch=ownership.c.epoch + 1, owner=self._name)
        epoch = (await self.connection.execute(raised.returning(ownership.c.epoch))).scalar_one()
        if self.database.postgres:
            await self._limit_silence(self.lock_timeout_seconds)
        await self.connection.commit()
        self._epoch = epoch

    async def _limit_silence(self, seconds: float) -> None:
        """A silent session ends, and with it the lock, so that a standby can take over."""
        if limit := int(seconds * 1000):
            timeouts = "idle_session_timeout", "idle_in_transaction_session_timeout"
            settings = [func.set_config(name, str(limit), False) for name in timeouts]
            shown = func.pg_advisory_lock_shared(_LIMIT_KEY, limit)
            await self.connection.execute(select(shown, *settings))

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):  # it is probably broken already
                await connection.invalidate()
                await connection.close()
