"""Players on the telnet port. A broken connection saves their match, and they resume it."""

import asyncio
import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from benchmarks.faults.visitor import THINKING_SECONDS
from benchmarks.load.players import PASSWORD, ClipPlayer, Tally
from tests.support.json_client import JsonClient

FIBS_PREFIX = "f_"
_PATIENCE_SECONDS = 0.6


class _Client(ClipPlayer):
    def __init__(self, name: str, played: Callable[[float], None]) -> None:
        super().__init__(name, Tally())
        self.think_seconds = THINKING_SECONDS / 2
        self.last_heard = b""
        self._played = played

    def send(self, command: str) -> None:
        if not self.transport.is_closing():
            super().send(command)

    def invite(self) -> None:
        self.send(f"invite {self.invites}")  # a length would make a saved match void

    def look_around(self) -> None:
        """As on FIBS, a match is resumed without a board."""
        self.send("roll")
        self.send("board")
        if self.invites:
            self.invite()

    def confirmed(self) -> None:
        if self._sent_at:
            self._played(time.monotonic() - (time.perf_counter() - self._sent_at))
        super().confirmed()

    def data_received(self, data: bytes) -> None:
        if b"** " in data:  # a refusal confirms nothing
            self._sent_at = 0
        self.last_heard = (self.last_heard + data)[-300:]
        if b"no saved match with" in data:
            self.send(f"invite {self.invites} 1")
        super().data_received(data)


class FibsPlayer:
    """It leaves no testimony: the audit looks only at what is stored of its matches."""

    def __init__(self, name: str, ports: Sequence[int], invitee: str | None) -> None:
        self.name = name
        self.played: list[tuple[float, float]] = []
        self._ports, self._invitee = ports, invitee
        self._client = _Client(name, self._note)

    def __str__(self) -> str:
        return f"{self.name} last heard {self._client.last_heard!r}"

    async def register(self, http_port: int) -> None:
        client = await JsonClient.connect(f"ws://127.0.0.1:{http_port}/ws")
        await client.enter("register", name=self.name, password=PASSWORD)
        await client.ask("preferences", set={"boardstyle": 3})
        await client.ask("logout")
        await client.closed()

    async def run(self) -> None:
        for port in itertools.cycle(self._ports):
            with suppress(OSError):
                await self._visit(port)
            await asyncio.sleep(THINKING_SECONDS)

    async def _visit(self, port: int) -> None:
        client = self._client = _Client(self.name, self._note)
        client.invites = self._invitee
        await asyncio.get_running_loop().create_connection(lambda: client, "127.0.0.1", port)
        try:
            while not client.gone.is_set():
                actions = len(self.played)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        await client.gone.wait()
                if not client.logged_in.is_set():
                    if b"** " in client.last_heard:  # it was refused
                        return
                elif actions == len(self.played):
                    client.look_around()
        finally:
            client.transport.abort()

    def _note(self, sent_at: float) -> None:
        self.played.append((sent_at, time.monotonic()))
