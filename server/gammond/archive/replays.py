"""Replaying stored matches in worker processes, so that a long one costs others little."""

import asyncio
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from gammond.archive.file_worker import FileWorker
from gammond.archive.log_reading import on_log
from gammond.store import matches
from gammond.store.database import Database
from gammond.store.matches import MatchSummary

Pay = Callable[[float], None]
"""Charges a reader for work worth so many requests, or raises a `Refusal`."""

LONG_MATCH_ACTIONS = 3000
_ACTIONS_A_REQUEST = 250
_CACHE_BYTES = 32 * 1024 * 1024


@dataclass
class _Shared:
    work: asyncio.Task[bytes]
    readers: int = 0


class Replays:
    """Long matches have a process of their own, and what is made of them is made once."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.short, self.long = FileWorker("short matches"), FileWorker("long matches")
        self._cache: LRUCache[bytes, bytes] = LRUCache(_CACHE_BYTES, getsizeof=len)
        self._under_way: dict[bytes, _Shared] = {}

    async def close(self) -> None:
        await self.short.close()
        await self.long.close()

    async def read(
        self,
        match: MatchSummary,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        pay: Pay | None,
    ) -> Any:
        length = await matches.journal_length(self._database, match.id)
        if length <= LONG_MATCH_ACTIONS:
            return pickle.loads(await self._replay(self.short, match, function, args))
        # A journal only grows, and the summary holds all else that can change, such as names.
        key = pickle.dumps((repr(match), length, function, args))
        if key in self._cache:
            return pickle.loads(self._cache[key])
        if key not in self._under_way:
            if pay:
                pay(length / _ACTIONS_A_REQUEST)
            work = asyncio.create_task(self._replay(self.long, match, function, args))
            self._under_way[key] = _Shared(work)
        return pickle.loads(await self._share(key))

    async def _share(self, key: bytes) -> bytes:
        """Wait for work under way, which is dropped when the last of its readers goes."""
        shared = self._under_way[key]
        shared.readers += 1
        try:
            result = await asyncio.shield(shared.work)
        finally:
            shared.readers -= 1
            if not shared.readers:
                del self._under_way[key]
                shared.work.cancel()
        if len(result) <= _CACHE_BYTES:
            self._cache[key] = result
        return result

    async def _replay(
        self,
        worker: FileWorker,
        match: MatchSummary,
        function: Callable[..., Any],
        args: tuple[Any, ...],
    ) -> bytes:
        async with worker.turn():
            stored = await matches.load_stored_log(self._database, match)
            return await worker.call(on_log, stored, function, args)
