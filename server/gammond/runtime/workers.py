"""Low-priority processes for the computing that would hold up the event loop."""

import asyncio
import itertools
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psutil
import structlog

from gammond.runtime import worker_process
from gammond.runtime.worker_process import INTERRUPT, LENGTH, OUT_OF_TIME, Call, frame

__all__ = ["Call", "WorkerFailure", "Workers", "WorkersClosed", "processor_count"]

_START_SECONDS = 60
_EXIT_SECONDS = 5
_LOOKS_PER_PATIENCE = 8
_WANTS_TO_RUN = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)

log = structlog.get_logger()


class WorkerFailure(Exception):
    """A worker crashed or was stuck. The message is a predicate: "stopped unexpectedly"."""


class WorkersClosed(WorkerFailure):
    def __init__(self) -> None:
        super().__init__("has been stopped")


def processor_count() -> int:
    """The processors that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(order=True)
class _Request:
    priority: int
    arrival: int
    call: Call = field(compare=False)
    answer: asyncio.Future[Any] = field(compare=False)


class Workers:
    """Up to `size` processes, each started when it is first needed and replaced when it fails.

    A call is stuck once it has computed for `patience` seconds, or has been blocked for as long.
    Time spent waiting for a processor does not count, since a new process would wait as well.

    What `setup` returns in a process is the first argument of every call there. An `expected`
    exception is raised to the caller; any other ends the process. With `interruptible`, a call is
    cut short when its caller is cancelled, which only suits tasks that keep no state.
    """

    def __init__(
        self,
        name: str,
        size: int,
        *,
        patience: float,
        attempts: int,
        setup: Callable[[], object] | None = None,
        expected: tuple[type[Exception], ...] = (),
        interruptible: bool = False,
    ) -> None:
        self._name = name
        self._patience = patience
        self._attempts = attempts
        self._workers = [_Worker((setup, expected), interruptible) for _ in range(size)]
        self._idle = list(self._workers)
        self._queue: asyncio.PriorityQueue[_Request] = asyncio.PriorityQueue()
        self._arrivals = itertools.count()
        self._running: set[asyncio.Task[None]] = set()
        self.closed = False

    @property
    def pids(self) -> list[int]:
        return [worker.pid for worker in self._workers if worker.pid]

    async def run(self, call: Call, priority: int = 0) -> Any:
        """Call a module-level function, lowest `priority` first. Raises `WorkerFailure`."""
        if self.closed:
            raise WorkersClosed
        answer = asyncio.get_running_loop().create_future()
        self._queue.put_nowait(_Request(priority, next(self._arrivals), call, answer))
        if self._idle:
            runner = asyncio.create_task(self._work_through_queue(self._idle.pop()))
            self._running.add(runner)
            runner.add_done_callback(self._running.discard)
        return await answer

    async def close(self) -> None:
        """End the processes. Calls that have no answer yet raise `WorkersClosed`."""
        self.closed = True
        for runner in self._running:
            runner.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        while not self._queue.empty():
            _fail(self._queue.get_nowait().answer, WorkersClosed())
        for worker in self._workers:
            await worker.stop()

    async def _work_through_queue(self, worker: "_Worker") -> None:
        while not self._queue.empty():
            request = self._queue.get_nowait()
            try:
                await self._answer(worker, request)
            except Exception as error:
                _fail(request.answer, error)
            except asyncio.CancelledError:
                _fail(request.answer, WorkersClosed())
                raise
        self._idle.append(worker)

    async def _answer(self, worker: "_Worker", request: _Request) -> None:
        for attempt in itertools.count(1):
            if request.answer.done():
                return
            try:
                # The processor may just be a slow one, so each attempt gets longer.
                await worker.answer(request, self._patience * attempt**2)
            except WorkerFailure as failure:
                log.warning("worker replaced", pool=self._name, cause=str(failure))
                await worker.stop()
                if attempt == self._attempts:
                    raise


class _Worker:
    """The handle on one process, which takes one call at a time. `stop` it after a failure."""

    def __init__(self, first_message: object, interruptible: bool) -> None:
        self._first_message = first_message
        self._interruptible = interruptible
        self._process: asyncio.subprocess.Process | None = None
        self._answering: asyncio.Future[Any] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def answer(self, request: _Request, patience: float) -> None:
        if self._process is None:
            await self._start()
        if request.answer.done():
            return
        if self._interruptible:
            request.answer.add_done_callback(self._interrupt)
        self._answering = request.answer
        try:
            result, error = await self._exchange((request.call, patience), patience)
        finally:
            self._answering = None
        if error is not None:
            _fail(request.answer, error)
        elif not request.answer.done():
            request.answer.set_result(result)

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()  # `wait` would not return while an answer lies unread

    async def _start(self) -> None:
        try:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", worker_process.__name__),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=os.environ
                | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
            )
        except OSError as error:
            raise WorkerFailure(f"could not be started ({error.strerror})") from error
        await self._exchange(self._first_message, _START_SECONDS)

    async def _exchange(self, message: object, patience: float) -> Any:
        process = self._process
        assert process is not None
        assert process.stdin is not None
        assert process.stdout is not None
        framed = frame(message)
        try:
            async with asyncio.timeout(None) as deadline:
                watch = asyncio.create_task(_expire_when_blocked(deadline, process.pid, patience))
                try:
                    process.stdin.write(framed)
                    await process.stdin.drain()
                    (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                    body = await process.stdout.readexactly(length)
                finally:
                    watch.cancel()
        except TimeoutError:
            raise WorkerFailure("did not answer in time") from None
        except (OSError, RuntimeError, asyncio.IncompleteReadError) as error:
            # uvloop raises RuntimeError for a write to a pipe that has closed.
            with suppress(TimeoutError):  # to kill a dying process can lose its exit status
                await asyncio.wait_for(process.wait(), _EXIT_SECONDS)
            await self.stop()
            if process.returncode == -OUT_OF_TIME:
                raise WorkerFailure("did not answer in time") from None
            raise WorkerFailure("stopped unexpectedly") from error
        return pickle.loads(body)

    def _interrupt(self, answer: asyncio.Future[Any]) -> None:
        if answer is self._answering and self._process:
            with suppress(ProcessLookupError):
                self._process.send_signal(INTERRUPT)


async def _expire_when_blocked(deadline: asyncio.Timeout, pid: int, patience: float) -> None:
    """A starved process wants to run. A blocked one does not, and uses no processor time."""
    blocked_looks, used = 0, None
    with suppress(psutil.NoSuchProcess):  # its pipe will tell
        while blocked_looks < _LOOKS_PER_PATIENCE:
            await asyncio.sleep(patience / _LOOKS_PER_PATIENCE)
            process = psutil.Process(pid)
            before, used = used, process.cpu_times()
            blocked_looks += used == before and process.status() not in _WANTS_TO_RUN
        deadline.reschedule(0)


def _fail(answer: asyncio.Future[Any], error: Exception) -> None:
    if not answer.done():
        answer.set_exception(error)
