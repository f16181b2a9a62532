"""Real servers for tests: in the test's own event loop, or as a process that can be killed."""

import asyncio
import itertools
import math
import os
import re
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from gammond.app import running
from gammond.model.facts import AccountChanged
from gammond.model.layout import SHARDS
from gammond.runtime.settings import Settings
from gammond.store.accounts import update_account
from tests.support.json_client import PATIENCE_SECONDS, JsonClient
from tests.support.raw import eventually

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


class _Balancer(httpx.AsyncHTTPTransport):
    """Sends each request for one port to the next of several, as a proxy before gateways does."""

    def __init__(self, ports, delivered):
        # No TLS is used, and loading the certificate store would take longer than most tests.
        super().__init__(verify=False, trust_env=False)
        self._public, self._ports = ports[0], itertools.cycle(ports)
        self._delivered = delivered

    async def handle_async_request(self, request):
        await self._delivered()
        if request.url.port == self._public:
            url = request.url.copy_with(port=next(self._ports))
            kept = {name: getattr(request, name) for name in ("headers", "stream", "extensions")}
            request = httpx.Request(request.method, url, **kept)
        return await super().handle_async_request(request)


class Reachable:
    """A server's ports, with clients that are closed when the test ends."""

    def __init__(self, http_port, stack, other_ports=()):
        self.http_port = http_port
        self.url = f"http://127.0.0.1:{http_port}"
        self.stack = stack
        balancer = _Balancer([http_port, *other_ports], self.delivered)
        self.http = httpx.AsyncClient(base_url=self.url, timeout=30, transport=balancer)
        stack.push_async_callback(self.http.aclose)

    @property
    def telnet_port(self):
        return self.next_ports()[0]

    async def delivered(self):
        """Clients wait for it before they send, so that none overtakes what another has caused."""

    async def connect(self, **options):
        await self.delivered()
        client = await JsonClient.connect(f"ws://127.0.0.1:{self.next_ports()[1]}/ws", **options)
        client.before_sending = self.delivered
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


class Parts:
    """The parts of a site by name, whichever role has them. Of several, the first one's."""

    def __init__(self, processes):
        self._processes = processes

    def every(self, name):
        roles = (
            role
            for each in self._processes
            for role in (each.core, each.gateway, each.lobby, each.host)
        )
        return [getattr(role, name) for role in roles if hasattr(role, name)]

    def __getattr__(self, name):
        if found := self.every(name):
            return found[0]
        raise AttributeError(name)

    @property
    def matches(self):
        """A gateway's way to them, which reaches every host."""
        return self.services.matches if self.every("services") else self.every("matches")[0]

    @property
    def connections(self):
        return sum(limits.connections for limits in self.every("limits"))

    @property
    def chores(self):
        """How many tasks run in the background."""
        return sum(map(len, self.every("tasks")))

    @property
    def notifying(self):
        """Of the process that sends mail and pushes."""
        return next(each.core for each in self._processes if each.lobby).notifying

    async def deliveries(self):
        return await self.notifying.notifications.deliveries()

    def all_tables(self):
        return [table for tables in self.every("tables") for table in tables]

    async def in_each(self, name, method, *arguments):
        for part in self.every(name):
            await getattr(part, method)(*arguments)

    def add_to_stopwatches(self, seconds):
        for stopwatch in self.every("stopwatch"):
            stopwatch._counted += seconds

    def table(self, match_id):
        return next(filter(None, (tables.get(match_id) for tables in self.every("tables"))), None)

    async def close(self):
        for process in self._processes:
            await process.close()


class InProcess(Reachable):
    """A single server, or a site's processes. Each new connection goes to the next gateway."""

    def __init__(self, processes, stack):
        self.processes = sorted(processes, key=lambda each: (not each.leads, not each.gateway))
        self.app, self.parts = self.processes[0], Parts(self.processes)
        self._gateways = itertools.cycle([each for each in self.processes if each.gateway])
        others = [each.ports.http for each in self.processes[1:] if each.gateway]
        super().__init__(self.app.ports.http, stack, others)

    def next_ports(self):
        ports = next(self._gateways).ports
        return ports.telnet, ports.http

    async def delivered(self):
        """Return once the broker has passed on all that the processes have sent each other."""
        couriers = [each.core.bus.courier for each in self.processes]
        nodes = [courier._node for courier in couriers if courier]
        async with asyncio.timeout(PATIENCE_SECONDS):
            while any(_is_under_way(*pair) for pair in itertools.permutations(nodes, 2)):  # noqa: ASYNC110
                await asyncio.sleep(0.001)

    def sessions(self):
        return [session for sessions in self.parts.every("sessions") for session in sessions]

    def session_of(self, name):
        """The account's newest session, if it has one."""
        return next((each for each in reversed(self.sessions()) if each.name == name), None)

    async def change_account(self, name, **fields):
        await update_account(self.parts.database, self.session_of(name).id, **fields)
        self.parts.bus.publish(AccountChanged(self.session_of(name).id, fields))
        await self.parts.bus.settle()

    async def stop(self):
        """Shut down as SIGTERM does, and then close the clients."""
        await self.parts.close()
        await self.stack.aclose()


@asynccontextmanager
async def started(roles=(None,), **settings):
    """With `roles`, the settings name a broker and Postgres, and the lobby comes first."""
    common = Settings(**QUICK | settings)
    async with AsyncExitStack() as stack:
        stacks = [AsyncExitStack() for _ in roles]
        stack.push_async_callback(lambda: asyncio.gather(*(each.aclose() for each in stacks)))

        def start(own, role):
            return own.enter_async_context(running(common.model_copy(update={"role": role})))

        first = await start(stacks[0], roles[0])
        others = await asyncio.gather(*map(start, stacks[1:], roles[1:]))
        server = InProcess([first, *others], stack)
        await eventually(lambda: _are_dealt(server.parts.every("tables")))
        for notifying in server.parts.every("notifying"):  # as --public-url would
            notifying._site.url = common.browser_url(server.http_port)
        yield server


def _is_under_way(sender, receiver):
    there, back = sender.peers.get(receiver.me.id), receiver.peers.get(sender.me.id)
    return there and back and (there.link._batch or there.link._numbered > back.link.received)


def _are_dealt(hosts):
    """Whether the first host has handed the others their shards."""
    owned = [sum(shard in host.share for shard in range(SHARDS)) for host in hosts]
    return all(sum(owned) == SHARDS and each <= math.ceil(SHARDS / len(hosts)) for each in owned)


class Process(Reachable):
    def __init__(self, process, directions, errors, stack):
        super().__init__(int(re.search(r"http://\S+:(\d+)/", directions)[1]), stack)
        self.process = process
        self.directions = directions
        self._errors = errors

    def next_ports(self):
        return int(re.search(r"telnet \S+ (\d+)", self.directions)[1]), self.http_port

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
