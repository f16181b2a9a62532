"""What runs in a worker process: `python -m gammond.runtime.worker_process`.

It exchanges length-prefixed pickles with its parent, over pipes that nobody else holds. It does not
outlive the parent: idle, it reads the end of its input; blocked, it notices that it is an orphan;
spinning, it runs out of processor time.
"""

import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

from gammond.runtime.collector import collect_seldom

LENGTH = struct.Struct("!I")
INTERRUPT = signal.SIGUSR1
"""Asks a worker to give up its present call."""
OUT_OF_TIME = signal.SIGPROF
"""What the kernel ends a worker with, once a call has used up its processor time."""
_NICENESS = 10


class Call(NamedTuple):
    task: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class _Interrupted(BaseException):
    """Not an `Exception`, so that no task catches it."""


def frame(message: object) -> bytes:
    body = pickle.dumps(message)
    return LENGTH.pack(len(body)) + body


class _Process:
    def __init__(self, requests: BinaryIO, answers: BinaryIO) -> None:
        self._requests = requests
        self._answers = answers
        self._parent = os.getppid()
        self._in_task = False
        signal.signal(INTERRUPT, self._interrupt)
        signal.signal(signal.SIGALRM, self._exit_if_orphaned)

    def serve(self) -> None:
        setup, expected = self._receive()
        prepared = (setup(),) if setup else ()
        self._send(None)
        while True:
            call, seconds = self._receive()
            _set_timers(seconds)
            try:
                self._in_task = True
                try:
                    answer = call.task(*prepared, *call.args, **call.kwargs), None
                finally:
                    self._in_task = False
            except expected as error:
                answer = None, error
            except _Interrupted:
                answer = None, None
            _set_timers(0)
            self._send(answer)
            del call, answer  # either can be megabytes

    def _receive(self) -> Any:
        if not (header := self._requests.read(LENGTH.size)):
            sys.exit()
        return pickle.loads(self._requests.read(*LENGTH.unpack(header)))

    def _send(self, message: object) -> None:
        self._answers.write(frame(message))
        self._answers.flush()

    def _interrupt(self, *_: object) -> None:
        if self._in_task:
            self._in_task = False
            raise _Interrupted

    def _exit_if_orphaned(self, *_: object) -> None:
        if os.getppid() != self._parent:
            os._exit(1)


def _set_timers(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(_NICENESS)
    collect_seldom()
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a task prints stays out of it
    _Process(sys.stdin.buffer, pipe).serve()
