"""How the files beside this one were made. They are never made again by a later release.

In a checkout of commit de84a73: `PYTHONPATH=server:. python /path/to/write.py`.
"""

import asyncio
import gzip
import json
import subprocess
import tempfile
from pathlib import Path

from tests.support.databases import in_second_game
from tests.support.interruptions import leave
from tests.support.json_play import play_until, resign_game, start_match
from tests.support.match_files import MAT
from tests.support.postgres import PostgresCluster
from tests.support.server import GAMMOND, started
from tests.support.short_matches import finished_match
from tests.support.staff import bearer, operator

HERE = Path(__file__).parent
NAMES = "alice", "bob", "carol", "dave", "mallory"


async def fill(url):
    """Returns what the server said of its contents."""
    async with started(database_url=url, token_days=36_500) as server:
        alice, bob, carol, dave, _ = players = [await server.register(name) for name in NAMES]
        await finished_match(alice, bob)  # 1
        await alice.ask("analyse", match=1)
        await alice.expect("notice", topic="analysis")

        await start_match(carol, bob, length=1)  # 2
        await play_until(carol, bob, lambda state: state["outcome"])

        await in_second_game(alice, bob, length=3)  # 3
        await leave(alice, bob)

        await start_match(alice, carol, length=0)  # 4
        await resign_game(carol, alice)
        await leave(alice, carol)

        await server.http.post("/api/v1/imports", content=MAT, headers=bearer(alice))  # 5

        await start_match(carol, dave, length=3, clock={"reserve": 120, "delay": 12})  # 6
        await play_until(carol, dave, lambda state: state["seq"] > 8)
        await leave(dave, carol)

        await operator(server, "grant", name="alice", role="administrator")
        await bob.ask("report", name="mallory", text="Shouts all day.")
        await alice.ask("ban", target="mallory", duration="100y", reason="Shouting.")
        await alice.ask("ban", target="192.0.2.0/24", duration="100y")
        await bob.ask("preferences", set={"greedy": True})
        await dave.drop()
        while (await alice.ask("whois", name="dave")).get("status"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await alice.ask("message", name="dave", text="Grüsse '\\")

        paths = [f"/api/v1/matches/{number}" for number in (1, 2, 4, 5, "1/analysis")]
        answers = {}
        for path in paths:
            response = await server.http.get(path, headers=bearer(alice))
            answers[path] = response.raise_for_status().json()
        return {
            "tokens": {player.name: player.token for player in players},
            "ratings": {name: (await alice.ask("whois", name=name))["rating"] for name in NAMES},
            "saved": {"3": bob.state, "6": carol.state},
            "answers": answers,
        }


def keep(name, data):
    (HERE / name).write_bytes(gzip.compress(data, mtime=0))


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def main():
    with tempfile.TemporaryDirectory() as folder, PostgresCluster(fsync=False) as cluster:
        file, postgres = Path(folder, "gammond.sqlite3"), cluster.create_database()
        told = {"sqlite": asyncio.run(fill(f"sqlite:///{file}"))}
        keep("sqlite.gz", file.read_bytes())
        told["postgres"] = asyncio.run(fill(postgres))
        keep("postgres.sql.gz", output_of("pg_dump", "--no-owner", postgres))
        backup = output_of(*GAMMOND, "db", "backup", "-", "--database-url", postgres)
        (HERE / "postgres.backup").write_bytes(backup)
        keep("told.json.gz", json.dumps(told).encode())


if __name__ == "__main__":
    main()
