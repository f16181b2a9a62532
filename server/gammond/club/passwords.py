"""Password hashing with argon2id, off the event loop and with a bounded queue."""

import asyncio
import os
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from gammond.club.refusals import Reason, Refusal

T = TypeVar("T")

_OWASP = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_CHEAP = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
_MOST_WAITING = 256


class Passwords:
    def __init__(self, cheap: bool = False) -> None:
        self.waiting = 0
        self._hasher = _CHEAP if cheap else _OWASP
        spare_cores = (os.cpu_count() or 1) - 1  # one is left for the matches
        self._threads = ThreadPoolExecutor(max(1, min(4, spare_cores)), "password")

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
        if self.waiting >= _MOST_WAITING:
            raise Refusal(Reason.BUSY)
        self.waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self.waiting -= 1


def _normalised(password: str) -> bytes:
    """The same password from a browser and from a terminal, which trims its lines."""
    return unicodedata.normalize("NFC", password.strip()).encode(errors="replace")
