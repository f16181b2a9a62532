"""A site under measurement: real processes, a broker and an empty database, all on loopback."""

import asyncio
import os
import re
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import asyncpg
import psutil

from benchmarks.load.target import Build, Target, scratch_database
from tests.support.nats import NatsServer

_FLAGS = (
    "--telnet-port=0",
    "--http-port=0",
    "--trusted-networks=127.0.0.0/8",
    "--log-level=warning",
    "--no-bots",
    "--no-analyse-rated",
)


class Site:
    def __init__(self, stack: AsyncExitStack, database_url: str, build: Build) -> None:
        self.roles: dict[str, list[Target]] = {}
        """A single server has the role "single"."""
        self.idle: dict[str, float] = {}
        """By role, the share of a core that the site uses with nothing to do."""
        self.broker: NatsServer | None = None
        self._stack = stack
        self._processes: list[asyncio.subprocess.Process] = []
        self._database_url = database_url
        self._build = build
        self._postgres: asyncpg.Connection | None = None

    @property
    def entrances(self) -> list[Target]:
        """Where players connect."""
        return self.roles.get("gateway") or self.roles["single"]

    def __str__(self) -> str:
        return "{0}+{0}".format(len(self.entrances)) if self.broker else "single"

    async def start(self, role: str) -> Target:
        return await self.ready(role, await self.launch(role))

    async def launch(self, role: str) -> asyncio.subprocess.Process:
        flags = [f"--nats-url={self.broker.url}", f"--role={role}"] if self.broker else []
        environment = {name: value for name, value in os.environ.items() if "GAMMOND_" not in name}
        process = await asyncio.create_subprocess_exec(
            *(self._build.python, "-m", "gammond", "serve", *_FLAGS, *flags),
            f"--database-url={self._database_url}",
            env=environment | {"PYTHONPATH": str(self._build.checkout / "server")},
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,  # so that Ctrl-C ends the site in order, from here
        )
        self._processes.append(process)
        return process

    async def ready(self, role: str, process: asyncio.subprocess.Process) -> Target:
        assert process.stdout is not None
        directions = (await process.stdout.readuntil(b"  Database ")).decode()
        http = re.findall(r"http://\S+:(\d+)/", directions)[0]
        telnet = re.findall(r"Telnet .* (\d+)", directions) or [0]
        target = Target(psutil.Process(process.pid), int(telnet[0]), int(http), self._database_url)
        self.roles.setdefault(role, []).append(target)
        return target

    async def cpu_seconds(self) -> Counter[str]:
        """So far, by role, with "broker" and "postgres"."""
        pids = {role: [each.process.pid for each in own] for role, own in self.roles.items()}
        pids["broker"] = [self.broker.process.pid] if self.broker else []
        pids["postgres"] = await self._postgres_pids()
        return Counter({role: sum(map(cpu_seconds_of, own)) for role, own in pids.items()})

    async def learn_idle(self, seconds: float) -> None:
        before, started = await self.cpu_seconds(), time.monotonic()
        await asyncio.sleep(seconds)
        used, elapsed = await self.cpu_seconds() - before, time.monotonic() - started
        self.idle = {role: amount / elapsed for role, amount in used.items()}

    async def end(self) -> None:
        """All at once, or the last would mourn the first."""
        for process in self._processes:
            with suppress(ProcessLookupError):
                process.kill()
        await asyncio.gather(*(process.wait() for process in self._processes))

    async def _postgres_pids(self) -> list[int]:
        """The backends of this database, and the processes that all databases share."""
        if self._postgres is None:
            self._postgres = await asyncpg.connect(self._database_url)
            self._stack.push_async_callback(self._postgres.close)
        rows = await self._postgres.fetch(
            "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            " AND backend_type <> 'autovacuum worker'"
            " AND (datname IS NULL OR datname = current_database())"
        )
        return [row["pid"] for row in rows]


@asynccontextmanager
async def site_of(postgres_url: str, size: int, build: Build) -> AsyncIterator[Site]:
    """A lobby with `size` gateways and as many hosts; for a `size` of 0, a single server."""
    async with AsyncExitStack() as stack:
        site = Site(stack, await stack.enter_async_context(scratch_database(postgres_url)), build)
        site.broker = stack.enter_context(NatsServer()) if size else None
        stack.push_async_callback(site.end)
        if size:
            await site.start("lobby")
            await asyncio.gather(*map(site.start, ["host", "gateway"] * size))
        else:
            await site.start("single")
        yield site


def cpu_seconds_of(pid: int) -> float:
    """From the scheduler, which counts nanoseconds where `psutil` counts hundredths."""
    nanoseconds = 0
    for thread in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with suppress(OSError):  # it has just ended
            nanoseconds += int(thread.read_text().split()[0])
    return nanoseconds / 1e9
