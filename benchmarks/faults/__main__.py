"""Strike a server in the middle of play, then check what was stored.

python -m benchmarks.faults [--matches 50] [--kills 100] [--restarts 20] [--seed 1]
python -m benchmarks.faults --cluster [--matches 12] [--faults 1000] [--hosts 2] [--seed 1]
python -m benchmarks.faults --cluster --partitions [the same]

Everything runs on loopback, against a Postgres, a broker and servers that this program starts.
"""

import argparse
import gc
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence

import uvloop

from benchmarks.faults.audit import audit
from benchmarks.faults.harness import play_through_faults
from benchmarks.faults.site import Fault, Site
from benchmarks.faults.site_harness import FAULTS, PARTITIONS, Findings, Trial, draw_rounds
from benchmarks.faults.testimony import Testimony
from tests.support.nats import NatsServer
from tests.support.postgres import PostgresCluster

_PATIENCE_SECONDS = 25
_RECOVERY_SECONDS = 10
_HANDOVER_SECONDS = 1


async def _strike_a_server(
    postgres: PostgresCluster, url: str, options: argparse.Namespace
) -> Findings:
    tables, kills, restarts = options.matches or 50, options.kills, options.restarts
    print(f"{tables} tables, {kills} kills, {restarts} restarts")
    return Findings(await play_through_faults(postgres, url, tables, kills, restarts, options.seed))


async def _strike_a_site(
    postgres: PostgresCluster, url: str, options: argparse.Namespace
) -> Findings:
    kinds = PARTITIONS if options.partitions else FAULTS
    tables, rounds = options.matches or 12, list(draw_rounds(kinds, options.faults, options.seed))
    print(f"{tables} tables, {options.faults} faults in {len(rounds)} rounds")
    with NatsServer() as broker:
        site = Site(postgres, url, broker, options.hosts, relayed=options.partitions)
        trial = Trial(site, tables, options.seed, _PATIENCE_SECONDS)
        async with trial.under_way():
            await trial.endure(rounds)
    found = trial.found
    counts = Counter(fault for faults in rounds for fault in faults)
    print("fault, times, alone; until all tables went on; longest wait (median, 90%, most)")
    for fault in kinds:
        alone, waits = found.recoveries[fault], found.waits[fault]
        print(f"{fault!s:34}{counts[fault]:4}{len(alone):4}   {_spread(alone)}   {_spread(waits)}")
    own_exits = Counter(p.name for p in site.processes for _, status in p.exits if status == 1)
    print(f"exits on being given up, or on starting in an outage: {dict(own_exits)}")
    found.problems += _too_slow(found)
    return found


def _too_slow(found: Findings) -> Iterator[str]:
    for fault, times in found.recoveries.items():
        if fault.target == "host":
            yield from (f"{fault}: back after {t:.1f} s" for t in times if t > _RECOVERY_SECONDS)
    for seconds in found.waits[Fault("SIGTERM", "host")]:
        if seconds > _HANDOVER_SECONDS:
            yield f"a handover paused play for {seconds:.2f} s"


def _spread(seconds: Sequence[float]) -> str:
    if not seconds:
        return "-"
    ninetieth = sorted(seconds)[len(seconds) * 9 // 10]
    return f"{statistics.median(seconds):.2f} {ninetieth:.2f} {max(seconds):.2f}"


def _describe(told: Testimony) -> None:
    rolls = sum(event["kind"].endswith("roll") for event in told.events.values())
    print(f"confirmed: {len(told.events)} actions, {rolls} rolls, {len(told.ratings)} results")
    fates = Counter(
        c.refusal or ("accepted" if c.answered_at else "cut off") for c in told.commands
    )
    print(f"commands: {dict(fates)}; {len(told.broken)} connections broken")
    print(f"by correspondence: {len(told.deadlines)} deadlines, {told.timeouts} flags fallen")


async def _run(options: argparse.Namespace) -> int:
    started = time.monotonic()
    with PostgresCluster() as postgres:
        url = postgres.create_database()
        strike = _strike_a_site if options.cluster else _strike_a_server
        found = await strike(postgres, url, options)
        print(f"{time.monotonic() - started:.0f} s")
        verdict = await audit(url, found.told)
    _describe(found.told)
    excess = verdict.overcharges
    print(f"charged beyond the player's own time, in {len(excess)} decisions: {_spread(excess)}")
    print(f"of those, by more than a second: {sum(seconds > 1 for seconds in excess)}")
    problems = [*found.problems, *verdict.problems, *verdict.unfair_charges]
    print(*problems, f"{len(problems)} problems", sep="\n")
    return int(bool(problems))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cluster", action="store_true")
    parser.add_argument("--partitions", action="store_true")
    numbers = {"matches": 0, "kills": 100, "restarts": 20, "faults": 1000, "hosts": 2, "seed": 1}
    for flag, default in numbers.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    gc.set_threshold(10_000, 10, 1_000_000)  # a full collection would pass for the server's pause
    sys.exit(uvloop.run(_run(parser.parse_args())))


if __name__ == "__main__":
    main()
