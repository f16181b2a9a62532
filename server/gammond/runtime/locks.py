"""Locks by key, which exist only while someone wants them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext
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


class SiteLocks:
    """For a count and what it allows, which no request at any gateway may come between."""

    def __init__(self) -> None:
        self.among_gateways: Callable[[Hashable], AbstractAsyncContextManager[object]] = nullcontext
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def hold(self, what: str, key: Hashable = "") -> AbstractAsyncContextManager[None]:
        """The key None is exempt, as it is from a limit."""
        return nullcontext() if key is None else self._hold((what, key))

    @asynccontextmanager
    async def _hold(self, name: Hashable) -> AsyncIterator[None]:
        async with self._locks.setdefault(name, asyncio.Lock()), self.among_gateways(name):
            yield
