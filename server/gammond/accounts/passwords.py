"""Password hashing with argon2id, off the event loop, with addresses taking turns."""

import asyncio
import os
import sys
import unicodedata
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from gammond.model.refusals import Reason, Refusal

T = TypeVar("T")

_OWASP = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_CHEAP = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
MOST_SOURCES_WAITING = 256
_NICENESS = 10


class Passwords:
    """Hash and verify inside `turn`, which is what bounds the queue."""

    def __init__(self, cheap: bool = False) -> None:
        self._hasher = _CHEAP if cheap else _OWASP
        spare_cores = (os.cpu_count() or 1) - 1  # one is left for the matches
        self._threads = ThreadPoolExecutor(max(1, min(4, spare_cores)), "password", _give_way)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting_from: Counter[str | None] = Counter()

    @property
    def waiting(self) -> int:
        return self._waiting_from.total()

    @asynccontextmanager
    async def turn(self, source: str | None) -> AsyncIterator[None]:
        """One at a time from each source, so a flood delays others by one hash. None is exempt."""
        waiting_from = self._waiting_from
        if source and source not in waiting_from and len(waiting_from) >= MOST_SOURCES_WAITING:
            raise Refusal(Reason.BUSY)
        waiting_from[source] += 1
        try:
            async with self._turns.setdefault(source, asyncio.Lock()) if source else nullcontext():
                yield
        finally:
            waiting_from[source] -= 1
            if not waiting_from[source]:
                del waiting_from[source]

    async def hash(self, password: str) -> str:
        return await self._in_thread(lambda: self._hasher.hash(_normalised(password)))

    async def verify(self, stored_hash: str, password: str) -> bool:
        try:
            return await self._in_thread(
                lambda: self._hasher.verify(stored_hash, _normalised(password))
            )
        except VerificationError:
            return False

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)


def _give_way() -> None:
    """On a small host, a commit goes before a login. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


def _normalised(password: str) -> bytes:
    """The same password from a browser and from a terminal, which trims its lines."""
    return unicodedata.normalize("NFC", password.strip()).encode(errors="replace")
