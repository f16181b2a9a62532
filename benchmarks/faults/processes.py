"""`gammond serve` as a process under a supervisor, and what it writes to its log."""

import asyncio
import json
import multiprocessing
import os
import re
import signal
import socket
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from gammond import cli
from tests.support.ports import free_port

READY, STANDING_BY = "gammond is ready.", "gammond is standing by."
_WAITS = "a task waits in "
_RESTART_SECONDS = 0.1
_FLAGS = (
    *("--trusted-networks", "127.0.0.1", "--log-level", "warning", "--log-format", "json"),
    *("--no-bots", "--no-analyse-rated", "--cheap-password-hashes"),
)
_OUTAGES = (
    "database lost",
    "analysis waits for the database",
    "broker lost",
    "broker trouble",
    "process given up",
    "no lobby is running; waiting for one",
)
_LAST_WORDS = re.compile(
    "gammond: (the other processes have given this|another gammond has taken over"
    "|cannot use the (database|broker) at)"
)

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["benchmarks.faults.preload", __name__])


class Process:
    """Forked from one that has done the imports, so it starts quickly. It keeps its ports."""

    def __init__(self, name: str, flags: Sequence[str]) -> None:
        self.name = name
        self.port, self.telnet_port = free_port(), free_port()
        self.state: str | None = None
        """`READY` or `STANDING_BY`, once it has said so."""
        self.log: list[str] = []
        self.exits: list[tuple[float, int | None]] = []
        """When each run ended, and with what status."""
        ports = "--http-port", str(self.port), "--telnet-port", str(self.telnet_port)
        self._flags = [*_FLAGS, *ports, *flags]
        self._ended = asyncio.Event()

    async def supervise(self) -> None:
        """Until cancelled, start it again whenever it ends."""
        while True:
            await self._run()
            await asyncio.sleep(_RESTART_SECONDS)

    def signal(self, number: int) -> None:
        if self._child.pid and self._child.is_alive():
            with suppress(ProcessLookupError):
                os.kill(self._child.pid, number)

    async def end(self, number: int) -> None:
        if self._child.is_alive():
            self.signal(number)
            await self.next_exit()

    async def next_exit(self) -> None:
        self._ended.clear()
        await self._ended.wait()

    def surprises(self) -> Iterator[str]:
        """What it has logged besides outages, and the reasons for which it may exit."""
        for line in self.log:
            is_outage = line.startswith("{") and json.loads(line)["event"] in _OUTAGES
            if not (is_outage or line.startswith(_WAITS) or _LAST_WORDS.match(line)):
                yield f"{self.name} logged {line}"

    async def _run(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._child = _forks.Process(target=_serve, args=(self._flags, theirs))
            self._child.start()
        lines, writer = await asyncio.open_connection(sock=ours, limit=2**20)
        try:
            async for read in lines:
                if (line := read.decode().rstrip()) in (READY, STANDING_BY):
                    self.state = line
                elif not line.startswith("  "):  # where to connect
                    self.log.append(line)
                    print(f"  {self.name}: {line}", file=sys.stderr)
        finally:
            self.state = None
            writer.close()
            self._child.kill()
            self._child.join()
            self.exits.append((time.monotonic(), self._child.exitcode))
            self._ended.set()


def _serve(flags: list[str], output: socket.socket) -> None:
    os.setsid()  # as under any supervisor, so that Ctrl-C reaches only the harness
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    signal.signal(signal.SIGUSR1, _show_tasks)
    sys.argv = ["gammond", "serve", *flags]
    cli.main()


def _show_tasks(*_: object) -> None:
    """Where each task waits."""
    for task in asyncio.all_tasks():
        places, waiting = [], cast(Any, task.get_coro())
        while frame := getattr(waiting, "cr_frame", None):
            places.append(f"{frame.f_code.co_qualname}:{frame.f_lineno}")
            waiting = waiting.cr_await
        os.write(2, f"{_WAITS}{' > '.join(places)}\n".encode())
