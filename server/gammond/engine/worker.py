"""An engine process, `python -m gammond.engine.worker`, and the handle that the pool has on it.

The two exchange length-prefixed pickles over pipes that nobody else holds. A worker cannot outlive
its parent: an idle one reads the end of its input, and a stuck one is ended by its own alarm.
"""

from __future__ import annotations

import asyncio
import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

from gammond.engine.errors import EngineError, EngineFailure

_LENGTH = struct.Struct("!I")
_NICENESS = 10
_START_SECONDS = 60
_NO_ENGINE = "--no-engine"


class Call(NamedTuple):
    task: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Worker:
    """Starts with its first call and runs one at a time. `stop` it if one fails or is cancelled."""

    def __init__(self, *, engine: bool = True) -> None:
        self._flags = () if engine else (_NO_ENGINE,)
        self._process: asyncio.subprocess.Process | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def call(self, call: Call, limit: float) -> Any:
        """Make the call, the engine (if any) being its first argument, within `limit` seconds."""
        try:
            process = self._process or await self._start()
            assert process.stdin is not None
            async with asyncio.timeout(limit):
                process.stdin.write(_frame((call, limit)))
                await process.stdin.drain()
                answer = await _read_answer(process)
        except TimeoutError:
            raise EngineFailure("The engine did not answer in time.") from None
        except (OSError, RuntimeError, asyncio.IncompleteReadError) as error:
            # uvloop raises RuntimeError for a write to a pipe that has closed.
            raise EngineFailure("The engine stopped unexpectedly.") from error
        if isinstance(answer, EngineError):
            raise answer
        return answer

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _start(self) -> asyncio.subprocess.Process:
        self._process = await asyncio.create_subprocess_exec(
            sys.executable,
            *("-P", "-m", __name__, *self._flags),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        async with asyncio.timeout(_START_SECONDS):
            await _read_answer(self._process)
        return self._process


def _frame(message: object) -> bytes:
    body = pickle.dumps(message)
    return _LENGTH.pack(len(body)) + body


async def _read_answer(process: asyncio.subprocess.Process) -> Any:
    assert process.stdout is not None
    (length,) = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
    return pickle.loads(await process.stdout.readexactly(length))


def _load_engine() -> object:
    from gammond.engine.sage import Sage  # here, so that the parent never loads bgsage

    return Sage()


def _serve(requests: BinaryIO, answers: BinaryIO) -> None:
    engine = () if _NO_ENGINE in sys.argv else (_load_engine(),)
    answer = None  # the first one says that the worker is ready
    while True:
        answers.write(_frame(answer))
        answers.flush()
        header = requests.read(_LENGTH.size)
        if not header:
            return
        call, limit = pickle.loads(requests.read(*_LENGTH.unpack(header)))
        signal.setitimer(signal.ITIMER_REAL, limit + 1)
        try:
            answer = call.task(*engine, *call.args, **call.kwargs)
        except EngineError as error:
            answer = error
        signal.setitimer(signal.ITIMER_REAL, 0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(_NICENESS)
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever the engine prints stays out of it
    _serve(sys.stdin.buffer, pipe)
