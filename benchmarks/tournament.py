"""Run a Swiss and a knockout of scripted players over real sockets, and kill the server meanwhile.

python -m benchmarks.tournament [--players 256] [--kills 3] [--turns 4] [--seed 1]

Everything runs on loopback, against a Postgres cluster and a server that this program starts.
"""

import argparse
import asyncio
import json
import random
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from string import ascii_lowercase

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.faults.processes import Process
from benchmarks.faults.testimony import Json
from gammond.model.pairings import Decision, Format, Pairing, Progress, Slot
from gammond.store.database import Database
from gammond.store.maintenance.check import check_database
from gammond.tournaments import systems
from tests.support.postgres import PostgresCluster

MOST_SECONDS = 900
_PAUSE_SECONDS = 0.2
_RUNNING = "/api/v1/tournaments?status=running"
_STEPS = ("roll", "move")


@dataclass
class Report:
    matches: int = 0
    server_cpu_seconds: float = 0
    pairing_cpu_seconds: float = 0
    """For the slowest round, paired again here."""
    bounds: dict[str, float] = field(default_factory=dict)
    """By histogram of the server's, the bucket that held its worst value."""
    problems: list[str] = field(default_factory=list)


class Entrant:
    """Logs in again whenever it is cut off, and concedes on one of its first few turns."""

    def __init__(self, name: str, turns: int, seed: float, winners: dict[int, str]) -> None:
        self.token = ""
        self.has_account = asyncio.Event()
        self._name, self._turns, self._winners = name, turns, winners
        self._chance = random.Random(seed)

    async def run(self, port: int) -> None:
        while True:
            with suppress(OSError, WebSocketException):
                url = f"ws://127.0.0.1:{port}/ws"
                async with connect(url, proxy=None, ping_interval=None) as server:
                    await server.send(json.dumps(self._entry()))
                    async for text in server:
                        if request := self._answer(json.loads(text)):
                            await server.send(json.dumps(request))
            await asyncio.sleep(_PAUSE_SECONDS * (1 + 4 * self._chance.random()))

    def _entry(self) -> Json:
        if self.token:
            return {"type": "login", "id": "enter", "token": self.token}
        return {"type": "register", "id": "enter", "name": self._name, "password": "correct-horse"}

    def _answer(self, message: Json) -> Json | None:
        match message:
            case {"type": "ok", "id": "enter", "token": token}:
                self.token = token or self.token
                self.has_account.set()
            case {"type": "error", "id": "enter"}:
                return self._entry()
            case {"type": "table" | "update", "state": state}:
                return self._decide(state)
        return None

    def _decide(self, state: Json) -> Json | None:
        if state["outcome"]:
            self._winners[state["match"]] = state["players"][state["outcome"]["winner"]]
        allowed = state["allowed"][state["players"].index(self._name)]
        kind = next((step for step in _STEPS if step in allowed), None)
        if kind == "move" and self._chance.random() < 1 / self._turns:
            return {"type": "concede", "match": state["match"]}
        steps = {"steps": self._chance.choice(state["plays"])} if kind == "move" else {}
        return (
            {"type": kind, "match": state["match"], "seq": state["seq"], **steps} if kind else None
        )


async def run(url: str, format: Format, players: int, kills: int, turns: int, seed: int) -> Report:
    chance, report = random.Random(seed), Report()
    winners: dict[int, str] = {}
    names = ("p_" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))
    entrants = [Entrant(name, turns, chance.random(), winners) for name in islice(names, players)]
    rounds = (players - 1).bit_length()
    expected = players // 2 * rounds if format is Format.SWISS else players - 1
    server = Process("the server", ["--database-url", url])
    supervisor = asyncio.create_task(server.supervise())
    playing = [asyncio.create_task(entrant.run(server.port)) for entrant in entrants]
    site = f"http://127.0.0.1:{server.port}"
    try:
        async with (
            asyncio.timeout(MOST_SECONDS),
            httpx.AsyncClient(base_url=site, timeout=60, trust_env=False) as http,
        ):
            path = await _start(http, entrants, format)
            for number in range(1, kills + 1):
                while len(winners) < expected * number // (kills + 1):  # noqa: ASYNC110
                    await asyncio.sleep(chance.uniform(0, _PAUSE_SECONDS))
                await _note_metrics(http, report)
                await server.end(signal.SIGKILL)
            while (await _get(http, _RUNNING)).json()["tournaments"]:  # noqa: ASYNC110
                await asyncio.sleep(_PAUSE_SECONDS)
            tournament = (await _get(http, path)).json()
            await _note_metrics(http, report)
    finally:
        for task in (supervisor, *playing):
            task.cancel()
        await asyncio.gather(supervisor, *playing, return_exceptions=True)
    await _audit(url, tournament, winners, expected, report)
    report.pairing_cpu_seconds = _slowest_pairing(tournament, format)
    return report


async def _start(http: httpx.AsyncClient, entrants: list[Entrant], format: Format) -> str:
    async def post(path: str, by: Entrant, body: Json | None = None) -> Json:
        await by.has_account.wait()
        response = await http.post(path, json=body, headers={"Authorization": f"Bearer {by.token}"})
        answer: Json = response.raise_for_status().json()
        return answer

    plan = {"name": "Benchmark", "format": format, "terms": {"length": 1}}
    path = f"/api/v1/tournaments/{(await post('/api/v1/tournaments', entrants[0], plan))['id']}"
    for entrant in entrants:
        await post(f"{path}/entries", entrant)
    await post(f"{path}/start", entrants[0])
    return path


async def _get(http: httpx.AsyncClient, path: str) -> httpx.Response:
    while True:
        with suppress(httpx.HTTPError):  # the server is starting
            return (await http.get(path)).raise_for_status()
        await asyncio.sleep(_PAUSE_SECONDS)


async def _note_metrics(http: httpx.AsyncClient, report: Report) -> None:
    for family in text_string_to_metric_families((await _get(http, "/metrics")).text):
        if family.name == "process_cpu_seconds":
            report.server_cpu_seconds += family.samples[0].value
        elif family.name == "gammond_failures" and family.samples[0].value:
            report.problems.append("background work failed")
        elif buckets := [each for each in family.samples if each.name.endswith("_bucket")]:
            bound = next(each.labels["le"] for each in buckets if each.value == buckets[-1].value)
            report.bounds[family.name] = max(report.bounds.get(family.name, 0), float(bound))


async def _audit(
    url: str, tournament: Json, winners: dict[int, str], expected: int, report: Report
) -> None:
    database = Database(url)
    try:
        findings = await check_database(database, lambda *_: None)
    finally:
        await database.close()
    played = [p for part in tournament["rounds"] for p in part["pairings"] if p["match"]]
    report.matches = len(played)
    checks = {
        "it did not finish": tournament["status"] == "finished",
        "a pairing has no match, or two": findings.matches == len(played) == expected,
        "two players met twice": len({frozenset(p["players"]) for p in played}) == len(played),
        "a result was lost": winners.items() <= {p["match"]: p["winner"] for p in played}.items(),
        "someone has no place": len(tournament["standings"]) == tournament["entries"],
    }
    report.problems += findings.problems + [text for text, holds in checks.items() if not holds]


def _slowest_pairing(tournament: Json, format: Format) -> float:
    """In CPU seconds, which a busy machine does not stretch. The first round loads networkx."""
    seeds = {each["name"]: each["seed"] for each in tournament["entrants"]}
    made: dict[Slot, Pairing] = {}
    progress = Progress(
        format, {n: n for n in seeds.values()}, made, rounds=len(tournament["rounds"])
    )
    slowest = 0.0
    for part in tournament["rounds"]:
        started = time.process_time()
        systems.due(progress)
        slowest = max(slowest, time.process_time() - started)
        for each in part["pairings"]:
            slot, (first, second) = Slot.parse(each["id"]), map(seeds.get, each["players"])
            made[slot] = Pairing(slot, (first, second), Decision.PLAYED, seeds[each["winner"]])
    return slowest


async def _run_both(players: int, kills: int, turns: int, seed: int) -> int:
    problems = 0
    with PostgresCluster() as cluster:
        for format in (Format.SWISS, Format.KNOCKOUT):
            started = time.monotonic()
            report = await run(cluster.create_database(), format, players, kills, turns, seed)
            print(
                f"{format}: {players} players, {report.matches} matches, {kills} kills, "
                f"{time.monotonic() - started:.0f} s\n"
                f" server CPU: {report.server_cpu_seconds:.1f} s\n"
                f" CPU to pair the slowest round: {report.pairing_cpu_seconds * 1000:.0f} ms"
            )
            for name, bound in report.bounds.items():
                print(f" worst of {name}: at most {bound:g}")
            print(*report.problems, f" {len(report.problems)} problems", sep="\n", flush=True)
            problems += len(report.problems)
    return int(bool(problems))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in {"players": 256, "kills": 3, "turns": 4, "seed": 1}.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    options = parser.parse_args()
    sys.exit(asyncio.run(_run_both(options.players, options.kills, options.turns, options.seed)))


if __name__ == "__main__":
    main()
