"""One of several processes on a database. Its lock lasts as long as the session that it writes on.

The lobby also has the lock that a single server would have, and so it alone migrates.
"""

import asyncio
import secrets
import time
from collections.abc import Callable

from sqlalchemy import func, select

from gammond.model.layout import Member, NodeRole
from gammond.store import layout, schema
from gammond.store.database import Database
from gammond.store.errors import DatabaseInUse, StoreError
from gammond.store.layout import ALIVE, LIVING, TAG, Charter
from gammond.store.ownership import ALL_NODES, LOCK_KEY, Ownership

_A_LOBBY = ALL_NODES + 1
"""In place of a node's id: held by the lobby once the database is ready for the others."""
_POLL_SECONDS = 0.2


class Membership(Ownership):
    charter: Charter
    """Set by `acquire`."""

    def __init__(
        self, database: Database, lock_timeout_seconds: float, role: NodeRole, version: str
    ) -> None:
        if database.postgres is None:
            raise StoreError(
                "several processes need Postgres, and --database-url names SQLite; "
                "give a postgresql:// URL, or leave out --nats-url"
            )
        super().__init__(database, lock_timeout_seconds)
        self.me = Member(secrets.randbelow(2**31 - _A_LOBBY - 1) + _A_LOBBY + 1, role)
        self._version = version
        database.postgres.greeting = f"SELECT pg_advisory_lock_shared({TAG}, {self.me.id})"

    async def wait_for_lobby(self, seconds: float, on_waiting: Callable[[], None]) -> None:
        deadline, is_first_try = time.monotonic() + seconds, True
        while _A_LOBBY not in await layout.living(self.database):
            if time.monotonic() > deadline:
                raise StoreError(
                    f"no lobby is running on the database at {self.database}; "
                    "start one with --role lobby"
                )
            if is_first_try:
                async with self.database.transaction() as transaction:
                    await transaction.run_sync(schema.is_current)  # which refuses a later one
                on_waiting()
            is_first_try = False
            await asyncio.sleep(_POLL_SECONDS)

    async def regain(self) -> bool:
        if self._is_lobby:
            locked = await super().regain()
        else:
            await self._disconnect()
            locked = await self._try_lock()
        if not await layout.is_member(self.connection, self.me.id):
            raise given_up(self.me)
        if locked:
            await self._settle_in()
        return locked

    @property
    def _is_lobby(self) -> bool:
        return self.me.role is NodeRole.LOBBY

    async def _try_advisory_locks(self) -> bool:
        locks = [
            *([func.pg_try_advisory_lock(LOCK_KEY)] if self._is_lobby else []),
            func.pg_try_advisory_lock_shared(ALIVE, ALL_NODES),
            func.pg_try_advisory_lock(ALIVE, self.me.id),
            func.pg_try_advisory_lock_shared(TAG, self.me.id),  # a failed try lets go of every lock
        ]
        for lock in locks:
            if not await self.connection.scalar(select(lock)):
                if _A_LOBBY in await self._others():  # a standby hears of a mismatch at once
                    await self._require_like_the_others()
                return False
        return True

    async def _take_over(self) -> None:
        connection = self.connection
        if not self._is_lobby or await self._others():
            self.charter = await self._require_like_the_others()
        else:
            await schema.bring_up_to_date(connection)
            charter = await layout.read_charter(connection)  # its members may be reconnecting
            if charter is None or charter.version != self._version:
                charter = await layout.found(connection, self._version)
            self.charter = charter
        if self._is_lobby:
            await self._begin_epoch()
        await self._settle_in()

    async def _settle_in(self) -> None:
        if self._is_lobby:
            await self.connection.execute(select(func.pg_advisory_lock(ALIVE, _A_LOBBY)))
        await self._limit_silence(self.lock_timeout_seconds)
        await self.connection.commit()

    async def _others(self) -> set[int]:
        return set(await self.connection.scalars(LIVING)) - {ALL_NODES, self.me.id}

    async def _require_like_the_others(self) -> Charter:
        advice = "stop them all, or run their release"
        if not await self.connection.run_sync(schema.is_current):
            raise StoreError(f"the running processes use an earlier database schema; {advice}")
        charter = await layout.read_charter(self.connection)
        if charter is None:
            raise DatabaseInUse(f"another gammond is using the database at {self.database}")
        if charter.version != self._version:
            raise StoreError(
                f"the running processes have message version {charter.version}, "
                f"and this one has {self._version}; {advice}"
            )
        return charter


async def lacks_a_lobby(database: Database) -> bool:
    """Whether hosts or gateways run without one."""
    living = await layout.living(database) if database.postgres else set()
    return bool(living - {ALL_NODES}) and _A_LOBBY not in living


def given_up(me: Member) -> DatabaseInUse:
    return DatabaseInUse(f"the other processes have given this {me.role} up; start it again")
