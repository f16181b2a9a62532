"""Start sites of one and of several processes, drive them over loopback, and print their costs."""

import gc
import os
import platform
import resource
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from benchmarks.cluster import lobby, turns
from benchmarks.load.target import Build
from tests.support.postgres import PostgresCluster

_PLAYERS = 150
_SIZES = [2, 4]
_LOADS = [30, 150, 400]


class Part(StrEnum):
    TURNS = "turns"
    LOBBY = "lobby"


class Wire(StrEnum):
    CLIP = "clip"
    JSON = "json"


def main(
    only: Annotated[list[Part] | None, typer.Argument(help="By default, both.")] = None,
    size: Annotated[list[int], typer.Option(min=1, help="Gateways, and as many hosts.")] = _SIZES,
    load: Annotated[list[int], typer.Option(min=1, help="Turns a second a process.")] = _LOADS,
    most_turns: Annotated[int, typer.Option(help="Leave out a site with more a second.")] = 800,
    protocol: Annotated[list[Wire] | None, typer.Option(help="By default, both.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Samples of each site at each load.")] = 3,
    seconds: Annotated[float, typer.Option(min=0.1, help="The length of a sample.")] = 2,
    users: Annotated[int, typer.Option(min=100, help="How many are in the lobby.")] = 1000,
    beside: Annotated[list[Path] | None, typer.Option(help="Another checkout's sites too.")] = None,
) -> None:
    """Measure each role's CPU and memory. Options that take a list may be repeated."""
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    builds = [Build(), *map(Build, beside or ())]
    protocols = [each.value for each in protocol or Wire]
    plan = turns.Plan(builds, size, protocols, load, most_turns, _PLAYERS, rounds, seconds)

    async def run(postgres_url: str) -> None:
        reports = {
            Part.TURNS: turns.report(postgres_url, plan),
            Part.LOBBY: lobby.report(postgres_url, users, 2 * seconds),
        }
        for part in only or Part:
            async for line in reports[part]:
                print(line, flush=True)

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.disable()  # its pauses would be blamed on the site
    with PostgresCluster(max_connections=500) as cluster:
        uvloop.run(run(cluster.url))


if __name__ == "__main__":
    typer.run(main)
