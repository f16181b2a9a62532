"""The engine's worker processes, shared by bots, hints and analysis."""

from __future__ import annotations

import asyncio
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

import structlog

from gammond.engine.errors import EngineFailure
from gammond.engine.worker import Call, Worker

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

P = ParamSpec("P")
T = TypeVar("T")

_ATTEMPTS = 3

log = structlog.get_logger()


def processor_count() -> int:
    """The processors that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Priority(IntEnum):
    BOT = 0
    HINT = 1
    ANALYSIS = 2


@dataclass(order=True)
class _Request:
    priority: Priority
    arrival: int
    call: Call = field(compare=False)
    answer: asyncio.Future[Any] = field(compare=False)


class EnginePool:
    """Up to `size` workers, each started when it is first needed.

    Analysis leaves `reserved` of them to bots, but always gets one. A call that takes more than
    `patience` seconds counts as hung.
    """

    def __init__(self, size: int, *, reserved: int = 0, patience: float = 8.0) -> None:
        self.analysis_lanes = max(1, size - reserved)
        self._patience = patience
        self._workers = [Worker() for _ in range(size)]
        self._idle = list(self._workers)
        self._queue: asyncio.PriorityQueue[_Request] = asyncio.PriorityQueue()
        self._arrivals = itertools.count()
        self._running: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def pids(self) -> list[int]:
        return [worker.pid for worker in self._workers if worker.pid]

    async def run(
        self,
        priority: Priority,
        task: Callable[Concatenate[Sage, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Call a module-level function in a worker, with the engine as its first argument.

        If the worker crashes or hangs, the call is made again in a new one. Raises `EngineError`.
        """
        if not self._workers:
            raise EngineFailure("The engine has been stopped.")
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        call = Call(task, args, kwargs)
        self._queue.put_nowait(_Request(priority, next(self._arrivals), call, answer))
        if self._idle:
            runner = asyncio.create_task(self._work_through_queue(self._idle.pop()))
            self._running.add(runner)
            runner.add_done_callback(self._running.discard)
        return await answer

    async def close(self) -> None:
        """End the workers, and cancel the calls that wait for them."""
        workers, self._workers = self._workers, []
        for runner in self._running:
            runner.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        while not self._queue.empty():
            self._queue.get_nowait().answer.cancel()
        for worker in workers:
            await worker.stop()

    async def _work_through_queue(self, worker: Worker) -> None:
        while not self._queue.empty():
            request = self._queue.get_nowait()
            if request.answer.cancelled():
                continue
            try:
                result = await self._call(worker, request)
            except Exception as error:
                if not request.answer.done():
                    request.answer.set_exception(error)
            else:
                if not request.answer.done():
                    request.answer.set_result(result)
            finally:
                request.answer.cancel()  # does nothing once it has an outcome
        self._idle.append(worker)

    async def _call(self, worker: Worker, request: _Request, attempt: int = 1) -> Any:
        try:
            # A busy machine starves low-priority work, so each attempt gets longer.
            return await worker.call(request.call, self._patience * attempt**2)
        except EngineFailure as failure:
            log.warning("engine worker replaced", pid=worker.pid, cause=str(failure))
            await worker.stop()
            if attempt == _ATTEMPTS:
                raise
        return await self._call(worker, request, attempt + 1)
