"""Players of live matches, and their watchers."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from benchmarks.faults.testimony import Json, Testimony
from benchmarks.faults.visitor import Visitor

_PATIENCE_SECONDS = 0.5
_CLOCK = {"reserve": 60, "delay": 5}


class Player(Visitor):
    """Plays rated matches against one opponent."""

    invitee: str | None = None
    uses_clock = False

    def __init__(self, name: str, ports: Sequence[int], told: Testimony, seed: float) -> None:
        super().__init__(name, ports, told, seed)
        self._state: Json | None = None
        self._seat, self._heard_at = 0, 0.0
        self._inviter: str | None = None
        self._news = asyncio.Event()

    def _hear(self, message: Json) -> None:
        match message:
            case {"type": "connected"}:
                self._state = self._inviter = None
            case {"type": "invited", "invitation": invitation}:
                self._inviter = invitation["from"]
            case {"type": "table" | "update", "state": state}:
                self._seat, self._heard_at = message.get("seat", self._seat), time.monotonic()
                self._state = None if state["outcome"] or state["saved"] else state
            case _:
                return
        self._news.set()

    async def _take_a_turn(self) -> None:
        with suppress(TimeoutError):  # an invitation lasts no longer than the lobby
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await self._news.wait()
        await self._think()
        self._news.clear()
        inviter, self._inviter = self._inviter, None
        if self._state:
            await self._decide(self._state, self._seat, time.monotonic() - self._heard_at)
        elif inviter:
            await self.ask("join", name=inviter)
        elif self.invitee and (await self.ask("saved"))["saved"]:
            await self.ask("resume", name=self.invitee)
        elif self.invitee and not self._state:
            length, clock = self._chance.randint(1, 3), _CLOCK if self.uses_clock else None
            await self.ask("invite", name=self.invitee, length=length, clock=clock)


class Watcher(Visitor):
    """Follows one player from match to match."""

    watched = ""
    _is_watching = False

    def _hear(self, message: Json) -> None:
        if message["type"] in ("connected", "watch_ended"):
            self._is_watching = False
        elif message["type"] == "update":
            self.played.append((time.monotonic(), time.monotonic()))

    async def _take_a_turn(self) -> None:
        await self._think()
        if not self._is_watching:
            await self.ask("watch", name=self.watched)
            self._is_watching = True
