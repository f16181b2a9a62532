"""Players of correspondence matches, who work from their inbox as protocol.md tells a bot to."""

import asyncio
import random
import time
from contextlib import suppress
from datetime import datetime

from websockets.exceptions import WebSocketException

from benchmarks.faults.players import HABITS, THINKING_SECONDS, Json, Testimony
from tests.support.json_client import JsonClient, Refused

PASSWORD = "correct-horse"
_PLAYED = {"reserve": 3600, "delay": 3600}
_NEGLECTED = {"reserve": 0, "delay": 5}


class Correspondent:
    """Keeps two matches going with one opponent: one that is played, and one left to its clock."""

    def __init__(self, name: str, invitee: str | None, told: Testimony, seed: float) -> None:
        self.has_played = asyncio.Event()
        self.last_heard = ""
        self._name, self._invitee = name, invitee
        self._told, self._chance = told, random.Random(seed)

    async def run(self, port: int) -> None:
        while True:
            with suppress(OSError, WebSocketException, Refused):
                client = await JsonClient.connect(f"ws://127.0.0.1:{port}/ws", ping_interval=None)
                try:
                    await self._stay(client)
                finally:
                    self._take_note(client)
                    await client.close()
            await asyncio.sleep(THINKING_SECONDS)

    async def _stay(self, client: JsonClient) -> None:
        with suppress(Refused):
            await client.enter("register", name=self._name, password=PASSWORD)
        if client.name is None:
            await client.enter("login", name=self._name, password=PASSWORD)
        while True:
            with suppress(Refused):
                await self._visit(client)
            self._take_note(client)
            await asyncio.sleep(self._chance.uniform(0, THINKING_SECONDS))

    async def _visit(self, client: JsonClient) -> None:
        inbox = await client.ask("inbox")
        for listed in inbox["matches"]:
            deadline = datetime.fromisoformat(listed["deadline"]).timestamp()
            if deadline > time.time():  # or its flag may have fallen, and wait to be committed
                self._told.hear_deadline(listed["match"], listed["seq"], deadline)
            if listed["your_turn"] and listed["terms"]["clock"] == _PLAYED:
                state = (await client.ask("state", match=listed["match"]))["state"]
                await self._decide(client, state, listed["seat"])
        for invitation in inbox["invitations"]:
            await client.ask("join", name=invitation["from"])
        clocks = [listed["terms"]["clock"] for listed in inbox["matches"]]
        missing = [clock for clock in (_PLAYED, _NEGLECTED) if clock not in clocks]
        if self._invitee and missing:
            terms = {"length": 2, "correspondence": True, "clock": missing[0]}
            await client.ask("invite", name=self._invitee, **terms)

    async def _decide(self, client: JsonClient, state: Json, seat: int) -> None:
        if allowed := [kind for kind in state["allowed"][seat] if kind != "nonce"]:
            (kind,) = self._chance.choices(allowed, [HABITS[each] for each in allowed])
            steps = {"steps": self._chance.choice(state["plays"])} if kind == "move" else {}
            await client.ask(kind, match=state["match"], seq=state["seq"], **steps)

    def _take_note(self, client: JsonClient) -> None:
        for message in client.take_heard():
            self.last_heard = str(message)
            if message["type"] in ("table", "update"):
                self._told.hear(message)
                self.has_played.set()
