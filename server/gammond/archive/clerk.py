"""A low-priority process for work on match files, which would hold up play on the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import structlog

from gammond.engine.errors import EngineFailure
from gammond.engine.worker import Call, Worker
from gammond.model.refusals import Reason, Refusal

T = TypeVar("T")

MOST_WAITING = 64
_PATIENCE_SECONDS = 120

log = structlog.get_logger()


class Clerk:
    """Takes errands one at a time, in order. The process starts with the first of them."""

    def __init__(self) -> None:
        self._worker = Worker(engine=False)
        self._turn = asyncio.Lock()
        self._errands: set[asyncio.Task[Any]] = set()
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._worker.pid

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """An errand that is one `call`."""
        return await self.take(lambda: self.call(function, *arguments))

    async def take(self, errand: Callable[[], Awaitable[T]]) -> T:
        """Run `errand` in its turn, or refuse if too many wait. Only an errand may `call`."""
        if self._closed:
            raise Refusal(Reason.SHUTTING_DOWN)
        if len(self._errands) >= MOST_WAITING:
            raise Refusal(Reason.BUSY)
        task = asyncio.create_task(self._in_turn(errand))
        self._errands.add(task)
        task.add_done_callback(self._forget)
        # A caller that goes away must not cut a call short, which would cost a new process.
        await asyncio.wait([task])
        if task.cancelled():
            raise Refusal(Reason.SHUTTING_DOWN)
        return task.result()

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a module-level function in the process, or in a new one if that has died."""
        for _attempt in range(2):
            try:
                result: T = await self._worker.call(
                    Call(function, arguments, {}), _PATIENCE_SECONDS
                )
            except EngineFailure:
                log.warning("match file worker replaced", pid=self.pid)
                await self._worker.stop()
            else:
                return result
        raise Refusal(Reason.SERVER_ERROR)

    async def close(self) -> None:
        self._closed = True
        for task in self._errands:
            task.cancel()
        await asyncio.gather(*self._errands, return_exceptions=True)
        await self._worker.stop()

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._errands.discard(task)
        if not task.cancelled():
            task.exception()  # or asyncio would log a refusal whose caller has gone

    async def _in_turn(self, errand: Callable[[], Awaitable[T]]) -> T:
        async with self._turn:
            return await errand()
