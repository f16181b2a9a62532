"""The CPU of a turn in several builds, side by side."""

import asyncio
import statistics
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from benchmarks.load import target
from benchmarks.load.crowd import Kind
from benchmarks.load.scenarios import Sample, racing, sprint
from benchmarks.load.target import Build, Target
from tests.support.postgres import PostgresCluster

_PLAYERS = 400
_PROTOCOLS = [kind for kind in get_args(Kind) if kind != "relay"]


def main(
    builds: Annotated[list[str], typer.Argument(help="Each is CHECKOUT or CHECKOUT:PYTHON.")],
    protocol: Annotated[list[str], typer.Option(help="May be repeated.")] = _PROTOCOLS,
    rounds: Annotated[int, typer.Option(min=2, help="Each build plays a second in each.")] = 8,
    together: Annotated[
        bool, typer.Option(help="Play at once on one core, so that a busy machine slows all alike.")
    ] = False,
) -> None:
    """Compare each build with the relay, and with the first build."""
    if unknown := set(protocol).difference(_PROTOCOLS):
        raise typer.BadParameter(f"{unknown.pop()} is not one of {', '.join(_PROTOCOLS)}")
    for checkout, _ in map(_build, builds):
        if not (checkout / "server/gammond").is_dir():  # the installed package would stand in
            raise typer.BadParameter(f"{checkout} is not a checkout of gammond")
    target.leave_a_core()
    with PostgresCluster() as cluster:
        for kind in protocol:
            samples = asyncio.run(_race(cluster.url, builds, cast(Kind, kind), rounds, together))
            _report(kind, builds, samples)


def _build(argument: str) -> Build:
    checkout, _, python = argument.partition(":")
    return Build(Path(checkout), python or sys.executable)


async def _race(
    postgres_url: str, builds: Sequence[str], kind: Kind, rounds: int, together: bool
) -> list[Sequence[Sample]]:
    """The relay's samples, and then each build's."""
    async with AsyncExitStack() as stack:
        relay = await stack.enter_async_context(target.relay())
        entrants: list[tuple[Target, Kind, list[str]]] = [
            (relay, "relay", relay.new_names(_PLAYERS))
        ]
        for build in map(_build, builds):
            server = await stack.enter_async_context(target.server(postgres_url, build=build))
            entrants.append((server, kind, await server.accounts(_PLAYERS)))
        crowds = stack.enter_context(ExitStack())
        # All at once, since a crowd that is frozen for long misses its pings.
        contenders = await asyncio.gather(*(racing(crowds, *each) for each in entrants))
        table = [
            await asyncio.gather(*(sprint(*each) for each in contenders))
            if together
            else [await sprint(*each) for each in contenders]
            for _ in range(rounds)
        ]
    return list(zip(*table, strict=True))


def _report(kind: str, builds: Sequence[str], samples: list[Sequence[Sample]]) -> None:
    relay, first = Sample.total(samples[0]), samples[1]
    print(f"{kind}: relay {relay.turn_us:.0f} µs")
    for build, own in zip(builds, samples[1:], strict=True):
        total = Sample.total(own)
        shares = [mine.turn_us / theirs.turn_us for mine, theirs in zip(own, first, strict=True)]
        lower, median, upper = statistics.quantiles(shares, method="inclusive")
        print(
            f"  {build}\n    {total.turn_us / relay.turn_us:.2f} x relay, "
            f"{median:.2f} x the first (quartiles {lower:.2f}, {upper:.2f}); {total}",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
