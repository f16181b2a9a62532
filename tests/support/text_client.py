"""A client of the text protocol, on the telnet port or the `/fibs` websocket."""

import asyncio
import itertools
import re
from contextlib import suppress

from websockets.asyncio.client import connect as connect_websocket
from websockets.exceptions import ConnectionClosed

from tests.support.json_client import PATIENCE_SECONDS
from tests.support.server import PASSWORD

_NEGOTIATION = re.compile(rb"\xff[\xfb-\xfe].")
_PRESENCE = re.compile(r"[5-8]( |$)|\w+ (logs|just registered|drops connection\.$)(?!.*\. )")
_MARKS = (f"mark{number}" for number in itertools.count())


class TextClient:
    """Lines come without line ends and prompts. `raw` has every byte."""

    def __init__(self, chunks, write, abort, before_sending=None):
        self.name = None
        self.raw = b""
        self.heard = []
        """Every complete line so far."""
        self.write = write
        """Sends bytes as they are."""
        self._abort = abort
        self._before_sending = before_sending
        self._pending = b""
        self._taken = 0
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read(chunks))

    async def send(self, *lines, at_once=False):
        if self._before_sending and not at_once:
            await self._before_sending()
        await self.write("".join(f"{line}\r\n" for line in lines).encode())

    async def ask(self, line, *, presence=False):
        """Send a command, and return `lines`: its reply, after any that were unread."""
        await self.send(line)
        return await self.lines(presence=presence, at_once=True)

    async def lines(self, *, presence=False, at_once=False):
        """Take all that the server has sent by now; logins, logouts and `5` lines on request."""
        mark = next(_MARKS)
        await self.send(mark, at_once=at_once)
        lines = (await self.through(f"Unknown command: '{mark}'"))[:-1]
        return [line for line in lines if presence or not _PRESENCE.match(line)]

    async def through(self, pattern):
        """Take the lines up to the first in which the regular expression is found."""
        start, search = self._taken, re.compile(pattern).search

        def found():
            while self._taken < len(self.heard):
                self._taken += 1
                if search(self.heard[self._taken - 1]):
                    return True
            return False

        await self.until(found, pattern)
        return self.heard[start : self._taken]

    async def expect(self, pattern):
        """Skip to the first line in which the regular expression is found, and return it."""
        return (await self.through(pattern))[-1]

    async def prompted(self, prompt):
        await self.until(lambda: self._pending.endswith(prompt.encode()), prompt)

    async def until(self, condition, description="a condition"):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not condition():
                    if self._reader.done():
                        raise ConnectionError(f"closed before {description!r}: {self.heard[-5:]}")
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise AssertionError(f"no {description!r} after {self.raw[-600:]}") from None

    async def closed(self):
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE_SECONDS)

    async def drop(self):
        """Vanish, as when the network fails."""
        self._abort()
        await self._reader

    async def _read(self, chunks):
        with suppress(ConnectionError, ConnectionClosed):
            async for chunk in chunks:
                self.raw += chunk
                *lines, self._pending = (self._pending + chunk).split(b"\r\n")
                for line in lines:
                    text = _NEGOTIATION.sub(b"", line).decode()
                    if text != "> ":
                        self.heard.append(text.removeprefix("> "))
                self._news.set()
        self._news.set()


async def connect(server, *, websocket=False):
    """A connection that has not logged in. It is closed when the test ends."""
    await server.delivered()
    if websocket:
        url = f"ws://127.0.0.1:{server.next_ports()[1]}/fibs"
        socket = await connect_websocket(url, proxy=None)
        client = TextClient(socket, socket.send, socket.transport.abort, server.delivered)
    else:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.telnet_port)

        async def chunks():
            while chunk := await reader.read(65536):
                yield chunk

        async def write(data):
            writer.write(data)

        client = TextClient(chunks(), write, writer.transport.abort, server.delivered)
    server.stack.push_async_callback(client.drop)
    return client


async def register(server, name, **options):
    """A new account whose password is `PASSWORD`, logged in in telnet mode and not ready."""
    client = await connect(server, **options)
    await client.send("guest", f"name {name}", PASSWORD, PASSWORD)
    await client.expect("help beginner")
    client.name = name
    return client


async def login(server, name, mode="clip", version=1008, program="test", **options):
    """`mode` is `clip`, `autologin` or `telnet`. What follows the greeting is left unread."""
    client = await connect(server, **options)
    if mode == "clip":
        await client.send(f"login {program} {version} {name} {PASSWORD}")
        await client.expect("^6$")
    else:
        await client.send(
            *([name, PASSWORD] if mode == "telnet" else [f"connect {name} {PASSWORD}"])
        )
        await client.expect(r"^\+-")
        await client.expect(r"^\+-")
    client.name = name
    return client


async def player(server, name, mode="clip", **options):
    """A new account that is logged in and ready to play."""
    first = await register(server, name)
    await first.send("toggle ready", "bye")
    await first.closed()
    client = await login(server, name, mode, **options)
    await client.lines()
    return client


async def start_match(inviter, invitee, terms="5"):
    """Both have then read everything up to the opening board."""
    await inviter.ask(f"invite {invitee.name} {terms}")
    await invitee.ask(f"join {inviter.name} yes")
    await inviter.lines()
