"""A client of the JSON protocol, which knows nothing of the rules."""

import asyncio
import itertools
import json
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

PATIENCE_SECONDS = 30


class Refused(Exception):
    def __init__(self, reply):
        super().__init__(f"{reply['code']}: {reply['message']}")
        self.code = reply["code"]
        self.message = reply["message"]


class JsonClient:
    check = staticmethod(lambda message, request: None)
    """The tests put the schema here; the benchmarks are spared it."""

    def __init__(self, socket):
        self.socket = socket
        self.name = self.token = self.welcome = self.seat = self.state = None
        self.heard = []
        """Every message so far."""
        self.before_sending = None
        self._unread = []
        self._asked = {}
        self._ids = itertools.count(1)
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, url, **options):
        return cls(await connect(url, proxy=None, **options))

    async def enter(self, how, **fields):
        self.welcome = await self.ask(how, **fields)
        self.name = self.welcome["you"]["name"]
        self.token = self.welcome["token"] or fields.get("token")

    async def ask(self, kind, /, **fields):
        """The `ok` reply; raises `Refused` for an `error`."""
        if self.before_sending:
            await self.before_sending()
        request_id = next(self._ids)
        self._asked[request_id] = json.dumps({"type": kind, "id": request_id, **fields})
        await self.socket.send(self._asked[request_id])
        reply = await self.expect(id=request_id)
        if reply["type"] == "error":
            raise Refused(reply)
        return reply

    async def refusal(self, kind, /, **fields):
        """The code with which a request is refused."""
        try:
            reply = await self.ask(kind, **fields)
        except Refused as refused:
            return refused.code
        raise AssertionError(f"{kind} was accepted: {reply}")

    async def expect(self, kind=None, /, **fields):
        """Take the oldest unread message of this type and with these fields, waiting for it."""
        wanted = fields | ({"type": kind} if kind else {})

        def find():
            return next((m for m in self._unread if wanted.items() <= m.items()), None)

        message = await self.until(find, wanted)
        self._unread.remove(message)
        return message

    async def until(self, condition, description="a condition"):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not (found := condition()):
                    if self._reader.done():
                        raise ConnectionError(f"closed while waiting for {description}")
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise AssertionError(f"no {description} after {self.heard[-3:]}") from None
        return found

    async def unread(self, kind):
        """The messages of a type that the server has sent by now and `expect` has not taken."""
        await self.ask("ping")
        return [message for message in self._unread if message["type"] == kind]

    def take_heard(self):
        """Every message so far, which is then forgotten: for a client that stays for long."""
        heard, self.heard, self._unread = self.heard, [], []
        return heard

    @property
    def allowed(self):
        return self.state["allowed"][self.seat] if self.state else []

    async def closed(self):
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE_SECONDS)

    async def drop(self):
        """Vanish, as when the network fails."""
        self.socket.transport.abort()
        await self._reader

    async def close(self):
        await self.drop()

    async def _read(self):
        with suppress(ConnectionClosed):
            async for text in self.socket:
                message = json.loads(text)
                self.check(message, json.loads(self._asked.pop(message.get("id"), "null")))
                if message["type"] == "table":
                    self.seat = message["seat"]
                if message["type"] in ("table", "update"):
                    self.state = message["state"]
                self.heard.append(message)
                self._unread.append(message)
                self._news.set()
        self._news.set()
