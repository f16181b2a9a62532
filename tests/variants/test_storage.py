"""Variants on each database: through a restart, a backup and its checks."""

from gammond.formats.reading.record import parse_record
from gammond.formats.verify import verify_record
from tests.cli.test_db import db
from tests.support import luck
from tests.support.databases import problems_in, rows_of
from tests.support.interruptions import restarted
from tests.support.json_play import act, awaited, resign_game, start_match
from tests.support.tournaments import Cup, concede, places

LAYOUT = "variant", "board", "pinned", "hit", "phase", "turn", "dice"


async def both(enter):
    return [await enter(name, variants=True) for name in ("ann", "bob")]


def layout(state):
    return {field: state[field] for field in LAYOUT}


def ratings(table):
    return [(round(each["rating"]), each["experience"]) for each in table["players"]]


async def test_a_live_match_goes_on_after_a_restart(start_server, database_url):
    server = await start_server(database_url=database_url)
    ann, bob = await both(server.register)
    await start_match(ann, bob, 1, variant="tavli")
    await resign_game(bob, ann)
    match = await start_match(ann, bob, 2, variant="tavli")
    await resign_game(ann, bob)
    await act(ann)
    await act(bob)
    for _ in range(6):
        await act((await awaited(ann, bob))[0])
    before = layout((await awaited(ann, bob))[0].state)
    assert before["variant"] == "plakoto"

    server = await restarted(server, start_server, database_url=database_url)
    ann, bob = await both(server.login)
    table = await ann.expect("table", how="resumed")
    await bob.expect("table")
    assert layout(table["state"]) == before
    assert ratings(table) == [(1510, 1), (1490, 1)]
    await resign_game(ann, bob)
    record = await server.http.get(f"/api/v1/matches/{match}")
    assert verify_record(parse_record(record.text)).passed
    assert await problems_in(database_url) == []


async def test_a_tournament_and_a_doublet_still_to_name_are_stored_and_backed_up(
    start_server, database_url, tmp_path, monkeypatch
):
    server = await start_server(database_url=database_url)
    ann, bob = await both(server.register)
    cup = await Cup.started(server, ann, ann, bob, terms={"length": 1, "variant": "nardy"})
    await concede(bob, ann)
    assert places(await cup.finished()) == {"ann": 1, "bob": 2}
    luck.open_with(monkeypatch, (2, 1), (2, 1))
    match = await start_match(ann, bob, 1, variant="acey_deucey", correspondence=True)
    await ann.ask("move", match=match, notation="bar/23 bar/24")
    assert (await ann.ask("inbox"))["matches"][0]["decision"] == "choose"
    await ann.ask("choose", match=match, die=4)  # its table is loaded anew for this
    assert (await ann.ask("state", match=match))["state"]["dice"] == [4, 4]
    await server.stop()

    file, copy = tmp_path / "nightly.backup", f"sqlite:///{tmp_path}/restored.sqlite3"
    await db("backup", file, "--database-url", database_url)
    await db("restore", file, "--database-url", copy)
    stored, restored = await rows_of(database_url), await rows_of(copy)
    assert [row for row in stored["journal"] if row not in restored["journal"]] == []
    assert restored["ratings"] == stored["ratings"] != []
    assert await problems_in(copy) == []
