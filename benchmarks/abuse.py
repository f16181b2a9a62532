"""What misbehaving clients do to other people's matches, and to the server's memory.

    python -m benchmarks.abuse [SECONDS [KIND ...]]

Each kind of abuse gets a new server with default limits, on a throwaway Postgres. Twenty matches
are played there from 127.0.0.1, the only trusted address, and somebody logs in twice a second.
The abuse comes from other loopback addresses, which Linux has without any set-up.
"""

import asyncio
import itertools
import json
import statistics
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import uvloop

from benchmarks.load import target
from benchmarks.load.crowd import Crowd, remote_crowd
from benchmarks.load.players import PASSWORD
from benchmarks.load.target import Target
from tests.support.postgres import PostgresCluster

Abuse = Callable[[Target], Awaitable[object]]

_MATCHES = 20
_TURN_SECONDS = 0.5
_MEGABYTE = b"x" * 1_000_000
_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@asynccontextmanager
async def _connected(
    port: int, source: int
) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    """Being hung up on is an abuser's lot, and no error."""
    address = f"127.0.1.{source}", 0
    reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=address)
    try:
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            yield reader, writer
    finally:
        writer.transport.abort()


def _login(name: str, password: str = PASSWORD) -> bytes:
    return f"login abuse 1008 {name} {password}\r\n".encode()


async def nobody(server: Target) -> None:
    """No abuse"""


async def login_flood(server: Target) -> None:
    """500 connections from 10 addresses try passwords without pause"""
    names = await server.accounts(10, real_hashes=True)

    async def guess(number: int) -> None:
        body = json.dumps({"name": names[number % 10], "password": "a-wrong-guess"})
        request = (
            "POST /api/v1/tokens HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        )
        async with _connected(server.http_port, 1 + number % 10) as (reader, writer):
            while True:
                writer.write(request.encode())
                await reader.readuntil(b"}")

    await asyncio.gather(*map(guess, range(500)))


async def deaf(server: Target) -> None:
    """20 players ask for help without pause and never read"""

    async def ask(name: str) -> None:
        async with _connected(server.telnet_port, 1) as (_, writer):
            writer.write(_login(name))
            await _pour(writer, b"help\r\n" * 10_000, 100)

    await asyncio.gather(*map(ask, await server.accounts(20)))


async def trickle(server: Target) -> None:
    """1,000 connections, half telnet and half HTTP, send a byte a second"""

    async def drip(number: int) -> None:
        port = server.http_port if number % 2 else server.telnet_port
        await asyncio.sleep(number / 1000)
        async with _connected(port, 1 + number // 100) as (_, writer):
            writer.write(b"GET /")
            while not writer.is_closing():
                writer.write(b"a")
                await asyncio.sleep(1)

    await asyncio.gather(*map(drip, range(1000)))


async def endless_line(server: Target) -> None:
    """100 MB without a line end, to the telnet port and to the HTTP port"""

    async def send(port: int) -> None:
        async with _connected(port, 1) as (_, writer):
            writer.write(b"GET /")
            await _pour(writer, _MEGABYTE, 100)

    await asyncio.gather(send(server.telnet_port), send(server.http_port))


async def tiny_frames(server: Target) -> None:
    """20 websockets send one-byte messages without pause"""

    async def send() -> None:
        async with _connected(server.http_port, 1) as (reader, writer):
            writer.write(_UPGRADE)
            await reader.readuntil(b"\r\n\r\n")
            await _pour(writer, b"\x81\x81\0\0\0\0{" * 100_000, 100)

    await asyncio.gather(*(send() for _ in range(20)))


async def _pour(writer: asyncio.StreamWriter, data: bytes, times: int) -> None:
    for _ in range(times):
        if writer.is_closing():
            return
        writer.write(data)
        await writer.drain()


async def _time_logins(server: Target, name: str, durations: list[float]) -> None:
    for source in itertools.cycle(range(200, 250)):
        started = time.perf_counter()
        async with _connected(server.telnet_port, source) as (reader, writer):
            writer.write(_login(name))
            await reader.readuntil(f"1 {name} ".encode())
            durations.append(time.perf_counter() - started)
        await asyncio.sleep(0.5)


async def measure(postgres_url: str, abuse: Abuse, seconds: float) -> str:
    flags = "--no-bots", "--trusted-networks=127.0.0.1/32"
    async with target.server(postgres_url, *flags) as server:
        with remote_crowd(server.telnet_port, server.http_port) as crowd:
            names = await server.accounts(2 * _MATCHES)
            (newcomer,) = await server.accounts(1, real_hashes=True)
            await crowd.do(Crowd.arrive, "clip", names[:_MATCHES])
            await crowd.do(Crowd.arrive, "json", names[_MATCHES:])
            await crowd.do(Crowd.pair, names, _TURN_SECONDS)
            logins: list[float] = []
            memory = [server.memory_kb()]
            watching = asyncio.create_task(crowd.do(Crowd.observe, seconds))
            work = asyncio.gather(abuse(server), _time_logins(server, newcomer, logins))
            while not (await asyncio.wait([watching], timeout=0.1))[0]:
                memory.append(server.memory_kb())
            work.cancel()
            with suppress(asyncio.CancelledError):
                await work
    latencies, errors = watching.result().latencies, watching.result().errors
    cuts = statistics.quantiles(latencies, n=100)
    return (
        f"| {abuse.__doc__} | {len(latencies)} | {len(errors)} | {cuts[49] * 1000:.0f} "
        f"| {cuts[98] * 1000:.0f} | {max(logins, default=seconds) * 1000:.0f} "
        f"| {(max(memory) - memory[0]) / 1024:.0f} |"
    )


def main(seconds: float, kinds: list[str]) -> None:
    abuses = (nobody, login_flood, deaf, trickle, endless_line, tiny_frames)
    by_name = {abuse.__name__: abuse for abuse in abuses}
    if not by_name.keys() >= set(kinds):
        sys.exit(f"The kinds of abuse are {', '.join(by_name)}.")
    print("| Abuse | Actions | Errors | Median, ms | p99, ms | Slowest login, ms | Growth, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with PostgresCluster() as cluster:
        for kind in kinds or by_name:
            print(uvloop.run(measure(cluster.url, by_name[kind], seconds)), flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10, sys.argv[2:])
