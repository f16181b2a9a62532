"""A site of several processes with its broker and its Postgres, and the faults that strike them."""

import asyncio
import os
import random
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.faults.processes import READY, STANDING_BY, Process
from gammond.app.server import cancel
from gammond.runtime.tasks import at_most
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable
from gammond.store.layout import read_layout
from tests.support.nats import NatsServer
from tests.support.postgres import PostgresCluster
from tests.support.relay import Relay

LOCK_TIMEOUT_SECONDS = 2
LONGEST_CUT_SECONDS = 2 * LOCK_TIMEOUT_SECONDS + 5
_SHORT_CUT_SECONDS = 0.1, 2 * LOCK_TIMEOUT_SECONDS + 1
_FREEZES = {"short freeze": (0.1, 1.5), "long freeze": (2.1, 3.5)}
_POLL_SECONDS = 0.05


class Fault(NamedTuple):
    how: Literal["kill", "short freeze", "long freeze", "SIGTERM", "short cut", "long cut"]
    target: Literal["gateway", "host", "lobby", "broker", "Postgres"]
    cut_from: Literal["broker", "Postgres"] | None = None

    def __str__(self) -> str:
        return f"{self.target}: {self.how}" + (f" from {self.cut_from}" if self.cut_from else "")


class Site:
    def __init__(
        self,
        postgres: PostgresCluster,
        url: str,
        broker: NatsServer,
        hosts: int,
        *,
        relayed: bool = False,
    ) -> None:
        """If `relayed`, each process has its own ways to Postgres and the broker, to be cut."""
        self.database = Database(url, pool_size=1)
        self._postgres, self._broker = postgres, broker
        self._relays: dict[tuple[str, str], Relay] = {}

        def process(name: str, role: str) -> Process:
            urls = {"Postgres": url, "broker": broker.url}
            for server in urls if relayed else ():
                relay = self._relays[name, server] = Relay(urls[server])
                urls[server] = relay.url
            flags = [
                "--role",
                role,
                "--database-url",
                urls["Postgres"],
                "--nats-url",
                urls["broker"],
            ]
            return Process(name, [*flags, "--lock-timeout-seconds", str(LOCK_TIMEOUT_SECONDS)])

        self.lobbies, self.hosts, self.gateways = (
            [process(f"{role} {n + 1}", role) for n in range(count)]
            for role, count in (("lobby", 2), ("host", hosts), ("gateway", 2))
        )
        self.processes = [*self.lobbies, *self.hosts, *self.gateways]
        self._struck: set[object] = set()

    @property
    def lobby(self) -> Process:
        """The one that is not standing by."""
        return min(self.lobbies, key=lambda each: each.state != READY)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Gives a function that kills every process for good."""
        supervisors: list[asyncio.Task[None]] = []

        async def stop() -> None:
            await asyncio.gather(*map(cancel, supervisors))

        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.database.close)
            for relay in self._relays.values():
                await stack.enter_async_context(relay.running())
            stack.push_async_callback(stop)
            supervisors += (asyncio.create_task(each.supervise()) for each in self.processes)
            yield stop

    async def become_whole(self, seconds: float) -> list[str]:
        """Wait until every process is back, and each host has its share."""
        try:
            async with asyncio.timeout(seconds):
                while not await self._is_whole():  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_SECONDS)
        except TimeoutError:
            return [f"the site is not whole: { {p.name: p.state for p in self.processes} }"]
        return []

    async def strike(self, fault: Fault, chance: random.Random) -> None:
        """Returns when the victim has ended or is mended. It has one fault at a time."""
        while not (spared := [v for v in self._victims(fault) if v not in self._struck]):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        self._struck.add(victim := chance.choice(spared))
        if fault.how in _FREEZES:
            with _frozen(self._signaller(victim)):
                await asyncio.sleep(chance.uniform(*_FREEZES[fault.how]))
        elif isinstance(victim, Process) and fault.cut_from:
            is_long = fault.how == "long cut"
            seconds = LONGEST_CUT_SECONDS if is_long else chance.uniform(*_SHORT_CUT_SECONDS)
            with self._relays[victim.name, fault.cut_from].cut():
                async with at_most(seconds):
                    await victim.next_exit()
        elif isinstance(victim, Process):
            await victim.end(signal.SIGKILL if fault.how == "kill" else signal.SIGTERM)
        elif isinstance(victim, NatsServer):
            victim.kill()
            await asyncio.sleep(chance.uniform(0, 0.5))
            await asyncio.to_thread(victim.start)
        else:
            await asyncio.to_thread(self._postgres.restart, "immediate")
        self._struck.remove(victim)

    def _victims(self, fault: Fault) -> Sequence[object]:
        victims: dict[str, Sequence[object]] = {
            "gateway": self.gateways,
            "host": self.hosts,
            "lobby": [self.lobby],
            "broker": [self._broker],
            "Postgres": [self._postgres],
        }
        return victims[fault.target]

    def _signaller(self, victim: object) -> Callable[[int], None]:
        if isinstance(victim, Process):
            return victim.signal
        return self._broker.process.send_signal if victim is self._broker else self._signal_postgres

    def _signal_postgres(self, number: int) -> None:
        os.kill(parent := self._postgres.pid, number)
        for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(child), number)

    async def _is_whole(self) -> bool:
        states = [each.state for each in self.processes]
        if (states.count(READY), states.count(STANDING_BY)) != (len(states) - 1, 1):
            return False
        try:
            layout = await read_layout(self.database)
        except DatabaseUnavailable:
            return False
        members = [each for each in layout.members if not layout.surplus_of(each.id)]
        return len(members) == len(layout.members) == len(self.processes) - 1


@contextmanager
def _frozen(send: Callable[[int], None]) -> Iterator[None]:
    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)
