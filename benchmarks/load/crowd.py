"""A crowd of players in a process of its own, and the remote control for it."""

import asyncio
import gc
import multiprocessing
import random
import resource
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Concatenate, Literal, ParamSpec, TypeVar

import psutil
import uvloop

from benchmarks.load.players import ClipPlayer, JsonPlayer, Player, RelayPlayer, Tally

Kind = Literal["relay", "clip", "json", "json+plays"]
P = ParamSpec("P")
T = TypeVar("T")

_AT_ONCE = 20
_PATIENCE_SECONDS = 90


class Crowd:
    def __init__(self, telnet_port: int, http_port: int) -> None:
        self._telnet_port, self._http_port = telnet_port, http_port
        self._tally = Tally()
        self._players: dict[str, Player] = {}

    async def arrive(self, kind: Kind, names: Sequence[str]) -> None:
        pending = iter(names)

        async def one_after_another() -> None:
            for name in pending:
                await self._connect(kind, name)

        # The relay pairs connections by their order of arrival.
        await asyncio.gather(
            *(one_after_another() for _ in range(1 if kind == "relay" else _AT_ONCE))
        )

    async def pair(self, names: Sequence[str], turn_seconds: float) -> None:
        """Neighbours in `names` play each other, match after match."""
        pairs = list(zip(names[::2], names[1::2], strict=True))
        for first in range(0, len(pairs), _AT_ONCE):
            inviters = []
            for name, partner in pairs[first : first + _AT_ONCE]:
                inviter = self._players[name]
                inviter.think_seconds = self._players[partner].think_seconds = turn_seconds / 2
                inviter.invites = partner
                inviter.invite()
                inviters.append(inviter)
            for inviter in inviters:
                if not isinstance(inviter, RelayPlayer):
                    await inviter.seated.wait()

    async def watch(self, names: Sequence[str], watched: str) -> None:
        for name in names:
            player = self._players[name]
            assert isinstance(player, JsonPlayer)
            player.send({"type": "watch", "name": watched})
            await player.seated.wait()
            player.watches = True

    async def observe(self, seconds: float) -> Tally:
        """What happens in the next `seconds`; errors are those since the last look."""
        self._tally.latencies.clear()
        await asyncio.sleep(seconds)
        return await self.seen()

    async def seen(self) -> Tally:
        """What has happened since the last look."""
        tally = self._tally
        lost = [name for name, player in self._players.items() if player.gone.is_set()]
        seen = Tally(tally.latencies[:], tally.errors + [f"{name} was dropped" for name in lost])
        tally.latencies.clear()
        tally.errors.clear()
        return seen

    async def churn(
        self, names: Sequence[str], seconds: float, per_second: float = 5, play: bool = False
    ) -> int:
        """Visitors log in, others go, and every fifth shouts. With `play`, they desert matches."""
        present = deque(self._players)
        absent = deque(name for name in names if name not in self._players)
        started, logins = time.monotonic(), 0
        while (elapsed := logins / per_second) < seconds:
            await asyncio.sleep(started + elapsed - time.monotonic())
            name = absent.popleft()
            player = await self._connect("clip" if logins % 2 else "json", name)
            present.append(name)
            logins += 1
            if logins % 5 == 0:
                clip = isinstance(player, ClipPlayer)
                player.send("shout Anyone?" if clip else {"type": "shout", "text": "Anyone?"})
            if play and isinstance(player, JsonPlayer):
                player.think_seconds = 0.2
                player.send({"type": "seek", "length": random.choice([1, 3]), "rated": False})
            if len(present) > 4 * per_second:
                absent.append(present.popleft())
                self._players.pop(absent[-1]).transport.close()
        return logins

    async def storm(self) -> float:
        """Everyone drops and logs in again by token, at once; returns how long that takes."""
        old = [player for player in self._players.values() if isinstance(player, JsonPlayer)]
        started = time.monotonic()
        self._drop_everyone()
        await asyncio.gather(*(self._connect("json", each.name, each.token) for each in old))
        return time.monotonic() - started

    def _drop_everyone(self) -> None:
        for player in self._players.values():
            player.transport.abort()
        self._players.clear()

    async def _connect(self, kind: Kind, name: str, token: str | None = None) -> Player:
        player: Player
        if kind in ("relay", "clip"):
            player = (RelayPlayer if kind == "relay" else ClipPlayer)(name, self._tally)
            port = self._telnet_port
        else:
            player = JsonPlayer(name, self._tally, kind == "json+plays", token)
            port = self._http_port
        await asyncio.get_running_loop().create_connection(lambda: player, "127.0.0.1", port)
        self._players[name] = player
        if kind != "relay":
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await player.logged_in.wait()
        return player


class Remote:
    """Calls a `Crowd`'s methods in its process, where it goes on playing between calls."""

    def __init__(self, process: psutil.Process, connection: Connection) -> None:
        self.process = process
        self._connection = connection

    async def do(
        self,
        method: Callable[Concatenate[Crowd, P], Awaitable[T]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        self._connection.send((method, args, kwargs))
        result: T = await asyncio.to_thread(self._connection.recv)
        return result


@contextmanager
def remote_crowd(telnet_port: int, http_port: int = 0) -> Iterator[Remote]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_obey, args=(theirs, telnet_port, http_port), daemon=True)
    process.start()
    theirs.close()
    try:
        yield Remote(psutil.Process(process.pid), ours)
    finally:
        process.kill()
        process.join()


def _obey(connection: Connection, telnet_port: int, http_port: int) -> None:
    async def obey() -> None:
        crowd = Crowd(telnet_port, http_port)
        while True:
            method, args, kwargs = await asyncio.to_thread(connection.recv)
            connection.send(await method(crowd, *args, **kwargs))

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.disable()  # its pauses would be blamed on the server
    uvloop.run(obey())
