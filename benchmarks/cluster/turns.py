"""The CPU of a turn, role by role, in sites of several sizes that take short turns at playing."""

import asyncio
import itertools
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.cluster.players import BY_PROTOCOL, Called, Players
from benchmarks.cluster.site import Site, site_of
from benchmarks.load.target import Build

_OURS = ("single", "gateway", "host", "lobby")
_WARM_UP_SECONDS = 0.2
_KEEPING_UP = 0.8


class Plan(NamedTuple):
    builds: Sequence[Build]
    sizes: Sequence[int]
    protocols: Sequence[str]
    loads: Sequence[int]
    """Turns a second, for each gateway and each host, and for the single server."""
    most_turns: int
    """A second, in a whole site: what this machine can carry."""
    players: int
    """For each gateway, on each protocol."""
    rounds: int
    seconds: float


@dataclass
class Sample:
    cpu_seconds: Counter[str] = field(default_factory=Counter)
    idle_seconds: Counter[str] = field(default_factory=Counter)
    """The part of `cpu_seconds` that the site would have used with nothing to do."""
    latencies: list[float] = field(default_factory=list)
    """One for each roll and each move."""
    seconds: float = 0

    @property
    def turns(self) -> float:
        return len(self.latencies) / 2

    def turn_us(self, *roles: str) -> float:
        return sum(self.cpu_seconds[role] for role in roles) / self.turns * 1e6

    def net_turn_us(self, *roles: str) -> float:
        idle = sum(self.idle_seconds[role] for role in roles)
        return self.turn_us(*roles) - idle / self.turns * 1e6


async def report(postgres_url: str, plan: Plan) -> AsyncIterator[str]:
    async with AsyncExitStack() as stack:
        wanted = [(0, plan.builds[0]), *itertools.product(plan.sizes, plan.builds)]
        async with asyncio.TaskGroup() as group:
            starting = [
                group.create_task(stack.enter_async_context(site_of(postgres_url, *each)))
                for each in wanted
            ]
        sites = [task.result() for task in starting]
        await asyncio.sleep(plan.seconds)  # the hosts are still sharing out their shards
        await asyncio.gather(*(site.learn_idle(2 * plan.seconds) for site in sites))
        yield "\n".join(["Idle, in % of a core for each process", *map(_idling, sites)])
        for protocol in plan.protocols:
            crowds = {site: await _seated(stack, site, protocol, plan) for site in sites}
            for load in plan.loads:
                samples: defaultdict[Site, Sample] = defaultdict(Sample)
                for _, site in itertools.product(range(plan.rounds), sites):
                    if (rate := load * len(site.entrances)) <= plan.most_turns:
                        await _play(site, crowds[site], rate, plan.seconds, samples[site])
                yield f"{protocol}, {load} turns a second for each process; µs a turn"
                for site, sample in samples.items():
                    yield _described(site, sample, samples[sites[0]])
                    if sample.turns / sample.seconds < _KEEPING_UP * load * len(site.entrances):
                        yield "         It fell behind its load, so this is no fair comparison."


async def _seated(stack: AsyncExitStack, site: Site, protocol: str, plan: Plan) -> Players[Called]:
    players = Players(BY_PROTOCOL[protocol])
    stack.callback(players.leave)
    names = await site.entrances[0].accounts(plan.players * len(site.entrances))
    await players.arrive(names, site.entrances)
    await players.pair()
    await players.play(plan.most_turns, plan.seconds / 2)
    return players


async def _play(
    site: Site, players: Players[Called], rate: float, seconds: float, sample: Sample
) -> None:
    await players.play(rate, _WARM_UP_SECONDS)
    before, started = await site.cpu_seconds(), time.monotonic()
    sample.latencies += await players.play(rate, seconds)
    sample.cpu_seconds += await site.cpu_seconds() - before
    elapsed = time.monotonic() - started
    sample.idle_seconds.update({role: share * elapsed for role, share in site.idle.items()})
    sample.seconds += elapsed


def _described(site: Site, sample: Sample, single: Sample) -> str:
    gross, net = sample.turn_us(*_OURS), sample.net_turn_us(*_OURS)
    parts = ", ".join(f"{role} {sample.net_turn_us(role):.0f}" for role in sample.cpu_seconds)
    percentiles = statistics.quantiles(sample.latencies, n=100, method="inclusive")
    return (
        f"  {site!s:7}{gross:5.0f} = {gross / single.turn_us(*_OURS):.2f} x single; "
        f"{sample.turns / sample.seconds:.0f} turns/s, "
        f"median {percentiles[49] * 1000:.1f} ms, p99 {percentiles[98] * 1000:.0f} ms\n"
        f"{net:14.0f} = {net / single.net_turn_us(*_OURS):.2f} x single, less idling: {parts}"
    )


def _idling(site: Site) -> str:
    shares = (
        f"{role} {100 * share / len(site.roles.get(role, [site])):.2f}"
        for role, share in site.idle.items()
    )
    return f"  {site!s:7}{', '.join(shares)}"
