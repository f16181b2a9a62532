"""A JSON client that logs in again whenever it is cut off, and notes what it sends and hears."""

import asyncio
import json
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.faults.testimony import Command, Json, Testimony, Thread, words_of
from gammond.app.server import unless_one_ends
from tests.support.json_client import Refused

PASSWORD = "correct-horse"
THINKING_SECONDS = 0.4
# How readily a player makes each request that the state allows.
_HABITS = {"resign": 1, "nonce": 2, "double": 4, "reject": 10} | dict.fromkeys(
    ("roll", "move", "accept", "next_game"), 30
)
_FAILURES = ("server_error", "table_failed")


class Visitor:
    """Comes in at any of `ports`, and at the first to begin with."""

    _socket: ClientConnection
    _reply: asyncio.Future[Json]

    def __init__(self, name: str, ports: Sequence[int], told: Testimony, seed: float) -> None:
        self.name = name
        self.last_heard = self.last_asked = ""
        self.played: list[tuple[float, float]] = []
        """When each of its accepted actions was sent, and when confirmed."""
        self.names_seq = True
        self.may_act = asyncio.Event()
        self.may_act.set()
        self._ports, self._told, self._chance = ports, told, random.Random(seed)
        self._token: str | None = None
        self._seen: dict[int, int] = {}
        self._is_in = False

    def __str__(self) -> str:
        return f"{self.name} last asked for {self.last_asked}, and heard {self.last_heard[:300]}"

    async def run(self) -> None:
        port = self._ports[0]
        while True:
            with suppress(OSError, WebSocketException, Refused):
                await self._visit(port)
            await self._think()
            port = self._chance.choice(self._ports)

    async def _take_a_turn(self) -> None:
        """What it does again and again while it is logged in."""
        raise NotImplementedError

    def _hear(self, message: Json) -> None:
        """Any message but a reply."""

    async def _visit(self, port: int) -> None:
        url = f"ws://127.0.0.1:{port}/ws"
        async with connect(url, proxy=None, ping_interval=None, compression=None) as self._socket:
            self._is_in = False
            try:
                await unless_one_ends(
                    [keep_reading := asyncio.create_task(self._read())], self._go()
                )
            finally:
                keep_reading.cancel()
                if self._is_in and self._socket.close_code:
                    self._told.broken.append((port, time.monotonic()))

    async def _go(self) -> None:
        if self._token is None:
            with suppress(Refused):  # an earlier try may have got through
                self._token = (await self.ask("register", name=self.name, password=PASSWORD))[
                    "token"
                ]
                self._is_in = True
        if not self._is_in:
            proof = (
                {"token": self._token} if self._token else {"name": self.name, "password": PASSWORD}
            )
            self._token = (await self.ask("login", seen=self._seen, **proof))[
                "token"
            ] or self._token
            self._is_in = True
        while True:
            with suppress(Refused):
                await self._take_a_turn()

    async def _read(self) -> None:
        thread = Thread(self.name, self._told)
        self._hear({"type": "connected"})
        with suppress(WebSocketException):
            async for text in self._socket:
                self.last_heard, message = str(text), json.loads(text)
                if message["type"] in ("ok", "error"):
                    self._reply.set_result(message)
                    continue
                if message["type"] in ("table", "update"):
                    thread.hear(message)
                    self._seen = {message["match"]: message["state"]["seq"]}
                self._hear(message)

    async def ask(self, kind: str, **fields: Any) -> Json:
        self._reply = asyncio.get_running_loop().create_future()
        self.last_asked = kind
        await self._socket.send(json.dumps({"type": kind, **fields}))
        reply = await self._reply
        if reply["type"] == "error":
            if reply["code"] in _FAILURES:
                self._told.contradictions.append(f"{self.name}: {kind} got {reply['code']}")
            raise Refused(reply)
        return reply

    async def _think(self) -> None:
        await asyncio.sleep(self._chance.uniform(0, THINKING_SECONDS))
        await self.may_act.wait()

    async def _decide(self, state: Json, seat: int, thought_seconds: float = 0) -> None:
        allowed = state["allowed"][seat]
        if set(allowed) <= {"resign", "nonce"}:
            return
        (kind,) = self._chance.choices(allowed, [_HABITS[each] for each in allowed])
        fields: Json = {"match": state["match"]}
        if kind == "nonce":
            fields["nonce"] = self._chance.randbytes(4).hex()
        elif self.names_seq:
            fields["seq"] = state["seq"]
        if kind == "move":
            fields["steps"] = self._chance.choice(state["plays"])
        words, now = words_of(kind, fields), time.monotonic()
        command = Command(state["match"], seat, state["seq"], words, thought_seconds, now)
        self._told.commands.append(command)
        try:
            await self.ask(kind, **fields)
        except Refused as refused:
            command.answered_at, command.refusal = time.monotonic(), refused.code
        else:
            command.answered_at = time.monotonic()
            self.played.append((now, command.answered_at))
