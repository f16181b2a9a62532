"""Real servers for tests: in the test's own event loop, or as a process that can be killed."""

import asyncio
import os
import re
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from gammond.app import running
from gammond.model.facts import AccountChanged
from gammond.runtime.settings import Settings
from gammond.store.accounts import update_account
from tests.support.json_client import JsonClient

GAMMOND = sys.executable, "-m", "gammond"
PASSWORD = "correct-horse"
QUICK = {
    "telnet_port": 0,
    "http_port": 0,
    "no_bots": True,
    "analyse_rated": False,
    "cheap_password_hashes": True,
    "trusted_networks": "127.0.0.0/8",
}


class Reachable:
    """A server's ports, with clients that are closed when the test ends."""

    def __init__(self, telnet_port, http_port, stack):
        self.telnet_port = telnet_port
        self.http_port = http_port
        self.url = f"http://127.0.0.1:{http_port}"
        self.stack = stack
        # No TLS is used, and loading the certificate store would take longer than most tests.
        self.http = httpx.AsyncClient(base_url=self.url, timeout=30, trust_env=False, verify=False)
        stack.push_async_callback(self.http.aclose)

    async def connect(self, **options):
        client = await JsonClient.connect(f"ws://127.0.0.1:{self.http_port}/ws", **options)
        self.stack.push_async_callback(client.close)
        return client

    async def register(self, name, **options):
        """A JSON client with a new account, whose password is `PASSWORD`."""
        client = await self.connect()
        await client.enter("register", name=name, password=PASSWORD, **options)
        return client

    async def login(self, name, **options):
        client = await self.connect()
        await client.enter("login", name=name, password=PASSWORD, **options)
        return client


class InProcess(Reachable):
    def __init__(self, server, stack):
        super().__init__(server.telnet_port, server.http_port, stack)
        self.app = server
        self.parts = server.parts

    def session_of(self, name):
        """The account's newest session, if it has one."""
        return next((s for s in reversed(list(self.parts.sessions)) if s.name == name), None)

    async def change_account(self, name, **fields):
        await update_account(self.parts.database, self.session_of(name).id, **fields)
        self.parts.bus.publish(AccountChanged(self.session_of(name).id, fields))

    async def stop(self):
        """Shut down as SIGTERM does, and then close the clients."""
        await self.parts.close()
        await self.stack.aclose()


@asynccontextmanager
async def started(**settings):
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(running(Settings(**QUICK | settings)))
        yield InProcess(server, stack)


class Process(Reachable):
    def __init__(self, process, directions, errors, stack):
        telnet_port = int(re.search(r"telnet \S+ (\d+)", directions)[1])
        super().__init__(telnet_port, int(re.search(r"http://\S+:(\d+)/", directions)[1]), stack)
        self.process = process
        self.directions = directions
        self._errors = errors

    @property
    def log(self):
        return _text_of(self._errors)

    async def kill(self):
        self.process.kill()
        await self.process.wait()

    async def terminate(self):
        """Returns the exit status."""
        self.process.terminate()
        return await self.process.wait()


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if "GAMMOND_" not in name}
    return inherited | {f"GAMMOND_{name.upper()}": str(value) for name, value in settings.items()}


async def run_command(*arguments, stdin=b"", **settings):
    """Run `gammond` to its end; returns the exit status, standard output and standard error."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(*GAMMOND, *map(str, arguments)),
        env=environment(**settings),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
    )
    try:
        output, errors = await process.communicate(stdin)
    finally:
        await _end(process)
    return process.returncode, output.decode(), errors.decode()


@asynccontextmanager
async def spawned(**settings):
    """`gammond serve` as a process of its own, once it is ready."""
    async with _serving(**settings) as (_, ready):
        yield await ready()


@asynccontextmanager
async def standing_by(**settings):
    """A standby process. Gives a task whose result is the server, once it has taken over."""
    async with _serving("--standby", **settings) as (process, ready):
        await process.stdout.readuntil(b"standing by")
        takeover = asyncio.create_task(ready())
        try:
            yield takeover
        finally:
            takeover.cancel()


@asynccontextmanager
async def _serving(*flags, **settings):
    """Gives the process, and a function that waits until it has said where to connect."""
    async with AsyncExitStack() as stack:
        errors = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)
        process = await asyncio.create_subprocess_exec(
            *(*GAMMOND, "serve", *flags),
            env=environment(**QUICK | settings),
            stdout=asyncio.subprocess.PIPE,
            stderr=errors,
        )
        stack.push_async_callback(_end, process)

        async def ready():
            try:
                directions = await process.stdout.readuntil(b"  Database ")
            except asyncio.IncompleteReadError:
                raise AssertionError(_text_of(errors)) from None
            return Process(process, directions.decode(), errors, stack)

        yield process, ready


def _text_of(file):
    return os.pread(file.fileno(), 10_000_000, 0).decode()


async def _end(process):
    if process.returncode is None:
        process.kill()
    await process.wait()
