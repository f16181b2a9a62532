"""Who is to blame for a saved match without a clock, and what comes of it."""

import pytest

from tests.support import text_client
from tests.support.databases import execute
from tests.support.engine import needs_engine
from tests.support.interruptions import (
    come_back,
    leave,
    log_out,
    only_saved,
    restarted,
    resume,
    standing,
)
from tests.support.json_play import act, awaited, resign_game, seated_pair, start_match
from tests.support.short_matches import finished_match

LONG_AGO = (
    "UPDATE matches SET changed_at = '2001-01-01 00:00:00', absent_since = '2001-01-01 00:00:00'",
    "UPDATE journal SET at_ms = 978307200000",
)


async def test_the_blame_lies_with_whoever_left_last(server):
    alice, bob = await seated_pair(server)
    assert await leave(alice, bob) == alice.seat
    await resume(alice, bob)
    assert await leave(bob, alice) == bob.seat


@pytest.mark.parametrize(("seconds", "staller_blamed"), [(290, False), (300, True)])
async def test_a_staller_may_be_left_after_five_minutes(server, pass_time, seconds, staller_blamed):
    staller, waiter = await awaited(*await seated_pair(server))
    await pass_time(server, seconds)
    for player in (staller, waiter):
        assert len(await player.unread("notice")) == staller_blamed
    assert await leave(waiter, staller) == (staller if staller_blamed else waiter).seat


@needs_engine
async def test_a_house_bot_hurries_nobody(start_server, pass_time):
    server = await start_server(no_bots=False)
    alice = await server.register("alice")
    await alice.ask("invite", name="BeginnerBot", length=1)
    await alice.until(lambda: "move" in alice.allowed)
    await pass_time(server, 300)
    assert await alice.unread("notice") == []


async def test_only_a_decision_ends_stalling(server, pass_time):
    staller, waiter = await awaited(*await seated_pair(server))
    await pass_time(server, 200)
    await staller.ask("nonce", nonce="busy")
    await staller.drop()
    staller = await come_back(server, staller)
    await pass_time(server, 100)
    await staller.ask("resign")
    assert await leave(waiter, staller) == staller.seat

    await resume(staller, waiter)
    await waiter.ask("reject")
    await pass_time(server, 400)
    await act(staller)
    assert await leave(waiter, staller) == waiter.seat


async def test_to_repeat_a_rejected_resignation_is_to_stall(server, pass_time):
    pest, victim = await awaited(*await seated_pair(server))
    await pest.ask("resign")
    for _ in range(3):
        await victim.ask("reject")
        await pest.ask("resign")
        await pass_time(server, 100)
    assert await leave(victim, pest) == pest.seat


async def test_between_games_only_a_player_who_is_ready_can_be_kept_waiting(server, pass_time):
    alice, bob = await seated_pair(server)
    await resign_game(alice, bob)
    await pass_time(server, 400)
    await alice.ask("next_game")
    assert await leave(alice, bob) == alice.seat


@pytest.mark.parametrize("answer", [None, "decline", "logout"])
async def test_the_blame_moves_to_who_ignores_a_call_to_resume(server, pass_time, answer):
    alice, bob = await seated_pair(server)
    await leave(alice, bob)
    await bob.ask("preferences", set={"ready": False})
    await bob.ask("gag", name="alice")
    await alice.ask("resume", name="bob")
    await pass_time(server, 290)
    assert (await only_saved(alice))["blamed"] == alice.seat
    if answer:
        await bob.ask(answer, **({"name": "alice"} if answer == "decline" else {}))
    else:
        await pass_time(server, 10)
    assert (await alice.expect("saved_match"))["saved"] == {"why": "ignored", "blamed": bob.seat}


async def test_a_busy_player_ignores_nothing(server, pass_time):
    alice, bob = await seated_pair(server)
    await leave(alice, bob)
    await alice.ask("resume", name="bob")
    await start_match(bob, await server.register("carol"))
    assert await alice.refusal("resume", name="bob") == "opponent_playing"
    await pass_time(server, 1000)
    assert (await only_saved(alice))["blamed"] == alice.seat


async def test_the_blamed_player_is_warned_at_login_and_may_concede(server_on_each_database):
    server = server_on_each_database
    alice, bob = await seated_pair(server)
    await log_out(alice, bob)
    telnet = await text_client.login(server, "alice")
    await telnet.expect("Type 'invite bob' to resume it. You lose it when 30 days have passed.")
    alice, bob = await server.login("alice"), await server.login("bob")
    assert (await alice.expect("blamed"))["saved"][0]["players"] == ["alice", "bob"]
    assert await bob.unread("blamed") == []

    await alice.ask("concede", name="bob")
    result = await bob.expect("saved_match")
    assert result["outcome"] == {"winner": 1, "ending": "conceded"}
    assert await alice.refusal("concede", name="bob") == "no_saved_match"
    assert await standing(server, "bob") == (pytest.approx(result["ratings"][1]["after"]), 5)
    assert (await alice.ask("rematch"))["invitation"]["to"] == "bob"


async def test_only_the_wronged_player_can_offer_to_drop_a_saved_match(server):
    alice, bob = await seated_pair(server)
    saved_id = alice.state["match"]
    await leave(alice, bob)
    assert await alice.refusal("invite", name="bob", length=1) == "saved_match_waits"
    offer = (await bob.ask("seek", length=1))["offer"]
    assert await alice.refusal("accept_offer", offer=offer["id"]) == "saved_match_waits"
    assert (await alice.ask("seek", length=1))["offer"]

    assert (await bob.ask("invite", name="alice", length=1))["invitation"]["replaces"] == saved_id
    await alice.ask("join", name="bob")
    assert (await bob.expect("saved_match", match=saved_id))["outcome"]["ending"] == "void"


async def test_in_the_end_the_blamed_player_loses_and_a_blameless_match_is_void(
    start_server, database_url
):
    server = await start_server(database_url=database_url)
    await leave(*await seated_pair(server))
    await seated_pair(server, names=("carol", "dave"))

    server = await restarted(server, start_server, database_url=database_url)
    bob, carol = await server.login("bob"), await server.login("carol")
    await server.parts.in_each("upkeep", "expire")
    assert [(await only_saved(player))["blamed"] for player in (bob, carol)] == [0, None]
    await execute(database_url, *LONG_AGO)
    for _ in range(2):
        await server.parts.in_each("upkeep", "expire")
    assert (await bob.expect("saved_match"))["outcome"] == {"winner": 1, "ending": "abandoned"}
    assert (await carol.expect("saved_match"))["outcome"] == {"winner": None, "ending": "void"}
    assert (await standing(server, "alice"))[1] == 5
    assert await standing(server, "carol") == (1500, 0)
    assert (await bob.ask("whois", name="alice"))["completion_rate"] == 0


async def test_expiry_needs_nobody_to_ask(start_server):
    alice, bob = await seated_pair(await start_server(saved_match_days=0.1 / 86_400))
    await leave(alice, bob)
    assert (await bob.expect("saved_match"))["outcome"]["ending"] == "abandoned"


async def test_too_many_left_matches_bar_rated_play_until_one_is_settled(start_server):
    server = await start_server(max_blamed_matches=2)
    alice, bob, carol, dave = [await server.register(n) for n in ("alice", "bob", "carol", "dave")]
    for other in (bob, carol):
        await start_match(alice, other)
        await leave(alice, other)
    offer = (await dave.ask("seek", length=1))["offer"]["id"]
    assert await alice.refusal("invite", name="dave", length=1) == "too_many_saved"
    assert await dave.refusal("invite", name="alice", length=1) == "too_many_saved"
    assert await alice.refusal("seek", length=1) == "too_many_saved"
    assert await alice.refusal("accept_offer", offer=offer) == "too_many_saved"
    await alice.ask("invite", name="dave", length=1, rated=False)
    await alice.ask("concede", name="bob")
    await start_match(alice, dave)


async def test_whois_and_the_api_show_completion_and_saved_matches(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    await finished_match(alice, bob)
    await start_match(alice, bob)
    await leave(alice, bob)
    for name, rate in (("alice", 0.5), ("bob", 1)):
        api = (await server.http.get(f"/api/v1/users/{name}")).json()
        for shown in (api, await bob.ask("whois", name=name)):
            assert (shown["completion_rate"], shown["saved_matches"]) == (rate, 1)
    carol = await text_client.player(server, "carol")
    assert any("50%" in line for line in await carol.ask("whois alice"))


async def test_a_session_left_between_games_is_settled_and_stays_resumable(server, sqlite_url):
    alice, bob = await seated_pair(server, length=0)
    assert await leave(alice, bob) == alice.seat
    await resume(alice, bob)
    await resign_game(alice, bob)
    assert await leave(alice, bob) is None
    (listed,) = (await server.http.get("/api/v1/users/alice/matches")).json()["matches"]
    assert (listed["id"], listed["status"]) == (alice.state["match"], "settled")
    assert (await only_saved(alice))["expires_at"] is None
    assert await alice.refusal("concede", name="bob") == "no_saved_match"

    await execute(sqlite_url, *LONG_AGO)
    await server.parts.in_each("upkeep", "expire")
    await resume(alice, bob)
    assert (alice.state["score"], alice.state["game"]) == ([0, 1], 2)


@needs_engine
async def test_a_session_can_be_analysed_once_it_is_settled(start_server):
    alice, bob = await seated_pair(await start_server(analyse_here=False), length=0)
    await resign_game(alice, bob)
    assert await alice.refusal("analyse", match=1) == "match_unfinished"
    await leave(alice, bob)
    assert (await alice.ask("analyse", match=1))["state"] == "queued"


@pytest.mark.parametrize("first", ["login", "expiry"])
async def test_a_session_that_a_crash_ends_between_games_is_settled(
    start_server, sqlite_url, first
):
    server = await start_server()
    await resign_game(*await seated_pair(server, length=0))
    await server.stop()
    await execute(
        sqlite_url,
        "DELETE FROM journal WHERE kind = 'adjourn'",
        "UPDATE matches SET status = 'playing', saved_why = NULL",
        "UPDATE seats SET result = 'open'",
    )
    server = await start_server()
    if first == "expiry":
        await execute(sqlite_url, *LONG_AGO)
        await server.parts.in_each("upkeep", "expire")
    saved = await only_saved(await server.login("alice"))
    assert (saved["expires_at"], saved["score"]) == (None, [0, 1])
