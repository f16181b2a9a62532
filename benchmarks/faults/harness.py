"""A server and its Postgres, struck at random while matches are played."""

import asyncio
import math
import multiprocessing
import os
import random
import sys
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from benchmarks.faults.correspondents import Correspondent
from benchmarks.faults.players import Player, Testimony
from gammond import cli
from tests.support.ports import free_port
from tests.support.postgres import PostgresCluster

RECOVERY_SECONDS = 100
_TABLES_FOR_A_SLOW_PAIR = 5


class Server:
    """`gammond serve`, forked from a process that has done the imports, so it starts quickly."""

    def __init__(self, database_url: str) -> None:
        self.port = free_port()
        self._flags = [
            *("--database-url", database_url, "--http-port", str(self.port), "--telnet-port", "0"),
            *(
                "--trusted-networks",
                "127.0.0.1",
                "--no-bots",
                "--no-analyse-rated",
                "--cheap-password-hashes",
            ),
        ]
        self._forks = multiprocessing.get_context("forkserver")
        self._forks.set_forkserver_preload(["gammond.app", "gammond.cli.serve"])
        self.start()

    def start(self) -> None:
        self._process = self._forks.Process(target=_serve, args=(self._flags,))
        self._process.start()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(flags: list[str]) -> None:
    with Path(os.devnull).open("w") as sys.stdout:
        sys.argv = ["gammond", "serve", "--log-level", "warning", *flags]
        cli.main()


async def play_through_faults(
    cluster: PostgresCluster, url: str, tables: int, kills: int, restarts: int, seed: int
) -> Testimony:
    """Each fault strikes at a random moment, once every table has played since the last."""
    chance, told = random.Random(seed), Testimony()
    names = ("p_" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))
    players: list[Player | Correspondent] = []
    for _ in range(tables):
        inviter, invitee = next(names), next(names)
        players.append(Player(inviter, invitee, told, chance.random()))
        players.append(Player(invitee, None, told, chance.random()))
    for _ in range(math.ceil(tables / _TABLES_FOR_A_SLOW_PAIR)):
        inviter, invitee = next(names), next(names)
        players.append(Correspondent(inviter, invitee, told, chance.random()))
        players.append(Correspondent(invitee, None, told, chance.random()))
    faults = ["kill"] * kills + [("immediate", "fast")[n % 2] for n in range(restarts)]
    chance.shuffle(faults)
    server = Server(url)
    playing = [asyncio.create_task(player.run(server.port)) for player in players]
    try:
        for number, fault in enumerate(faults, 1):
            await _all_have_played(players)
            await asyncio.sleep(chance.uniform(0, 0.5))
            print(f"{number}/{len(faults)} {fault}", file=sys.stderr)
            if fault == "kill":
                server.kill()
                server.start()
            else:
                await asyncio.to_thread(cluster.restart, "fast" if fault == "fast" else "immediate")
        await _all_have_played(players)
        async with asyncio.timeout(RECOVERY_SECONDS):
            while not told.timeouts:
                await _all_have_played(players)
    finally:
        server.kill()
        for task in playing:
            task.cancel()
        await asyncio.gather(*playing, return_exceptions=True)
    return told


async def _all_have_played(players: list[Player | Correspondent]) -> None:
    for _ in range(2):  # the first update may have been sent before the fault
        for player in players:
            player.has_played.clear()
        for player in players:
            try:
                await asyncio.wait_for(player.has_played.wait(), RECOVERY_SECONDS)
            except TimeoutError:
                raise TimeoutError(f"play did not go on after {player.last_heard}") from None
