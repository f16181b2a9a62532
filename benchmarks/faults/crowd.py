"""Everyone who plays or watches during a run."""

import asyncio
import math
import random
import time
from bisect import bisect_left
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from itertools import product
from string import ascii_lowercase
from typing import TypeAlias

from benchmarks.faults.correspondents import Correspondent
from benchmarks.faults.fibs_players import FIBS_PREFIX, FibsPlayer
from benchmarks.faults.players import Player, Watcher
from benchmarks.faults.processes import Process
from benchmarks.faults.testimony import Testimony
from benchmarks.faults.visitor import Visitor

Party: TypeAlias = Sequence[Player | Correspondent | FibsPlayer | Watcher]
"""The two players of a table, or one watcher."""

_TABLES_FOR_ONE_OF_THE_OTHERS = 6
_POLL_SECONDS = 0.02


class Crowd:
    """Opponents come in at different doors. Some come back at the same one, and some at any."""

    def __init__(self, doors: Sequence[Process], tables: int, told: Testimony, seed: int) -> None:
        self._doors = doors
        chance = random.Random(seed)
        names = ("".join(letters) for letters in product(ascii_lowercase, repeat=3))
        http, telnet = [each.port for each in doors], [each.telnet_port for each in doors]

        def ports(all_of_them: list[int], first: int) -> list[int]:
            return [all_of_them[first % len(doors)], *all_of_them * chance.randrange(2)]

        self.live: list[list[Player]] = []
        for number in range(tables):
            pair = [
                Player(f"p_{next(names)}", ports(http, seat), told, chance.random())
                for seat in (number, number + 1)
            ]
            pair[0].invitee, pair[0].uses_clock = pair[1].name, number % 2 == 0
            pair[0].names_seq = pair[1].names_seq = number % 4 < 2
            self.live.append(pair)
        self.parties: list[Party] = [*self.live]
        for number in range(math.ceil(tables / _TABLES_FOR_ONE_OF_THE_OTHERS)):
            slow = [
                Correspondent(f"c_{next(names)}", ports(http, seat), told, chance.random())
                for seat in (number, number + 1)
            ]
            slow[0].invitee = slow[1].name
            watcher = Watcher(f"w_{next(names)}", ports(http, number), told, chance.random())
            watcher.watched = self.live[number][1].name
            guest = FibsPlayer(FIBS_PREFIX + next(names), ports(telnet, number), None)
            inviter = FibsPlayer(FIBS_PREFIX + next(names), ports(telnet, number + 1), guest.name)
            self.parties += [slow, [watcher], [inviter, guest]]
        self.everyone = [each for party in self.parties for each in party]

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[None]:
        for each in self.everyone:
            if isinstance(each, FibsPlayer):
                await each.register(self._doors[0].port)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each.run()) for each in self.everyone]
            yield
            for task in tasks:
                task.cancel()

    @contextmanager
    def resting(self) -> Iterator[None]:
        """The JSON players think for as long as the block lasts."""
        visitors = [each for each in self.everyone if isinstance(each, Visitor)]
        for visitor in visitors:
            visitor.may_act.clear()
        yield
        for visitor in visitors:
            visitor.may_act.set()

    async def go_on(self, seconds: float) -> list[str]:
        """Wait until all have played from now on. Returns those who have not after `seconds`."""
        now = time.monotonic()
        while waiting := [party for party in self.parties if went_on(party, now) is None]:
            if time.monotonic() > now + seconds:
                return [f"play did not go on: {each}" for party in waiting for each in party]
            await asyncio.sleep(_POLL_SECONDS)
        return []


def went_on(party: Party, since: float) -> float | None:
    """When the first action that was sent after `since` was confirmed."""
    firsts = (each.played[bisect_left(each.played, (since,)) :][:1] for each in party)
    return min((confirmed for first in firsts for _, confirmed in first), default=None)
