"""The measurements. Each yields rows of the report."""

import asyncio
import itertools
import statistics
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.load import target
from benchmarks.load.crowd import Crowd, Kind, Remote, remote_crowd
from benchmarks.load.players import Tally
from benchmarks.load.target import Target
from benchmarks.seeding import Size, seed

_TURN_SECONDS = 5
_WARM_UP_SECONDS = 3


class Plan(NamedTuple):
    postgres_url: str
    users: int
    seconds: float
    soak_minutes: float


class Row(NamedTuple):
    measure: str
    value: float
    unit: str
    note: str = ""


class Sample(NamedTuple):
    """A stretch of play. A turn is two commands, a roll and a move."""

    latencies: Sequence[float]
    server_seconds: float
    postgres_seconds: float
    stolen_seconds: float
    seconds: float

    @classmethod
    def total(cls, samples: Sequence["Sample"]) -> "Sample":
        latencies, *amounts = zip(*samples, strict=True)
        return cls(list(itertools.chain(*latencies)), *map(sum, amounts))

    @property
    def turn_us(self) -> float:
        return self.server_seconds / (len(self.latencies) / 2) * 1e6

    def __str__(self) -> str:
        turns = len(self.latencies) / 2
        return (
            f"{turns / self.seconds:.0f} turns/s, {self.turn_us:.0f} µs a turn, "
            f"server {self.server_seconds / self.seconds:.0%} of a core, "
            f"Postgres {self.postgres_seconds / turns * 1e6:.0f} µs a turn, "
            f"steal {self.stolen_seconds / self.seconds:.0%}"
        )


async def turn_cost(plan: Plan) -> AsyncIterator[Row]:
    """Server CPU per turn with 200 matches at full speed, against the relay.

    The two take short turns, so that a noisy machine treats both alike.
    """
    players = 2 * min(200, plan.users // 2)
    kinds: list[Kind] = ["clip", "json", "json+plays"]
    for kind in kinds:
        async with target.relay() as relay, target.server(plan.postgres_url) as server:
            with ExitStack() as stack:
                contenders = [
                    await racing(stack, relay, "relay", relay.new_names(players)),
                    await racing(stack, server, kind, await server.accounts(players)),
                ]
                rounds = [
                    [await sprint(*contender) for contender in contenders]
                    for _ in range(round(plan.seconds))
                ]
        baseline, sample = (Sample.total(samples) for samples in zip(*rounds, strict=True))
        note = f"relay {baseline.turn_us:.0f} µs; {sample}"
        yield Row(f"CPU per turn, {kind}", sample.turn_us / baseline.turn_us, "x relay", note)


async def full_house(plan: Plan) -> AsyncIterator[Row]:
    """Half CLIP and half JSON, half of them playing at a human pace, with logins and shouts."""
    samples = []
    for users in (plan.users // 10, plan.users):
        async with target.server(plan.postgres_url) as server:
            samples.append(sample := await _house(server, users, plan.seconds * 3))
        yield Row(f"{users:,} users, p99", _p99_ms(sample.latencies), "ms", str(sample))
    costs = sorted(sample.turn_us for sample in samples)
    yield Row("CPU per turn, the dearer of the two", costs[1] / costs[0], "x the other")


async def memory(plan: Plan) -> AsyncIterator[Row]:
    """Growth of the resident set for each idle user, and for each match in play."""
    count = plan.users // 10 * 2
    kinds: list[Kind] = ["clip", "json"]
    for kind in kinds:
        async with target.server(plan.postgres_url) as server:
            with remote_crowd(server.telnet_port, server.http_port) as crowd:
                await crowd.do(Crowd.arrive, kind, await server.accounts(50))
                names, empty = await server.accounts(count), server.memory_kb()
                await crowd.do(Crowd.arrive, kind, names)
                _checked(await crowd.do(Crowd.observe, _WARM_UP_SECONDS))
                idle = server.memory_kb()
                yield Row(f"Memory per idle user, {kind}", (idle - empty) / count, "KB")
                await crowd.do(Crowd.pair, names, 0.5)
                _checked(await crowd.do(Crowd.observe, plan.seconds))
                per_match = (server.memory_kb() - idle) / (count / 2)
                yield Row(f"Memory per match, {kind}", per_match, "KB")


async def crowding(plan: Plan) -> AsyncIterator[Row]:
    """Other matches' latency while one table has a crowd, and while a crowd reconnects."""
    async with target.server(plan.postgres_url) as server:
        with ExitStack() as stack:
            others, stars, crowd = _crowds(stack, server, 3)
            players, watched = (
                await server.accounts(plan.users // 100 * 2),
                await server.accounts(2),
            )
            for remote, names in ((others, players), (stars, watched)):
                await remote.do(Crowd.arrive, "json", names)
                await remote.do(Crowd.pair, names, 1)
            watchers = await server.accounts(plan.users // 10)
            await crowd.do(Crowd.arrive, "json", watchers)
            await crowd.do(Crowd.watch, watchers, watched[0])
            server.take_a_core()
            tally = _checked(await others.do(Crowd.observe, plan.seconds))
            yield Row(f"{len(watchers):,} watchers, others' p99", _p99_ms(tally.latencies), "ms")

            count = plan.users // 2
            await crowd.do(Crowd.arrive, "json", await server.accounts(count - len(watchers)))
            crowd.process.nice(10)  # it shares a core with those who are timed
            await others.do(Crowd.seen)
            seconds = await crowd.do(Crowd.storm)
            _checked(await crowd.do(Crowd.seen))
            latencies = _checked(await others.do(Crowd.seen)).latencies
            note = f"slowest {max(latencies) * 1000:.0f} ms; all back in {seconds:.1f} s"
            yield Row(f"{count:,} reconnects, others' p99", _p99_ms(latencies), "ms", note)


async def start_up(plan: Plan) -> AsyncIterator[Row]:
    """From starting the process until it takes connections, with a long history stored."""
    size = Size(players=plan.users * 10, matches=plan.users * 100, journals=plan.users // 100)
    async with target.scratch_database(plan.postgres_url) as url:
        await seed(url, size)
        started = time.monotonic()
        async with target.server_on(url):
            seconds = time.monotonic() - started
    yield Row(f"Start with {size.matches:,} matches", seconds, "s")


async def soak(plan: Plan) -> AsyncIterator[Row]:
    """Matches, logins, shouts and deserted games for a long time; then everyone leaves."""
    gauges = ("gammond_tasks", "gammond_tables", "gammond_users", "gammond_connections")
    flags = "--hold-seconds=2", "--saved-match-days=0.0005"
    async with target.server(plan.postgres_url, *flags) as server:
        before = [await server.metric(name) for name in gauges]
        with ExitStack() as stack:
            players, visitors = _crowds(stack, server, 2)
            await _seat(server, players, plan.users // 50, turn_seconds=1)
            passing = await server.accounts(200)
            sizes = []
            for _ in range(10):
                await visitors.do(Crowd.churn, passing, plan.soak_minutes * 6, play=True)
                _checked(await players.do(Crowd.seen))
                sizes.append(server.memory_kb() / 1024)
        note = "MB at each tenth: " + " ".join(f"{size:.0f}" for size in sizes)
        yield Row("Soak, growth in the second half", 100 * (sizes[-1] / sizes[4] - 1), "%", note)
        await asyncio.sleep(10)  # held seats run out, and the matches are saved
        after = [await server.metric(name) for name in gauges]
        left = sum(max(0, now - then) for now, then in zip(after, before, strict=True))
        ports = (server.telnet_port, server.http_port)
        sockets = [c for c in server.process.net_connections() if c.raddr and c.laddr.port in ports]
        yield Row("Soak, tasks, tables, users and sockets left", left + len(sockets), "")


async def racing(
    stack: ExitStack, server: Target, kind: Kind, names: list[str]
) -> tuple[Target, Remote]:
    """Players who move at once, frozen until their `sprint`."""
    [crowd] = _crowds(stack, server, 1)
    await crowd.do(Crowd.arrive, kind, names)
    await crowd.do(Crowd.pair, names, 0)
    await asyncio.sleep(_WARM_UP_SECONDS)
    crowd.process.suspend()
    return server, crowd


async def sprint(server: Target, crowd: Remote) -> Sample:
    crowd.process.resume()
    sample = await _sample(server, [crowd], 1)
    crowd.process.suspend()
    return sample


async def _house(server: Target, users: int, seconds: float) -> Sample:
    logins_per_second = users / 2000
    with ExitStack() as stack:
        players, idlers, visitors = _crowds(stack, server, 3)
        await idlers.do(Crowd.arrive, "json", await server.accounts(users // 4))
        await idlers.do(Crowd.arrive, "clip", await server.accounts(users // 4))
        await _seat(server, players, users // 2, _TURN_SECONDS)
        for bystanders in (idlers, visitors):  # they share a core with those who are timed
            bystanders.process.nice(10)
        passing = await server.accounts(100, real_hashes=True)
        await visitors.do(Crowd.churn, passing, _TURN_SECONDS, logins_per_second)
        sample, _ = await asyncio.gather(
            _sample(server, [players, idlers], seconds),
            visitors.do(Crowd.churn, passing, seconds, logins_per_second),
        )
        return sample


async def _seat(server: Target, crowd: Remote, count: int, turn_seconds: float) -> None:
    """`count` players in matches, half of them on each protocol."""
    kinds: tuple[Kind, ...] = ("json+plays", "clip")
    for kind in kinds:
        names = await server.accounts(count // 4 * 2)
        await crowd.do(Crowd.arrive, kind, names)
        await crowd.do(Crowd.pair, names, turn_seconds)


async def _sample(server: Target, crowds: Sequence[Remote], seconds: float) -> Sample:
    async def postgres() -> float:
        return await server.postgres_cpu_seconds() if server.database_url else 0

    server.take_a_core()
    postgres_before, before, started = await postgres(), server.cpu_seconds(), time.monotonic()
    stolen_before = target.stolen_seconds()
    tallies = await asyncio.gather(*(crowd.do(Crowd.observe, seconds) for crowd in crowds))
    used, elapsed = server.cpu_seconds() - before, time.monotonic() - started
    stolen = target.stolen_seconds() - stolen_before
    latencies = [latency for tally in tallies for latency in _checked(tally).latencies]
    return Sample(latencies, used, await postgres() - postgres_before, stolen, elapsed)


def _crowds(stack: ExitStack, server: Target, count: int) -> list[Remote]:
    ports = server.telnet_port, server.http_port
    return [stack.enter_context(remote_crowd(*ports)) for _ in range(count)]


def _checked(tally: Tally) -> Tally:
    """A refused command or a dropped player would make the figures meaningless."""
    if tally.errors:
        raise RuntimeError(f"{len(tally.errors)} errors under load, such as {tally.errors[0]!r}")
    return tally


def _p99_ms(latencies: Sequence[float]) -> float:
    return statistics.quantiles(latencies, n=100, method="inclusive")[98] * 1000
