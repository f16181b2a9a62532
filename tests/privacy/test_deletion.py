"""Deleting an account."""

import re
from pathlib import Path

import pytest

from tests.support.databases import problems_in, rows_of
from tests.support.json_play import seated_pair, start_match
from tests.support.server import PASSWORD
from tests.support.short_matches import finished_match
from tests.support.staff import BEHIND_PROXY, bearer, operator, register_from, session

MATCH_FILE = Path(__file__).parents[1] / "formats" / "files" / "short.mat"


async def test_nothing_personal_is_left_and_the_opponent_keeps_all(start_server, database_url):
    server = await start_server(database_url=database_url, **BEHIND_PROXY)
    zelda = await register_from(server, "zelda", "203.0.113.7")
    bob, carol = await server.register("bob"), await server.register("carol")
    match = await finished_match(zelda, bob)
    await carol.ask("logout")
    await carol.closed()
    await zelda.ask("account", email="zelda@example.org")
    await zelda.ask("preferences", set={"timezone": "Asia/Tokyo"})
    await zelda.ask("message", name="carol", text="this is zelda")
    await zelda.ask("report", name="bob", text="he insulted zelda")
    await operator(server, "grant", name="zelda")
    uploaded = await server.http.post(
        "/api/v1/imports", content=MATCH_FILE.read_bytes(), headers=bearer(zelda)
    )
    assert uploaded.status_code == 201
    record = (await server.http.get(f"/api/v1/matches/{match}")).json()
    assert await zelda.refusal("delete_account") == "wrong_password"

    await zelda.ask("delete_account", password=PASSWORD)

    await zelda.expect("bye", text="Your account is deleted.")
    after = (await server.http.get(f"/api/v1/matches/{match}")).json()
    name = after["players"][0]
    assert re.fullmatch("Deleted_[a-z]{6}", name)
    assert str(after) == str(record).replace("zelda", name)
    rows = await rows_of(database_url)
    assert not re.search("zelda|203.0.113.7|Tokyo", str(rows))
    assert (len(rows["matches"]), rows["imports"], len(rows["tokens"])) == (1, [], 1)
    assert (await operator(server, "staff")).data == {"staff": []}
    assert await bob.refusal("message", name=name, text="x") == "unknown_user"
    for old_or_new in ("zelda", name):
        assert await session(server, name=old_or_new, password=PASSWORD) == "bad_login"
    assert (await server.register("zelda")).welcome["you"]["experience"] == 0
    assert await problems_in(database_url) == []


@pytest.mark.both_arrangements
async def test_deletion_loses_the_matches_in_play_and_the_saved_ones(server):
    alice, bob = await seated_pair(server)
    await alice.ask("leave")
    carol = await server.register("carol")
    await start_match(alice, carol)

    response = await server.http.post(
        "/api/v1/account/deletion", json={"password": PASSWORD}, headers=bearer(alice)
    )

    assert response.status_code == 204
    await alice.expect("bye", why="removed")
    await carol.until(lambda: carol.state["outcome"])
    saved = await bob.expect("saved_match")
    assert saved["outcome"] == carol.state["outcome"] == {"winner": 1, "ending": "conceded"}
    for name in ("bob", "carol"):
        assert (await bob.ask("whois", name=name))["rating"] > 1500


async def test_a_guest_needs_no_password(server):
    guest = await server.connect()
    await guest.enter("guest")
    assert await guest.refusal("recovery_code") == "needs_account"

    await guest.ask("delete_account")

    assert await (await server.connect()).refusal("login", token=guest.token) == "bad_token"
