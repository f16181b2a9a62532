"""The server under load: a real process on an empty Postgres database."""

import asyncio
import itertools
import os
import re
import string
import sys
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import asyncpg
import httpx
import psutil
from sqlalchemy import insert

from benchmarks.load.players import PASSWORD
from gammond.accounts.passwords import Passwords
from gammond.model.accounts import Kind
from gammond.store.database import Database
from gammond.store.tables.accounts import users

_CORES = sorted(os.sched_getaffinity(0))


def leave_a_core() -> None:
    """Keep this process, and the players and Postgres that it starts, off the server's core."""
    os.sched_setaffinity(0, _CORES[:-1] or _CORES)


def stolen_seconds() -> float:
    """How long the host of this virtual machine has kept the server's core waiting."""
    return float(psutil.cpu_times(percpu=True)[_CORES[-1]].steal)


class Build(NamedTuple):
    """Which code to run, and on which interpreter."""

    checkout: Path = Path(__file__).parents[2]
    python: str = sys.executable


_THIS_BUILD = Build()


@dataclass
class Target:
    process: psutil.Process
    telnet_port: int
    http_port: int = 0
    database_url: str = ""
    _names: "itertools.product[tuple[str, ...]]" = field(
        default_factory=lambda: itertools.product(string.ascii_lowercase, repeat=4)
    )

    def take_a_core(self) -> None:
        """Give the event loop the core that `leave_a_core` kept, and other threads the rest."""
        if len(_CORES) > 1:
            for thread in self.process.threads():
                os.sched_setaffinity(
                    thread.id, _CORES[-1:] if thread.id == self.process.pid else _CORES[:-1]
                )

    def cpu_seconds(self) -> float:
        return _cpu_seconds(self.process)

    def memory_kb(self) -> float:
        return float(self.process.memory_info().rss / 1024)

    async def postgres_cpu_seconds(self) -> float:
        """Of the backends of this database and the server's own processes; 0 if it is remote."""
        connection = await asyncpg.connect(self.database_url)
        rows = await connection.fetch(
            "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            " AND (datname IS NULL OR datname = current_database())"
        )
        await connection.close()
        total = 0.0
        for row in rows:
            with suppress(psutil.Error):
                process = psutil.Process(row["pid"])
                total += _cpu_seconds(process) if process.name() == "postgres" else 0
        return total

    async def metric(self, name: str) -> float:
        async with httpx.AsyncClient(trust_env=False) as client:
            response = await client.get(f"http://127.0.0.1:{self.http_port}/metrics")
        values = re.findall(rf"^{name}(?:{{.*}})? (\S+)$", response.text, re.MULTILINE)
        if not values:
            raise LookupError(f"the server has no metric {name}")
        return sum(map(float, values))

    def new_names(self, count: int) -> list[str]:
        return ["player_" + "".join(letters) for letters in itertools.islice(self._names, count)]

    async def accounts(self, count: int, *, real_hashes: bool = False) -> list[str]:
        """New accounts, put straight into the database; their names."""
        names, passwords = self.new_names(count), Passwords(cheap=not real_hashes)
        shared = {
            "kind": Kind.REGISTERED,
            "password_hash": await passwords.hash(PASSWORD),
            "preferences": {"ready": True},
        }
        passwords.close()
        database = Database(self.database_url)
        async with database.transaction() as connection:
            rows = [{"name": name, "name_key": name, **shared} for name in names]
            await connection.execute(insert(users), rows)
        await database.close()
        return names


@asynccontextmanager
async def scratch_database(postgres_url: str) -> AsyncIterator[str]:
    name = f"gammond_load_{uuid.uuid4().hex}"
    admin = await asyncpg.connect(postgres_url)
    await admin.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{postgres_url.rpartition('/')[0]}/{name}"
    finally:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await admin.close()


@asynccontextmanager
async def server_on(
    database_url: str, *flags: str, build: Build = _THIS_BUILD
) -> AsyncIterator[Target]:
    arguments = [
        "--telnet-port=0",
        "--http-port=0",
        "--trusted-networks=127.0.0.0/8",
        "--log-level=warning",
        *flags,
    ]
    async with _process("gammond", "serve", *arguments, url=database_url, build=build) as (
        process,
        output,
    ):
        directions = (await output.readuntil(b"  Database ")).decode()
        [(http, telnet)] = re.findall(r"http://\S+:(\d+)/\s+Telnet .* (\d+)", directions)
        yield Target(process, int(telnet), int(http), database_url)


@asynccontextmanager
async def server(
    postgres_url: str, *flags: str, build: Build = _THIS_BUILD
) -> AsyncIterator[Target]:
    async with scratch_database(postgres_url) as url, server_on(url, *flags, build=build) as target:
        yield target


@asynccontextmanager
async def relay() -> AsyncIterator[Target]:
    async with _process("benchmarks.load.relay") as (process, output):
        yield Target(process, int(await output.readline()))


@asynccontextmanager
async def _process(
    module: str, *arguments: str, url: str = "", build: Build = _THIS_BUILD
) -> AsyncIterator[tuple[psutil.Process, asyncio.StreamReader]]:
    environment = {name: value for name, value in os.environ.items() if "GAMMOND_" not in name}
    environment |= {
        "GAMMOND_DATABASE_URL": url,
        "GAMMOND_ANALYSE_RATED": "false",  # not a flag, which an older build would refuse
        "PYTHONPATH": str(build.checkout / "server"),
    }
    process = await asyncio.create_subprocess_exec(
        build.python, "-m", module, *arguments, env=environment, stdout=asyncio.subprocess.PIPE
    )
    assert process.stdout is not None
    os.sched_setaffinity(process.pid, _CORES)
    try:
        yield psutil.Process(process.pid), process.stdout
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system)
