"""What history costs in a large Postgres database against a small one, and what it does to play.

    python -m benchmarks.history

The exit status is 1 if a page costs more than twice as much in the large database.
"""

import asyncio
import itertools
import os
import platform
import statistics
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from typing import Annotated, NamedTuple

import httpx
import typer

from benchmarks.load.crowd import Crowd, remote_crowd
from benchmarks.load.target import Target, scratch_database, server_on
from benchmarks.seeding import Size, name_of, seed
from tests.support.postgres import PostgresCluster

_MOST_GROWTH = 2
_ROUNDS = 4
_WARM_UP_REQUESTS = 12
_PLAYERS, _TURN_SECONDS = 200, 0.5
_READERS = 8
_FLAGS = "--no-bots", "--log-level=warning"


class Site(NamedTuple):
    size: Size
    server: Target
    http: httpx.AsyncClient

    async def get(self, path: str) -> httpx.Response:
        return (await self.http.get(path)).raise_for_status()

    async def cpu_seconds(self) -> float:
        """Of the server, its worker processes and Postgres."""
        workers = sum(sum(child.cpu_times()[:2]) for child in self.server.process.children())
        return float(workers + self.server.cpu_seconds() + await self.server.postgres_cpu_seconds())


class Cost(NamedTuple):
    median_ms: float
    cpu_ms: float


def main(
    divisor: Annotated[int, typer.Option(min=1, max=10, help="Shrinks both databases.")] = 1,
    requests: Annotated[int, typer.Option(min=_ROUNDS, help="For each page and size.")] = 200,
    seconds: Annotated[float, typer.Option(min=1, help="The length of a sample of play.")] = 5,
) -> None:
    """Seed two databases in a throwaway Postgres, and time a real server on each."""
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with PostgresCluster() as cluster:
        growth = asyncio.run(_run(cluster.url, Size().divided_by(divisor), requests, seconds))
    raise typer.Exit(growth > _MOST_GROWTH)


async def _run(postgres_url: str, size: Size, requests: int, seconds: float) -> float:
    async with AsyncExitStack() as stack:
        sites = []
        for each in (size.divided_by(10), size):
            url = await stack.enter_async_context(scratch_database(postgres_url))
            await seed(url, each)
            print(f"Seeded {each}", flush=True)
            server = await stack.enter_async_context(server_on(url, *_FLAGS))
            address = f"http://127.0.0.1:{server.http_port}/api/v1"
            http = httpx.AsyncClient(base_url=address, trust_env=False, timeout=120)
            sites.append(Site(each, server, await stack.enter_async_context(http)))
        growth = await _compare_pages(sites, requests)
        await _play_beside_readers(sites[-1], seconds)
    return growth


def _pages(site: Site) -> dict[str, list[str]]:
    """Addresses of each kind, for many players or many places, so that no one row stays hot."""
    size, busy = site.size, f"/users/{name_of(1)}"
    names = [name_of(n) for n in range(2, size.players, size.players // 100)]
    early = range(size.matches // 20, size.matches // 10, size.matches // 2000)
    months = [f"since=2022-{month:02}-01&until=2022-{month:02}-28" for month in range(1, 13)]
    recent = range(size.matches - 99, size.matches + 1)
    low = f"{size.players * 9 // 10}_1260.0_1"
    return {
        "Profile": [f"/users/{name}" for name in names],
        "Profile, busy player": [busy],
        "History, first page": [f"/users/{name}/matches" for name in names],
        "Busy player's first page": [f"{busy}/matches"],
        "  a deep page": [f"{busy}/matches?cursor={n}" for n in early],
        "  by result, deep": [f"{busy}/matches?result=lost&cursor={n}" for n in early],
        "  finished, deep": [f"{busy}/matches?result=finished&cursor={n}" for n in early],
        "  by a result never had": [f"{busy}/matches?result=void"],
        "  by opponent": [f"{busy}/matches?opponent={name}" for name in names],
        "  by date": [f"{busy}/matches?{month}" for month in months],
        "  by date, deep": [f"{busy}/matches?since=2021-01-01&cursor={n}" for n in early],
        "  by date and result": [f"{busy}/matches?{month}&result=won" for month in months],
        "  rating history": [f"{busy}/ratings"],
        "  head-to-head": [f"{busy}/versus/{name}" for name in names],
        "Leaderboard": ["/leaderboard"],
        "Leaderboard, deep": [f"/leaderboard?cursor={low}"],
        "Match record": [f"/matches/{n}" for n in recent],
    }


async def _compare_pages(sites: list[Site], requests: int) -> float:
    """Returns the worst growth. The sites take turns, so that other load falls on both alike."""
    print(f"\n{'':28}{'median ms':>22}{'CPU ms':>24}\n{'':28}" + "    small   large  ratio" * 2)
    pages, worst = [_pages(site) for site in sites], 0.0
    for kind in pages[0]:
        paths = [itertools.cycle(each[kind]) for each in pages]
        rounds: list[list[Cost]] = [[], []]
        for site, cycle in zip(sites, paths, strict=True):
            await _cost(site, cycle, _WARM_UP_REQUESTS)
        for _ in range(_ROUNDS):
            for site, cycle, costs in zip(sites, paths, rounds, strict=True):
                costs.append(await _cost(site, cycle, requests // _ROUNDS))
        row = f"{kind:28}"
        for small, large in zip(*map(_typical, rounds), strict=True):
            row += f"{small:9.1f}{large:8.1f}{large / small:7.2f}"
            worst = max(worst, large / small)
        print(row, flush=True)
    return worst


def _typical(costs: list[Cost]) -> Cost:
    medians, cpu = zip(*costs, strict=True)
    return Cost(statistics.median(medians), statistics.mean(cpu))


async def _cost(site: Site, paths: Iterator[str], count: int) -> Cost:
    before, times = await site.cpu_seconds(), []
    for path in itertools.islice(paths, count):
        started = time.perf_counter()
        await site.get(path)
        times.append(time.perf_counter() - started)
    return Cost(statistics.median(times) * 1000, (await site.cpu_seconds() - before) / count * 1000)


async def _play_beside_readers(site: Site, seconds: float) -> None:
    """The time from a roll or a move to its confirmation, with and without readers in turn."""
    pages = _pages(site)
    records = pages["Match record"]
    loads = {
        "nobody reads": [],
        "history pages": pages["History, first page"] + pages["  a deep page"],
        "records and exports": [p + end for p in records for end in ("?positions=true", ".mat")],
    }
    latencies: dict[str, list[float]] = {name: [] for name in loads}
    served = dict.fromkeys(loads, 0)
    server = site.server
    with remote_crowd(server.telnet_port, server.http_port) as crowd:
        names = await server.accounts(_PLAYERS)
        await crowd.do(Crowd.arrive, "clip", names)
        await crowd.do(Crowd.pair, names, _TURN_SECONDS)
        for _, (name, paths) in itertools.product(range(_ROUNDS), loads.items()):
            cycle, deadline = itertools.cycle(paths), time.monotonic() + seconds
            readers = asyncio.gather(*(_read(site, cycle, deadline) for _ in range(_READERS)))
            tally = await crowd.do(Crowd.observe, seconds)
            served[name] += sum(await readers)
            if tally.errors:
                raise RuntimeError(f"play went wrong: {tally.errors[0]}")
            latencies[name] += tally.latencies
    print(f"\n{_PLAYERS // 2} matches in play, {_READERS} readers that never pause")
    for name, times in latencies.items():
        cuts = statistics.quantiles(times, n=100, method="inclusive")
        print(
            f"{name:28}median {cuts[49] * 1000:5.1f} ms, p99 {cuts[98] * 1000:5.1f} ms, "
            f"{len(times)} commands, {served[name] / seconds / _ROUNDS:.0f} requests/s"
        )


async def _read(site: Site, paths: Iterator[str], deadline: float) -> int:
    count = 0
    for path in paths:
        if time.monotonic() > deadline:
            break
        await site.get(path)
        count += 1
    return count


if __name__ == "__main__":
    typer.run(main)
