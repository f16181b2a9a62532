"""What anonymous views of the longest possible import cost: `python -m benchmarks.long_match`."""

import asyncio
import tempfile
import time
from contextlib import suppress
from itertools import islice
from random import Random

import httpx
import psutil

from benchmarks.seeding import random_actions
from gammond.app.single import running
from gammond.formats.writing import Format, write_match
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.terms import Terms
from gammond.runtime.settings import Settings

ACTIONS = 24_900


def processor_seconds() -> float:
    """Of this process, which holds both the server and its client, and of the workers."""
    me = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (me, *me.children()))


async def view(http: httpx.AsyncClient, label: str, path: str) -> None:
    used, started = processor_seconds(), time.perf_counter()
    answer = (await http.get(path)).raise_for_status()
    used, waited = processor_seconds() - used, time.perf_counter() - started
    print(f"{label:32} {used:5.2f} s CPU {waited:5.2f} s wall {len(answer.content) / 1e6:5.2f} MB")


async def abandon(http: httpx.AsyncClient, path: str) -> None:
    with suppress(httpx.TimeoutException):
        await http.get(path, timeout=0.2)


async def measure(http: httpx.AsyncClient) -> None:
    account = {"name": "alice", "password": "long enough"}
    await http.post("/api/v1/session", json={"action": "register", **account})
    http.cookies.clear()
    token = (await http.post("/api/v1/tokens", json=account)).json()["token"]
    for terms in Terms(0), Terms(3):
        entries = [Entry(action) for action in islice(random_actions(Random(1), terms), ACTIONS)]
        log = MatchLog(("alice", "bob"), terms, entries)
        upload = await http.post(
            "/api/v1/imports?shared=true",
            content=write_match(log, Format.MAT),
            headers={"Authorization": f"Bearer {token}"},
        )
        upload.raise_for_status()
    await http.get("/matches/2")  # these start the workers
    await http.get("/matches/1?at=20000")
    await view(http, "a short match's page", "/matches/2")
    await view(http, "page", "/matches/1")
    await view(http, "page again, at another move", "/matches/1?at=100")
    for label in ("record with positions", "the same again"):
        await view(http, label, "/api/v1/matches/1?positions=true")
    used = processor_seconds()
    await asyncio.gather(*(abandon(http, f"/matches/1?at={3500 * n}") for n in range(1, 5)))
    await view(http, "short page after 4 abandoned", "/matches/2")
    await http.get("/api/v1/matches/1.mat")  # waits for whatever is left of them
    print(f"{'4 abandoned, that, and a .mat':32} {processor_seconds() - used:5.2f} s CPU")


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/gammond.sqlite3"
        settings = Settings(
            database_url=url, telnet_port=0, http_port=0, no_bots=True, analyse_rated=False
        )
        async with running(settings) as server:
            address = f"http://127.0.0.1:{server.ports.http}"
            async with httpx.AsyncClient(base_url=address, timeout=300, trust_env=False) as http:
                await measure(http)


if __name__ == "__main__":
    asyncio.run(main())
