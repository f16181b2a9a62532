"""Kill the server and restart Postgres in the middle of play, then check what was stored.

python -m benchmarks.faults [--matches 50] [--kills 100] [--restarts 20] [--seed 1]

Everything runs on loopback, against a Postgres cluster and a server that this program starts.
"""

import argparse
import asyncio
import sys
import time

from benchmarks.faults.audit import audit
from benchmarks.faults.harness import play_through_faults
from tests.support.postgres import PostgresCluster


async def _run(tables: int, kills: int, restarts: int, seed: int) -> int:
    started = time.monotonic()
    with PostgresCluster() as cluster:
        url = cluster.create_database()
        told = await play_through_faults(cluster, url, tables, kills, restarts, seed)
        problems = await audit(url, told)
    rolls = sum(event["kind"].endswith("roll") for event in told.events.values())
    print(
        f"{tables} tables, {kills} kills, {restarts} restarts, {time.monotonic() - started:.0f} s"
    )
    print(f"confirmed: {len(told.events)} actions, {rolls} rolls, {len(told.ratings)} results")
    print(f"by correspondence: {len(told.deadlines)} deadlines, {told.timeouts} flags fallen")
    print(*problems, f"{len(problems)} problems", sep="\n")
    return int(bool(problems))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in {"matches": 50, "kills": 100, "restarts": 20, "seed": 1}.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    options = parser.parse_args()
    sys.exit(asyncio.run(_run(options.matches, options.kills, options.restarts, options.seed)))


if __name__ == "__main__":
    main()
