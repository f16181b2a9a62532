"""What commit de84a73 stored opens whole: its SQLite file, its Postgres dump and its backup."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

from tests.support.command_line import gammond
from tests.support.databases import problems_in
from tests.support.interruptions import resumed, standing
from tests.support.json_client import Refused
from tests.support.json_play import play_until, resign_game
from tests.support.programs import require_program
from tests.support.short_matches import finished_match
from tests.support.staff import bearer

FILES = Path(__file__).with_name("released")
FOR_EVER = 100_000  # days: the saved matches must not expire as these files age


def unpacked(name):
    return gzip.decompress((FILES / name).read_bytes())


TOLD = json.loads(unpacked("told.json.gz"))
"""What that release said of each database's contents."""


def without_additions(value, earlier):
    """Later releases may add fields."""
    if isinstance(value, dict) and isinstance(earlier, dict):
        return {key: without_additions(value[key], earlier[key]) for key in earlier if key in value}
    if isinstance(value, list) and isinstance(earlier, list) and len(value) == len(earlier):
        return list(map(without_additions, value, earlier))
    return value


async def go_on(first, second):
    """Logging in may have resumed the match already, or called the opponent to it."""
    for player, request, other in ((first, "resume", second), (second, "join", first)):
        if not await player.unread("table"):
            await player.ask(request, name=other.name)
    await resumed(first, second)


async def assert_errors_are_cards(server, players):
    sources = []
    for player in players:
        answer = await server.http.get("/api/v1/practice/next?source=error", headers=bearer(player))
        if (card := answer.json())["id"]:
            sources.append(card["source"])
    assert "error" in sources


async def assert_whole(start_server, url, told, same_in_saved_matches):
    server = await start_server(database_url=url, saved_match_days=FOR_EVER)
    assert await problems_in(url) == []
    alice, bob, carol, dave = players = [await server.connect() for _ in range(4)]
    for player, name in zip(players, ("alice", "bob", "carol", "dave"), strict=True):
        await player.enter("login", token=told["tokens"][name])
        assert player.name == name
        assert (await standing(server, name))[0] == pytest.approx(told["ratings"][name], abs=0.01)

    for path, answer in told["answers"].items():
        response = await server.http.get(path, headers=bearer(alice))
        assert without_additions(response.json(), answer) == answer, path
    assert (await server.http.get("/api/v1/matches/5")).status_code == 404  # a private import
    await assert_errors_are_cards(server, players)
    assert (await dave.expect("message"))["text"] == "Grüsse '\\"
    assert bob.welcome["preferences"]["greedy"]
    assert [each["text"] for each in (await alice.ask("reports"))["reports"]] == ["Shouts all day."]
    bans = (await alice.ask("bans"))["bans"]
    assert {ban["target"] for ban in bans} == {"mallory", "192.0.2.0/24"}
    with pytest.raises(Refused, match="banned"):
        await server.login("mallory")

    for match_id, first, second in (("3", alice, bob), ("6", dave, carol)):
        await go_on(first, second)
        for field in same_in_saved_matches:
            saved = told["saved"][match_id][field]
            assert without_additions(first.state[field], saved) == saved, field
        assert bool(first.state["clocks"]) == (match_id == "6")
        later = first.state["seq"] + 4
        await play_until(first, second, lambda state, later=later: state["seq"] > later)
        await resign_game(first, second, "backgammon")
        assert second.state["outcome"]["winner"] == second.seat
    await go_on(alice, carol)  # the settled session
    assert alice.state["score"] == [1, 0]
    assert await finished_match(bob, await server.register("erin")) == 7
    await server.login("dave")  # with the password

    checked = gammond("db", "check", "--database-url", url)
    assert (checked.returncode, checked.stdout) == (0, "Checked 7 matches and 6 accounts.\n")


WHOLE_POSITION = "match", "score", "game", "board", "turn", "dice", "cube", "commitment"


async def test_its_sqlite_file(start_server, sqlite_url, tmp_path):
    (tmp_path / "gammond.sqlite3").write_bytes(unpacked("sqlite.gz"))
    await assert_whole(start_server, sqlite_url, TOLD["sqlite"], WHOLE_POSITION)


def load_dump(url):
    command = require_program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", url
    subprocess.run(command, input=unpacked("postgres.sql.gz"), check=True)


async def test_its_postgres_dump(start_server, postgres_url):
    load_dump(postgres_url)
    await assert_whole(start_server, postgres_url, TOLD["postgres"], WHOLE_POSITION)


async def test_its_backup(start_server, database_url):
    restored = gammond("db", "restore", FILES / "postgres.backup", "--database-url", database_url)
    assert restored.stdout.endswith("and voided 2 unfinished games.\n"), restored.stderr
    await assert_whole(start_server, database_url, TOLD["postgres"], ("match", "score"))
