"""Tournaments that run themselves, over real sockets."""

import asyncio
import csv
import io
import re
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from gammond.model.phrases import Phrase
from gammond.store.tables.tournaments import pairings as stored_pairings
from tests.support import text_client as text
from tests.support.databases import problems
from tests.support.json_client import Refused
from tests.support.json_play import act, awaited
from tests.support.server import PASSWORD, run_command, spawned
from tests.support.staff import bearer, operator
from tests.support.tournaments import Cup, absentees, concede, pairings, places, players


async def rating(server, name):
    return (await server.http.get(f"/api/v1/users/{name}")).json()["rating"]


async def later_name_concedes(client):
    while True:
        table = await client.expect("table")
        if client.name == max(table["state"]["players"]):
            with suppress(Refused):
                await client.ask("concede", match=table["match"])


async def both_have_moved(first, second):
    for player in (first, second):
        await player.expect("table", how="started")
    moved = set()
    while len(moved) < 2:
        player, _ = await awaited(first, second)
        moved |= {player.name} if "move" in player.allowed else set()
        await act(player)


@pytest.mark.parametrize("format", ["knockout", "consolation", "double", "swiss", "league"])
async def test_each_format_runs_to_its_end(server, format):
    everyone = await players(server, "ann bob cy dee eve")
    playing = [asyncio.create_task(later_name_concedes(each)) for each in everyone]
    cup = await Cup.started(server, everyone[0], *everyone, format=format, draw="random")
    tournament = await cup.finished()
    for task in playing:
        task.cancel()

    assert (tournament["winners"], places(tournament)["ann"]) == (["ann"], 1)
    assert len(places(tournament)) == 5
    played = [each for each in pairings(tournament).values() if None not in each["players"]]
    assert all(each["winner"] == min(each["players"]) for each in played)
    assert len({each["match"] for each in played}) == len(played)
    assert await problems(server) == []
    page = await server.http.get(f"/tournaments/{cup.id}")
    assert all(f'href="/matches/{each["match"]}"' in page.text for each in played)


@pytest.mark.both_arrangements
async def test_a_knockout_from_entry_to_its_records(start_server, database_url):
    server = await start_server(database_url=database_url)
    ann, bob, cy, dee = await players(server, "ann bob cy dee")
    plan = {"name": "=Cup <b>", "places": 4, "start_when_full": True, "final_length": 3}
    cup = await Cup.set_up(server, ann, ann, bob, cy, **plan)
    await dee.ask("enter_tournament", tournament=cup.id, nonce="abc")
    await concede(dee, ann)
    await ann.ask("tournament_say", tournament=cup.id, text="<i>Good luck")
    await concede(cy, bob)
    await concede(ann, bob)
    await bob.expect("notice", tournament=cup.id, text="You have won '=Cup <b>'!")

    reply = await cy.ask("tournament", tournament=cup.id)
    assert places(reply["tournament"]) == {"bob": 1, "ann": 2, "cy": 3, "dee": 3}
    assert [line["text"] for line in reply["chat"]] == ["<i>Good luck"]
    assert pairings(reply["tournament"])["main-2-1"]["score"] == [0, 3]
    assert reply["tournament"]["terms"]["clock"] == {"reserve": 120, "delay": 12}
    [listed] = (await cy.ask("tournaments", finished=True))["tournaments"]
    assert listed["winners"] == ["bob"]
    for path in ("/", "/players/bob", "/tournaments", f"/tournaments/{cup.id}"):
        page = (await server.http.get(path)).text
        assert ("=Cup &lt;b&gt;" in page, "<i>Good" in page) == (True, False), path
    sheet = (await server.http.get(f"{cup.path}/standings.csv")).content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(sheet)))[1] == ["1", "bob", "2", "0", "", "0", "'=Cup <b>"]
    archive = (await server.http.get(f"{cup.path}/matches.zip")).content
    assert len(zipfile.ZipFile(io.BytesIO(archive)).namelist()) == 3
    assert await problems(server) == []

    exported = (await server.http.get("/api/v1/account/export", headers=bearer(ann))).json()
    assert exported["tournament_entries"][0]["place"] == 2
    assert exported["tournament_chat"][0]["text"] == "<i>Good luck"
    await ann.ask("delete_account", password=PASSWORD)
    page = (await server.http.get(f"/tournaments/{cup.id}")).text
    assert (">ann<" in page, "Good luck" in page, "Deleted_" in page) == (False, False, True)


async def test_no_shows_forfeit_unrated_and_the_bracket_completes(server):
    [ann] = await players(server, "ann")
    bob, cy, dee = await absentees(server, "bob cy dee")
    cup = await Cup.started(server, ann, ann, bob, cy, dee, wait_seconds=1)
    await ann.expect("notice", text="dee forfeits to you in 'Cup'.")
    tournament = await cup.finished()
    outcomes = [(each["decision"], each["winner"]) for each in pairings(tournament).values()]
    assert outcomes == [("walkover", "ann"), ("walkover", None), ("bye", "ann")]
    assert places(tournament) == {"ann": 1, "bob": 2, "cy": 2, "dee": 2}
    assert [await rating(server, name) for name in ("ann", "dee")] == [1500, 1500]


async def test_a_league_plays_ahead_of_an_absent_player(server):
    present = await players(server, "ann bob cy")
    [dee] = await absentees(server, "dee")
    playing = [asyncio.create_task(later_name_concedes(each)) for each in present]
    cup = await Cup.started(server, dee, *present, dee, format="league")
    await cup.until(lambda now: sum(bool(p["winner"]) for p in pairings(now).values()) == 3)
    playing.append(asyncio.create_task(later_name_concedes(await server.login("dee"))))
    tournament = await cup.finished()
    for task in playing:
        task.cancel()
    assert places(tournament) == {"ann": 1, "bob": 2, "cy": 3, "dee": 4}
    assert {each["decision"] for each in pairings(tournament).values()} == {"played"}


async def test_a_deadline_does_not_fall_while_the_server_is_down(start_server):
    server = await start_server()
    ann, bob = await absentees(server, "ann bob")
    cup = await Cup.started(server, ann, ann, bob)
    await server.parts.in_each("tasks", "cancel")
    passed = datetime.now(UTC) - timedelta(hours=1)
    await server.parts.database.execute(update(stored_pairings).values(deadline=passed))
    await server.stop()
    cup.server = await start_server()
    await concede(await cup.server.login("ann"), await cup.server.login("bob"))
    assert pairings(await cup.finished())["main-1-1"]["decision"] == "played"


async def test_a_backup_holds_a_tournament_in_progress(
    server, start_server, sqlite_url, postgres_url, tmp_path
):
    ann, bob, cy = await absentees(server, "ann bob cy")
    cup = await Cup.started(server, ann, ann, bob, cy, format="swiss")
    await cup.rule("pause", reason="Supper")
    await cup.post("chat", text="Back soon")
    before, backup = await cup.read(), tmp_path / "backup"
    assert (await run_command("db", "backup", backup, database_url=sqlite_url))[0] == 0
    assert (await run_command("db", "restore", backup, database_url=postgres_url))[0] == 0
    cup.server = await start_server(database_url=postgres_url)
    ann = cup.director = await cup.server.login("ann")
    assert await cup.read() == before
    assert (await ann.ask("tournament", tournament=cup.id))["chat"][0]["text"] == "Back soon"
    assert (await Cup.set_up(cup.server, ann)).id == cup.id + 1


@pytest.mark.both_arrangements
async def test_who_leaves_and_stays_away_loses_the_match(server):
    ann, bob = await players(server, "ann bob")
    cup = await Cup.started(server, ann, ann, bob, wait_seconds=1)
    await both_have_moved(ann, bob)
    await bob.ask("leave")
    assert (await cup.finished())["winners"] == ["ann"]
    assert await rating(server, "bob") < 1500


async def test_who_leaves_comes_back_by_accepting_and_then_the_other_must_be_there(server):
    ann, bob = await players(server, "ann bob")
    cup = await Cup.started(server, ann, ann, bob)
    await both_have_moved(ann, bob)
    await bob.ask("leave")
    await bob.expect("invited")
    await bob.ask("preferences", set={"ready": True})
    assert await ann.refusal("invite", name="bob", length=3) == "pairing_binds"
    await ann.socket.close()
    await bob.ask("join", name="ann")
    await bob.until(
        lambda: any(
            m.get("saved", m).get("blamed") == 0 for m in bob.heard if m["type"].startswith("saved")
        )
    )
    ann = await server.login("ann")
    await concede(ann, bob, "resumed")
    assert (await cup.finished())["winners"] == ["bob"]


async def test_a_fibs_client_enters_is_invited_and_reads_the_standings(server):
    [ann] = await players(server, "ann")
    cup = await Cup.set_up(server, ann, ann)
    bob = await text.player(server, "bob")
    assert (await bob.ask("tournaments"))[0] == "#1 'Cup' (Knockout, 1 entered, open)"
    assert await bob.ask("tournament enter 1") == ["** You have entered 'Cup'."]
    assert await bob.ask("tourney withdraw 1") == ["** You have withdrawn from 'Cup'."]
    await bob.ask("tournament enter #1")
    await cup.post("start")
    await bob.expect("^12 operator 'Cup' has begun.")
    await bob.expect("^12 operator You play ann in 'Cup'. Who is not ready within 10 minutes")
    await bob.expect("^ann wants to play a 1 point match with you.")
    await bob.expect("^Type 'join ann' to accept.")
    assert "must be played first" in (await bob.ask("decline ann"))[0]
    assert await bob.ask("tournament pairings 1") == [" Final: ann is to play bob."]
    assert await ann.unread("table") == []
    await bob.send("join ann")
    await ann.ask("concede", match=(await ann.expect("table"))["match"])
    await bob.expect("^12 operator You have won 'Cup'!")
    standings = await bob.ask("tournament standings 1")
    assert [line.split() for line in standings[-3:-1]] == [
        ["1", "bob", "1", "0"],
        ["2", "ann", "0", "1"],
    ]


@pytest.mark.both_arrangements
async def test_one_join_seats_two_fibs_clients_and_to_ignore_the_invitation_forfeits(server):
    [ann] = await players(server, "ann")
    bob, cy = await text.player(server, "bob"), await text.player(server, "cy")
    first = await Cup.set_up(server, ann, ann, wait_seconds=1)
    await bob.ask("tournament enter 1")
    await first.post("start")
    assert (await first.finished())["winners"] == ["ann"]

    second = await Cup.set_up(server, ann)
    for client in (bob, cy):
        await client.ask("tournament enter 2")
    await second.post("start")
    await cy.expect("^Type 'join bob' to accept.")
    await cy.send("join bob")
    await bob.expect("^board:")


@pytest.mark.both_arrangements
async def test_a_ban_a_deletion_and_a_voided_match_leave_it_consistent(server):
    ann, bob, cy, dee = await players(server, "ann bob cy dee")
    cup = await Cup.started(server, ann, ann, bob, cy, dee, format="consolation")
    voided = (await ann.expect("table"))["match"]
    await dee.expect("table")
    await operator(server, "void", match=voided, reason="A test.")
    assert (await ann.expect("table"))["match"] != voided
    await operator(server, "ban", target="cy", duration="1d", reason="A test.")
    await dee.ask("delete_account", password=PASSWORD)
    await bob.expect("table")
    await concede(ann, bob)
    tournament = await cup.finished()
    assert sorted(places(tournament).values()) == [1, 2, 3, 3]
    assert sorted(line["act"] for line in tournament["log"]) == [
        "start",
        "void",
        "withdraw",
        "withdraw",
    ]
    assert await problems(server) == []


async def test_one_person_can_try_a_tournament_with_house_bots(start_server):
    server = await start_server(no_bots=False, engine_workers=1)
    [ann] = await players(server, "ann")
    cup = await Cup.set_up(server, ann, places=3, house_bots=True, format="league")
    assert await cup.post("start") == "too_few_entrants"
    await cup.post("entries")
    await cup.post("start")
    playing = asyncio.create_task(later_name_concedes(ann))
    tournament = await cup.finished()
    playing.cancel()
    assert list(places(tournament)) in (
        ["BeginnerBot", "CasualBot", "ann"],
        ["CasualBot", "BeginnerBot", "ann"],
    )


async def test_a_variant_is_not_entered_unawares(server):
    ann, bob = await players(server, "ann bob")
    terms = {"length": 1, "variant": "plakoto", "correspondence": True}
    cup = await Cup.set_up(server, ann, terms=terms)
    assert "The game is Plakoto." in (await server.http.get(f"/tournaments/{cup.id}")).text
    assert await bob.refusal("enter_tournament", tournament=cup.id) == "needs_variants"
    cy = await text.player(server, "cy")
    assert "type 'variants on'" in (await cy.ask("tournament enter 1"))[0]
    assert (await cup.read())["entrants"] == []
    await cy.ask("variants on")
    assert "each time that you log in" in (await cy.ask("tournament enter 1"))[0]
    warning = Phrase.TOURNAMENT_IS_VARIANT(tournament="Cup").in_english()
    await cup.rule("add", player="bob")
    await bob.expect("notice", text=warning)
    await cup.post("start")
    await bob.expect("notice", text=warning)


async def test_a_live_clock_that_runs_out_before_the_first_move_is_a_walkover(server):
    ann, bob = await players(server, "ann bob")
    cup = await Cup.started(server, ann, ann, bob)
    match_id = (await ann.expect("table"))["match"]
    await bob.expect("table")
    idle, other = await awaited(ann, bob)
    server.parts.add_to_stopwatches(200)
    assert await other.refusal("concede", match=match_id) == "match_over"
    final = pairings(await cup.finished())["main-1-1"]
    assert (final["decision"], final["winner"]) == ("walkover", other.name)
    assert await rating(server, idle.name) == 1500


async def test_kills_lose_nothing_and_pair_nobody_twice(sqlite_url):
    async with spawned(database_url=sqlite_url) as server:
        ann, bob, cy, dee = await players(server, "ann bob cy dee")
        cup = await Cup.started(server, ann, ann, bob, cy, dee)
        interrupted = (await bob.expect("table"))["match"]
        await concede(dee, ann)
        await server.kill()
    async with spawned(database_url=sqlite_url) as cup.server:
        ann, bob, cy = [await cup.server.login(name) for name in ("ann", "bob", "cy")]
        assert await concede(cy, bob, "resumed") == interrupted
        await concede(bob, ann)
        tournament = await cup.finished()
    assert sorted(each["match"] for each in pairings(tournament).values()) == [1, 2, 3]
    assert (await run_command("db", "check", database_url=sqlite_url))[0] == 0


async def test_the_sentences_of_the_rules_stand_apart(server):
    [ann] = await players(server, "ann")
    plan = {"final_length": 3, "min_rating": 1000, "max_rating": 2000, "declared_bots": True}
    cup = await Cup.set_up(server, ann, ann, **plan)
    page = await server.http.get(f"/tournaments/{cup.id}", headers=bearer(ann))
    assert "Declared bots may enter." in page.text
    assert re.findall(r"\w+\.(?:<b>)?[A-Z][a-z]+", page.text) == []
