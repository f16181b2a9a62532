"""Tokens, held seats, missed events, and one connection taking over from another."""

import hashlib

import pytest

from tests.support import text_client
from tests.support.databases import rows_of
from tests.support.interruptions import come_back, log_out, only_saved, restarted, resumed
from tests.support.json_play import act, awaited, in_step, play_until, seated_pair

pytestmark = pytest.mark.both_arrangements


async def dropped(player, other):
    await player.drop()
    await other.until(lambda: other.state["disconnected"][player.seat])


async def test_a_token_is_stored_hashed_and_works_until_revoked(start_server, database_url):
    server = await start_server(database_url=database_url)
    alice = await server.register("alice")
    stored = str((await rows_of(database_url))["tokens"])
    digest = hashlib.sha256(alice.token.encode())
    assert alice.token not in stored
    assert digest.hexdigest() in stored or str(digest.digest()) in stored

    await log_out(await come_back(server, alice))
    assert await (await server.connect()).refusal("login", token=alice.token) == "bad_token"


async def test_events_are_numbered_without_a_gap_and_alike_for_both(server):
    players = await seated_pair(server)
    await play_until(*players, lambda state: state["seq"] > 20)
    first, second = ([e for m in p.heard for e in m.get("events", ())] for p in players)
    assert first == second
    assert [event["seq"] for event in first] == list(range(1, players[0].state["seq"] + 1))


async def test_a_seat_is_held_and_its_player_gets_what_they_missed(server):
    mover, absent = await awaited(*await seated_pair(server))
    match_id, seq = absent.state["match"], absent.state["seq"]
    await dropped(absent, mover)
    await act(mover)

    back = await come_back(server, absent, seen={match_id: seq})
    table = await back.expect("table", how="returned")
    assert back.welcome["matches"] == [match_id]
    assert [(e["seq"], e["kind"]) for e in table["events"]] == [
        (seq + 1, "disconnect"),
        (seq + 2, "move"),
    ]
    await in_step(back, mover)
    assert mover.state["disconnected"] == [False, False]
    await act(back)


async def test_who_missed_too_much_or_claims_too_much_gets_the_full_state(server):
    alice, bob = await seated_pair(server)
    await play_until(alice, bob, lambda state: state["seq"] > 20)
    for seen in (1, -5, 10**6):
        back = await come_back(server, alice, seen={alice.state["match"]: seen})
        table = await back.expect("table", how="returned")
        assert (table["events"], table["state"]) == ([], alice.state)


async def test_a_match_that_ends_during_the_absence_is_told_on_return(server):
    alice, bob = await seated_pair(server, length=1)
    await alice.ask("resign")
    await dropped(alice, bob)
    await bob.ask("accept")
    result = await (await come_back(server, alice)).expect("saved_match")
    assert result["outcome"] == {"winner": 1, "ending": "resigned"}
    assert result["ratings"][0]["after"] < 1500


async def test_a_text_opponent_hears_of_the_hold_and_then_fibss_line(start_server):
    server = await start_server(hold_seconds=0.2)
    alice, bob = await server.register("alice"), await text_client.player(server, "bob")
    await alice.ask("invite", name="bob", length=3)
    await bob.ask("join alice")
    await alice.drop()
    lines = await bob.through(r"^alice drops connection\. The game was saved\.$")
    assert "** The connection to alice is lost. The seat is held." in lines
    saved = await only_saved(await come_back(server, alice))
    assert (saved["why"], saved["blamed"]) == ("dropped", 0)


async def test_a_text_seat_is_saved_at_once(server):
    alice, bob = await server.register("alice"), await text_client.player(server, "bob")
    await alice.ask("invite", name="bob", length=3)
    await bob.ask("join alice")
    await bob.drop()
    update = await alice.expect("update")
    assert update["state"]["saved"] == {"why": "dropped", "blamed": 1}


async def test_a_replaced_connection_is_told_not_to_return_and_play_goes_on(server):
    mover, other = await awaited(*await seated_pair(server))
    newer = await server.login(mover.name)
    assert (await mover.expect("bye", why="replaced"))["reconnect"] is False
    await mover.closed()
    assert (await newer.expect("table", how="returned"))["state"] == mover.state
    await act(newer)
    assert (await other.expect("update"))["events"][0]["kind"] == "move"


async def test_a_match_begun_in_the_browser_is_finished_over_telnet(server):
    alice, bob = await seated_pair(server, length=1)
    await dropped(alice, bob)
    telnet = await text_client.login(server, "alice", mode="telnet")
    await bob.until(lambda: bob.state["disconnected"] == [False, False])
    await bob.ask("resign")
    await telnet.expect("bob wants to resign")
    await telnet.send("accept")
    await telnet.expect("You win the 1 point match")
    await bob.until(lambda: bob.state["outcome"] == {"winner": 0, "ending": "resigned"})


async def test_after_a_restart_a_text_player_resumes_by_invitation(server, start_server):
    await seated_pair(server)
    server = await restarted(server, start_server)
    alice, bob = await server.login("alice"), await text_client.login(server, "bob")
    saved = await only_saved(alice)
    assert (saved["why"], saved["blamed"]) == ("restart", None)
    await bob.ask("invite alice")
    assert await alice.unread("table") == []
    await alice.ask("join", name="bob")
    await resumed(alice)
    await bob.expect("running match was loaded")
