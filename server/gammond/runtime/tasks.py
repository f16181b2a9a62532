"""Work that goes on in the background, owned by one place so that none is lost or left behind."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import structlog

from gammond.runtime.errors import Outage
from gammond.runtime.metrics import FAILURES

log = structlog.get_logger()

T = TypeVar("T")
_RESTART_SECONDS = 0.2
_CANCEL_AGAIN_SECONDS = 2
_SLICE_SECONDS = 0.0004  # a move needs several turns of the loop, and may meet a slice in each


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """For work that ends. What goes on for ever needs `repeat` or `supervise`."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def repeat(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        """Do `chore` now and then after every pause of `seconds`, whatever went wrong before."""

        async def for_ever() -> None:
            while True:
                try:
                    await chore()
                except Exception as error:
                    _report(error)
                await asyncio.sleep(seconds)

        self.spawn(for_ever())

    def supervise(self, loop: Callable[[], Awaitable[None]]) -> None:
        """Keep `loop` running: it is started again whenever it fails."""
        self.repeat(_RESTART_SECONDS, loop)

    async def cancel(self) -> None:
        """Again and again, since a library can swallow a cancellation that meets its answer."""
        running = set(self._running)
        while running:
            for task in running:
                task.cancel()
            _, running = await asyncio.wait(running, timeout=_CANCEL_AGAIN_SECONDS)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)


async def in_slices(items: Iterable[T]) -> AsyncIterator[T]:
    """`items`, with a turn for the rest of the server after each short slice of time."""
    deadline = time.perf_counter() + _SLICE_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > deadline:
            await asyncio.sleep(0)
            deadline = time.perf_counter() + _SLICE_SECONDS


@asynccontextmanager
async def at_most(seconds: float | None, *ignored: type[Exception]) -> AsyncIterator[None]:
    """Give the block up quietly after `seconds`, or at one of these errors."""
    with suppress(TimeoutError, *ignored):
        async with asyncio.timeout(seconds):
            yield


async def through_outage(work: Callable[[], Awaitable[T]]) -> T:
    """For what may be done twice: it is tried until no outage stops it."""
    while True:
        with suppress(Outage):
            return await work()
        await asyncio.sleep(_RESTART_SECONDS)


def _report(error: BaseException) -> None:
    if isinstance(error, Outage):
        log.debug("background work skipped", cause=str(error))
    else:
        FAILURES.inc()
        log.error("background work failed", exc_info=error)
