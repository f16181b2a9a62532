"""How long a standby takes to replace a server that is killed, or frozen, amid 20 matches.

    python -m benchmarks.takeover [ROUNDS]

The time runs from the signal until the standby's /readyz answers. Every match is then resumed.
"""

import asyncio
import signal
import sys
import time
from contextlib import AsyncExitStack

import httpx
import uvloop
from websockets.asyncio.client import connect

from benchmarks.load import target
from benchmarks.load.crowd import Crowd, remote_crowd
from benchmarks.load.players import PASSWORD
from tests.support.ports import free_port
from tests.support.postgres import PostgresCluster

_MATCHES = 20
_STARTING_SECONDS = 10


async def measure(postgres_url: str, blow: signal.Signals) -> float:
    async with (
        target.scratch_database(postgres_url) as url,
        target.server_on(url, "--no-bots") as first,
        AsyncExitStack() as stack,
    ):
        port, names = free_port(), await first.accounts(2 * _MATCHES)
        standby = target.server_on(url, "--no-bots", "--standby", f"--http-port={port}")
        taking_over = asyncio.create_task(stack.enter_async_context(standby))
        with remote_crowd(first.telnet_port, first.http_port) as crowd:
            await crowd.do(Crowd.arrive, "json", names)
            await crowd.do(Crowd.pair, names, 1)
            await crowd.do(Crowd.observe, _STARTING_SECONDS)
            started = time.perf_counter()
            first.process.send_signal(blow)
            await taking_over
            async with httpx.AsyncClient(trust_env=False, verify=False) as client:
                (await client.get(f"http://127.0.0.1:{port}/readyz")).raise_for_status()
            seconds = time.perf_counter() - started
        for pair in zip(names[::2], names[1::2], strict=True):
            await _resume(port, *pair)
    return seconds


async def _resume(port: int, first: str, second: str) -> None:
    url = f"ws://127.0.0.1:{port}/ws"
    async with (
        asyncio.timeout(30),
        connect(url, proxy=None) as one,
        connect(url, proxy=None) as two,
    ):
        for socket, name, other in ((one, first, second), (two, second, first)):
            await socket.send(f'{{"type": "login", "name": "{name}", "password": "{PASSWORD}"}}')
            await socket.send(f'{{"type": "resume", "id": "resume", "name": "{other}"}}')
        async for message in two:
            if '"how":"resumed"' in str(message):
                return
    raise RuntimeError(f"the match of {first} and {second} did not resume")


def main(rounds: int) -> None:
    with PostgresCluster() as cluster:
        for blow in (signal.SIGKILL, signal.SIGSTOP):
            times = [uvloop.run(measure(cluster.url, blow)) for _ in range(rounds)]
            print(blow.name, *(f"{seconds:.2f} s" for seconds in times), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
