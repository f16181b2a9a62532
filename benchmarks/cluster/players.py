"""Players who act when they are called on, so that a site gets an exact rate of turns."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from benchmarks.load.players import ClipPlayer, JsonPlayer, Player, Tally
from benchmarks.load.target import Target

_AT_ONCE = 20
_PATIENCE_SECONDS = 60
_RESIGNER_SECONDS = 0.05


class Called(Player):
    due: deque[Callable[[], None]]
    received_bytes = 0

    def data_received(self, data: bytes) -> None:
        self.received_bytes += len(data)
        super().data_received(data)

    def port_at(self, entrance: Target) -> int:
        raise NotImplementedError

    def act(self, command: object) -> None:
        self.due.append(partial(self._send_timed, command))


class Clip(Called, ClipPlayer):
    def port_at(self, entrance: Target) -> int:
        return entrance.telnet_port


class Json(Called, JsonPlayer):
    def __init__(self, name: str, tally: Tally) -> None:
        super().__init__(name, tally, plays=False)

    def port_at(self, entrance: Target) -> int:
        return entrance.http_port


class Resigner(Json):
    """The inviter resigns each game at once, so a match has all its milestones and no turn."""

    def __init__(self, name: str, tally: Tally) -> None:
        super().__init__(name, tally)
        self._is_over = asyncio.Event()

    async def lose_to(self, winner: Player) -> None:
        self._is_over.clear()
        await seat(self, winner)
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await self._is_over.wait()

    def _play(self, state: dict[str, Any], last_event: str) -> None:
        allowed = state["allowed"][self._seat]
        if state["outcome"]:
            self._is_over.set()
        elif "accept" in allowed:
            self._send_soon({"type": "accept"})
        elif "next_game" in allowed and last_event != "ready":
            self._send_soon({"type": "next_game"})
        elif "resign" in allowed and self.invites:
            self._send_soon({"type": "resign"})

    def _send_soon(self, command: dict[str, object]) -> None:
        pause = random.uniform(0, 2 * _RESIGNER_SECONDS)
        asyncio.get_running_loop().call_later(pause, self.send, command)


BY_PROTOCOL: dict[str, type[Called]] = {"clip": Clip, "json": Json}
P = TypeVar("P", bound=Called)


class Players(Generic[P]):
    def __init__(self, kind: type[P]) -> None:
        self.present: list[P] = []
        self._kind = kind
        self._tally = Tally()
        self._due: deque[Callable[[], None]] = deque()

    async def arrive(self, names: Sequence[str], entrances: Sequence[Target]) -> None:
        """Each at an entrance drawn by lot, as behind a balancer, but as many at each."""
        places = [entrances[index % len(entrances)] for index in range(len(names))]
        random.Random(0).shuffle(places)
        for first in range(0, len(names), _AT_ONCE):
            last = first + _AT_ONCE
            self.present += await asyncio.gather(
                *map(self.log_in, names[first:last], places[first:last])
            )

    async def log_in(self, name: str, entrance: Target) -> P:
        player = self._kind(name, self._tally)
        player.due, port = self._due, player.port_at(entrance)
        await asyncio.get_running_loop().create_connection(lambda: player, "127.0.0.1", port)
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await player.logged_in.wait()
        return player

    async def pair(self) -> None:
        """Neighbours play each other, match after match."""
        for first in range(0, len(self.present), _AT_ONCE):
            some = self.present[first : first + _AT_ONCE]
            await asyncio.gather(*map(seat, some[::2], some[1::2]))

    async def play(self, turns_per_second: float, seconds: float) -> list[float]:
        """Rolls and moves come at random moments. Returns the seconds to confirm each."""
        self._tally.latencies.clear()
        moment = time.monotonic()
        end = moment + seconds
        while (moment := moment + random.expovariate(2 * turns_per_second)) < end:
            if (pause := moment - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            if self._due:
                self._due.popleft()()
        self.check()
        return self._tally.latencies[:]

    def check(self) -> None:
        """A refused command or a dropped player would make the figures meaningless."""
        dropped = [f"{each.name} was dropped" for each in self.present if each.gone.is_set()]
        if errors := self._tally.errors + dropped:
            raise RuntimeError(f"{len(errors)} errors under load, such as {errors[0]!r}")

    def leave(self) -> None:
        while self.present:
            self.present.pop().transport.abort()


async def seat(inviter: Player, partner: Player) -> None:
    inviter.invites = partner.name
    inviter.invite()
    async with asyncio.timeout(_PATIENCE_SECONDS):
        await inviter.seated.wait()
