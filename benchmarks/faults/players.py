"""Players who come back after every fault, and remember all that they were told."""

import asyncio
import json
import random
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

Json: TypeAlias = dict[str, Any]

THINKING_SECONDS = 0.2
DEADLINE_SLACK_SECONDS = 0.1
# How readily a player makes each request that the state allows.
HABITS = {"resign": 1, "nonce": 2, "double": 4, "reject": 10} | dict.fromkeys(
    ("roll", "move", "accept", "next_game"), 30
)


@dataclass
class Testimony:
    """All that the players were told. Events and states are by match and number."""

    events: dict[tuple[int, int], Json] = field(default_factory=dict)
    states: dict[tuple[int, int], Json] = field(default_factory=dict)
    ratings: dict[int, list[float]] = field(default_factory=dict)
    deadlines: dict[tuple[int, int], float] = field(default_factory=dict)
    """Of correspondence matches, the latest that was told, in Unix seconds."""
    contradictions: list[str] = field(default_factory=list)

    @property
    def timeouts(self) -> int:
        return sum(event.get("ending") == "timeout" for event in self.events.values())

    def hear(self, message: Json) -> None:
        match_id, state = message["match"], message["state"]
        for event in message["events"]:
            if self.events.setdefault((match_id, event["seq"]), event) != event:
                self.contradictions.append(f"match {match_id}: told twice, differently: {event}")
        self.states[match_id, state["seq"]] = {k: v for k, v in state.items() if k != "plays"}
        if ratings := message.get("ratings"):
            self.ratings[match_id] = [change["after"] for change in ratings]

    def hear_deadline(self, match_id: int, seq: int, deadline: float) -> None:
        earlier = self.deadlines.get((match_id, seq), deadline)
        if deadline < earlier - DEADLINE_SLACK_SECONDS:
            self.contradictions.append(f"match {match_id}: the deadline at {seq} came closer")
        self.deadlines[match_id, seq] = max(earlier, deadline)


class Player:
    """Plays rated matches against one opponent, and logs in again whenever it is cut off."""

    def __init__(self, name: str, invitee: str | None, told: Testimony, seed: float) -> None:
        self.has_played = asyncio.Event()
        self.last_heard = ""
        self._invitee, self._told, self._chance = invitee, told, random.Random(seed)
        self._entry = {"type": "register", "name": name, "password": "correct-horse"}
        self._seat = 0 if invitee else 1
        self._next: asyncio.Task[None] | None = None

    async def run(self, port: int) -> None:
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(
                    f"ws://127.0.0.1:{port}/ws", proxy=None, ping_interval=None
                ) as server:
                    await server.send(json.dumps(self._entry | {"id": "enter"}))
                    async for text in server:
                        self.last_heard = str(text)
                        if request := self._answer(json.loads(text)):
                            self._plan(server, request)
            await asyncio.sleep(THINKING_SECONDS)

    def _answer(self, message: Json) -> Json | None:
        match message:
            case {"type": "ok", "id": "enter", "token": token, "saved": saved}:
                if token:
                    self._entry = {"type": "login", "token": token}
                return None if saved else self._invitation()  # a saved match resumes by itself
            case {"type": "error", "id": "enter"}:
                return self._entry | {"id": "enter"}
            case {"type": "error", "id": "invite", "code": code} if code != "already_playing":
                return self._invitation()
            case {"type": "invited", "invitation": invitation}:
                return {"type": "join", "name": invitation["from"]}
            case {"type": "table" | "update", "state": state}:
                self._told.hear(message)
                if message["type"] == "update":
                    self.has_played.set()
                return self._invitation() if state["outcome"] else self._decide(state)
        return None

    def _invitation(self) -> Json | None:
        terms = {"name": self._invitee, "length": self._chance.randint(1, 3)}
        return {"type": "invite", "id": "invite", **terms} if self._invitee else None

    def _decide(self, state: Json) -> Json | None:
        allowed = state["allowed"][self._seat]
        if set(allowed) <= {"resign", "nonce"}:
            return None
        (kind,) = self._chance.choices(allowed, [HABITS[each] for each in allowed])
        if kind == "nonce":
            return {"type": kind, "nonce": self._chance.randbytes(4).hex()}
        steps = {"steps": self._chance.choice(state["plays"])} if kind == "move" else {}
        return {"type": kind, "match": state["match"], "seq": state["seq"], **steps}

    def _plan(self, server: ClientConnection, request: Json) -> None:
        async def send() -> None:
            await asyncio.sleep(self._chance.uniform(0, THINKING_SECONDS))
            with suppress(WebSocketException):
                await server.send(json.dumps(request))

        if self._next:
            self._next.cancel()
        self._next = asyncio.create_task(send())
