"""Start a real server on Postgres, drive it over loopback, and print what it costs."""

import asyncio
import os
import platform
from contextlib import ExitStack
from enum import StrEnum
from typing import Annotated

import typer

from benchmarks.load import scenarios
from benchmarks.load.scenarios import Plan
from benchmarks.load.target import leave_a_core
from tests.support.postgres import PostgresCluster


class Scenario(StrEnum):
    TURN_COST = "turn_cost"
    FULL_HOUSE = "full_house"
    MEMORY = "memory"
    CROWDING = "crowding"
    START_UP = "start_up"
    SOAK = "soak"


def main(
    only: Annotated[list[Scenario] | None, typer.Argument(help="By default, all.")] = None,
    users: Annotated[int, typer.Option(min=100, help="The size of a full house.")] = 10_000,
    seconds: Annotated[float, typer.Option(min=1, help="The length of a sample.")] = 15,
    soak_minutes: Annotated[float, typer.Option(min=0.1)] = 20,
    postgres_url: Annotated[
        str, typer.Option(help="A server to create scratch databases on; by default a new one.")
    ] = "",
) -> None:
    """Measure a server under load."""
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    leave_a_core()
    with ExitStack() as stack:
        url = postgres_url or stack.enter_context(PostgresCluster()).url
        asyncio.run(_run(only or list(Scenario), Plan(url, users, seconds, soak_minutes)))


async def _run(chosen: list[Scenario], plan: Plan) -> None:
    for scenario in chosen:
        async for row in getattr(scenarios, scenario)(plan):
            print(f"{row.measure:44}{row.value:7.1f} {row.unit:12}{row.note}", flush=True)


if __name__ == "__main__":
    typer.run(main)
