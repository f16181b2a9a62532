"""A worker process for match files, behind a queue of bounded length."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from gammond.model.refusals import Reason, Refusal
from gammond.runtime.workers import Call, WorkerFailure, Workers, WorkersClosed

T = TypeVar("T")

MOST_WAITING = 64


class FileWorker:
    """Callers take turns, so that only one of them has a match in memory."""

    def __init__(self, name: str) -> None:
        self._workers = Workers(name, 1, patience=60, attempts=2, interruptible=True)
        self._turn = asyncio.Lock()
        self.waiting = 0
        """Callers in the queue, and the one whose turn it is."""

    @property
    def pids(self) -> list[int]:
        return self._workers.pids

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """A turn that is one `call`."""
        async with self.turn():
            return await self.call(function, *arguments)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for those who came earlier, or refuse if they are too many."""
        if self.waiting >= MOST_WAITING:
            raise Refusal(Reason.BUSY)
        self.waiting += 1
        try:
            async with self._turn:
                if self._workers.closed:
                    raise Refusal(Reason.SHUTTING_DOWN)
                yield
        finally:
            self.waiting -= 1

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """During a turn, call a module-level function in the process."""
        try:
            result: T = await self._workers.run(Call(function, arguments, {}))
        except WorkersClosed:
            raise Refusal(Reason.SHUTTING_DOWN) from None
        except WorkerFailure as failure:
            raise Refusal(Reason.SERVER_ERROR) from failure
        return result

    async def close(self) -> None:
        await self._workers.close()
