"""Comparing what the processes of a site have in memory with the database."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection

import httpx
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from benchmarks.faults.processes import Process
from benchmarks.faults.site import Site
from gammond.model.layout import SHARDS
from gammond.store.rereading import in_play
from gammond.store.tables.accounts import users
from tests.support.json_client import JsonClient

_POLL_SECONDS = 0.1


class Views:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._idle_tasks: dict[Process, float] = {}

    async def count_idle_tasks(self) -> None:
        """Before anyone has logged in. Any gateway may come to lead, and so to have the most."""
        site = self._site
        for asked, alike in ([site.lobby], site.lobbies), (site.hosts,) * 2, (site.gateways,) * 2:
            most = max([(await _metrics(each))["gammond_tasks"] for each in asked])
            self._idle_tasks |= dict.fromkeys(alike, most)

    async def differences(self, names: Collection[str], seconds: float) -> list[str]:
        """Those that last for `seconds`. News is on its way, so one look proves nothing."""
        deadline = time.monotonic() + seconds
        lasting = {subject: text async for subject, text in self._look(names)}
        while lasting and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
            lasting = {key: text async for key, text in self._look(names) if key in lasting}
        return [f"{subject}: {text}" for subject, text in lasting.items()]

    async def _look(self, names: Collection[str]) -> AsyncIterator[tuple[str, str]]:
        async for subject, seen, expected in self._comparisons(names):
            if seen != expected:
                yield subject, f"{seen}, and not {expected}"

    async def _comparisons(
        self, names: Collection[str]
    ) -> AsyncIterator[tuple[str, object, object]]:
        site = self._site
        playing = await in_play(site.database)
        ratings = {user.name: user.rating for user in await site.database.execute(select(users))}
        opponents = {m.players[seat]: m.players[1 - seat] for m in playing for seat in (0, 1)}
        for gateway in site.gateways:
            client = await JsonClient.connect(f"ws://127.0.0.1:{gateway.port}/ws")
            who = {each["name"]: each for each in (await client.ask("who", limit=200))["players"]}
            listed = (await client.ask("matches", limit=200))["matches"]
            await client.close()
            yield f"who is on at {gateway.name}", who.keys() ^ set(names), set()
            for name, status in who.items():
                seen = round(status["rating"], 2), status["opponent"]
                expected = round(ratings[name], 2), opponents.get(name)
                yield f"the rating and opponent of {name} at {gateway.name}", seen, expected
            scores = {(each["match"], *each["score"]) for each in listed}
            yield "the lobby's matches", scores ^ {(m.id, *m.score) for m in playing}, set()
        measured = {
            each: await _metrics(each) for each in (site.lobby, *site.hosts, *site.gateways)
        }
        for gauge, total in ("gammond_tables", len(playing)), ("gammond_shards", SHARDS):
            yield f"the hosts' {gauge}", sum(measured[each][gauge] for each in site.hosts), total
        for process, values in measured.items():
            yield f"failures of {process.name}", values["gammond_failures_total"], 0
            tasks = values["gammond_tasks"] - values.get("gammond_connectionsplayers", 0)
            yield f"tasks leaked by {process.name}", max(0, tasks - self._idle_tasks[process]), 0


async def _metrics(process: Process) -> dict[str, float]:
    """By name, with the values of any labels after it."""
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=30) as http:
        text = (await http.get(f"http://127.0.0.1:{process.port}/metrics")).text
    return {
        sample.name + "".join(sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
