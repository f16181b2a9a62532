"""A site of several processes, struck at random while matches are played."""

import asyncio
import random
import signal
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from benchmarks.faults.crowd import Crowd, went_on
from benchmarks.faults.owners import strays, watch_owners
from benchmarks.faults.site import LONGEST_CUT_SECONDS, Fault, Site
from benchmarks.faults.testimony import Testimony
from benchmarks.faults.views import Views

# How often each is drawn.
FAULTS = {
    Fault("kill", "gateway"): 10,
    Fault("kill", "host"): 16,
    Fault("kill", "lobby"): 10,
    Fault("kill", "broker"): 7,
    Fault("kill", "Postgres"): 5,
    Fault("SIGTERM", "host"): 12,
    Fault("short freeze", "gateway"): 6,
    Fault("short freeze", "host"): 6,
    Fault("short freeze", "lobby"): 6,
    Fault("short freeze", "broker"): 5,
    Fault("short freeze", "Postgres"): 5,
    Fault("long freeze", "gateway"): 2,
    Fault("long freeze", "host"): 4,
    Fault("long freeze", "lobby"): 2,
    Fault("long freeze", "broker"): 2,
    Fault("long freeze", "Postgres"): 2,
}
PARTITIONS = {
    Fault(how, target, cut_from): 1
    for target in ("gateway", "host", "lobby")
    for cut_from in ("broker", "Postgres")
    for how in ("short cut", "long cut")
}
_AT_ONCE = {1: 55, 2: 25, 3: 20}
_SPREAD_SECONDS = 1
_ROUNDS_FOR_A_LOOK = 10
_STARTING_SECONDS = 100
_CLOSING_SECONDS = 10
# A host moves its dates only by over a second, and each of two faults can put it a second behind.
_DEADLINE_SLACK_SECONDS = 3


@dataclass
class Findings:
    told: Testimony
    problems: list[str] = field(default_factory=list)
    recoveries: dict[Fault, list[float]] = field(default_factory=lambda: defaultdict(list))
    """From a fault that struck alone until every live table had a new action confirmed."""
    waits: dict[Fault, list[float]] = field(default_factory=lambda: defaultdict(list))
    """The longest wait for an answer at a live table, from such a fault until all was mended."""


def draw_rounds(kinds: Mapping[Fault, int], faults: int, seed: int) -> Iterator[list[Fault]]:
    """The faults of one round overlap."""
    chance = random.Random(seed)
    while faults:
        size = min(faults, *chance.choices(list(_AT_ONCE), list(_AT_ONCE.values())))
        yield chance.choices(list(kinds), list(kinds.values()), k=size)
        faults -= size


class Trial:
    """A site and its players. `patience` is how long any recovery may take, in seconds."""

    def __init__(self, site: Site, tables: int, seed: int, patience: float) -> None:
        self.found = Findings(Testimony(deadline_slack=_DEADLINE_SLACK_SECONDS))
        self._site, self._patience, self._chance = site, patience, random.Random(seed)
        self._views, self._crowd = Views(site), Crowd(site.gateways, tables, self.found.told, seed)

    @asynccontextmanager
    async def under_way(self) -> AsyncIterator[None]:
        site, found = self._site, self.found
        async with site.running() as stop:
            if problems := await site.become_whole(_STARTING_SECONDS):
                raise TimeoutError(problems, [each.log for each in site.processes])
            await watch_owners(site.database)
            await self._views.count_idle_tasks()
            async with self._crowd.playing():
                found.problems += await self._mended()
                yield
                found.problems += [
                    *await strays(site.database),
                    *_needless_breaks(site, found.told),
                ]
                await stop()  # first, or the players would be blamed for leaving
        found.problems += [line for each in site.processes for line in each.surprises()]

    async def endure(self, rounds: Sequence[Sequence[Fault]]) -> None:
        """A round begins once the site is whole, and every table has played since the last."""
        for number, faults in enumerate(rounds, 1):
            _say(f"round {number}/{len(rounds)}")
            problems = await self._round(*faults)
            if number % _ROUNDS_FOR_A_LOOK == 0 or number == len(rounds):
                problems += await self.compare_views(self._patience / 4)
            for problem in problems:
                _say(problem)
                self.found.problems.append(f"round {number}: {problem}")

    async def compare_views(self, seconds: float) -> list[str]:
        names = [each.name for each in self._crowd.everyone]
        with self._crowd.resting():
            if differences := await self._views.differences(names, seconds):
                self._show_tasks()
        return differences

    def _show_tasks(self) -> None:
        for process in self._site.processes:
            process.signal(signal.SIGUSR1)

    async def _round(self, first: Fault, *others: Fault) -> list[str]:
        began = time.monotonic()
        await asyncio.gather(
            self._strike(first, 0),
            *(self._strike(fault, self._chance.uniform(0, _SPREAD_SECONDS)) for fault in others),
        )
        if (
            first.how == "long cut"
            and not others
            and time.monotonic() - began > LONGEST_CUT_SECONDS
        ):
            self.found.problems.append(f"{first}: it did not exit")
        if problems := await self._mended():  # show why, and start afresh, so that a run can go on
            self._show_tasks()
            await asyncio.sleep(_SPREAD_SECONDS)
            await asyncio.gather(*(each.end(signal.SIGKILL) for each in self._site.processes))
            return problems + await self._mended()
        if not others:
            self._measure(first, began)
        return []

    async def _strike(self, fault: Fault, after_seconds: float) -> None:
        await asyncio.sleep(after_seconds)
        _say(str(fault))
        await self._site.strike(fault, self._chance)

    async def _mended(self) -> list[str]:
        whole, playing = await asyncio.gather(
            self._site.become_whole(self._patience), self._crowd.go_on(self._patience)
        )
        return whole + playing

    def _measure(self, fault: Fault, began: float) -> None:
        pairs = self._crowd.live
        self.found.recoveries[fault].append(max(went_on(p, began) or 0 for p in pairs) - began)
        latest = (times for pair in pairs for player in pair for times in player.played[-1000:])
        waits = (confirmed - sent for sent, confirmed in latest if confirmed > began)
        self.found.waits[fault].append(max(waits))


def _needless_breaks(site: Site, told: Testimony) -> Iterator[str]:
    """Only the end of its gateway may break a connection."""
    gateways = {each.port: each for each in site.gateways}
    for port, moment in told.broken:
        if not any(-1 < ended - moment < _CLOSING_SECONDS for ended, _ in gateways[port].exits):
            yield f"a connection to {gateways[port].name} broke, and the gateway lived on"


def _say(words: str) -> None:
    print(f"{datetime.now(UTC):%H:%M:%S.%f}"[:-3], words, file=sys.stderr)
