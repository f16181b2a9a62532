"""A single server and its Postgres, struck at random while matches are played."""

import asyncio
import random
import signal
import sys

from benchmarks.faults.crowd import Crowd
from benchmarks.faults.processes import Process
from benchmarks.faults.testimony import Testimony
from tests.support.postgres import PostgresCluster

RECOVERY_SECONDS = 100


async def play_through_faults(
    postgres: PostgresCluster, url: str, tables: int, kills: int, restarts: int, seed: int
) -> Testimony:
    """Each fault strikes at a random moment, once every table has played since the last."""
    chance, told = random.Random(seed), Testimony()
    faults = ["kill"] * kills + [("immediate", "fast")[n % 2] for n in range(restarts)]
    chance.shuffle(faults)
    server = Process("the server", ["--database-url", url])
    crowd = Crowd([server], tables, told, seed)

    async def all_play() -> None:
        if stuck := await crowd.go_on(RECOVERY_SECONDS):
            raise TimeoutError("\n".join(stuck))

    async with asyncio.TaskGroup() as group:
        supervisor = group.create_task(server.supervise())
        async with asyncio.timeout(RECOVERY_SECONDS):
            while not server.state:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        async with crowd.playing():
            for number, fault in enumerate(faults, 1):
                await all_play()
                await asyncio.sleep(chance.uniform(0, 0.5))
                print(f"{number}/{len(faults)} {fault}", file=sys.stderr)
                if fault == "kill":
                    await server.end(signal.SIGKILL)
                else:
                    await asyncio.to_thread(
                        postgres.restart, "fast" if fault == "fast" else "immediate"
                    )
            await all_play()
            async with asyncio.timeout(RECOVERY_SECONDS):
                while not told.timeouts:
                    await all_play()
            supervisor.cancel()  # first, or the players would be blamed for leaving
            await asyncio.wait([supervisor])
    told.contradictions += server.surprises()
    return told
