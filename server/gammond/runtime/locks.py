"""Locks by number, which exist only while someone wants them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary


class KeyedLocks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def hold(self, *keys: int) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            for key in sorted(keys):  # one order for everyone, so no two holders deadlock
                await held.enter_async_context(self._locks.setdefault(key, asyncio.Lock()))
            yield
