"""Ways in which a player who leaves might come out ahead, and does not."""

import asyncio

import pytest

from gammond.accounts.login import Login
from gammond.model.happenings import DateChecked
from tests.support import text_client
from tests.support.databases import problems_in
from tests.support.interruptions import come_back, leave, log_out, only_saved, resume, resumed
from tests.support.json_play import awaited, in_step, resign_game, seated_pair, start_match

CLOCK = {"reserve": 20, "delay": 10}


async def test_a_leaver_cannot_resume_behind_the_opponents_back(server, pass_time):
    stayer, leaver = await awaited(*await seated_pair(server, 5, clock=CLOCK))
    await log_out(leaver, stayer)
    leaver = await server.login(leaver.name)
    assert not (await only_saved(leaver))["clock_runs"]
    await log_out(leaver)
    stayer = await server.login(stayer.name)
    await stayer.ask("away", text="At lunch.")
    await pass_time(server, 0)
    assert (await only_saved(stayer))["clock_runs"]

    leaver = await server.login(leaver.name)
    await stayer.expect("invited")
    await pass_time(server, 280)
    assert await stayer.unread("table") == []
    await stayer.ask("join", name=leaver.name)
    await resumed(stayer, leaver)
    assert stayer.state["clocks"][stayer.seat]["reserve_ms"] == 100_000


async def test_a_broken_connection_is_no_answer_to_a_call(server, pass_time):
    alice, bob = await seated_pair(server)
    await leave(alice, bob)
    await alice.ask("resume", name="bob")
    await pass_time(server, 200)
    await bob.drop()
    await alice.expect("invitation_closed", why="unavailable")
    bob = await come_back(server, bob)
    await pass_time(server, 0)
    await bob.expect("invited")
    await pass_time(server, 280)
    assert (await only_saved(alice))["blamed"] == alice.seat
    await pass_time(server, 20)
    assert (await only_saved(alice))["blamed"] == 1 - alice.seat


@pytest.mark.parametrize("clock", [None, CLOCK])
async def test_asking_and_resuming_without_play_gain_no_time(server_on_each_database, clock):
    server = server_on_each_database
    alice, bob = await seated_pair(server, clock=clock)
    await leave(alice, bob)
    date = (await only_saved(alice))["expires_at"]
    await alice.ask("resume", name="bob")
    await alice.ask("withdraw")
    for _ in range(2):
        await resume(alice, bob)
        await leave(alice, bob)
    await alice.ask("resume", name="bob")
    await bob.ask("decline", name="alice")
    await log_out(alice, bob)
    saved = await only_saved(await server.login("bob"))
    assert (saved["expires_at"], saved["blamed"]) == (date, alice.seat)


async def test_a_refused_call_stops_no_clock(server):
    alice, bob = await seated_pair(server, clock=CLOCK)
    await leave(alice, bob)
    assert "Your clock is running" in (await alice.expect("notice", topic="clock"))["text"]
    await start_match(bob, await server.register("carol"))
    assert await alice.refusal("resume", name="bob") == "opponent_playing"
    assert (await only_saved(alice))["clock_runs"]


async def test_waiting_for_an_absent_opponent_ends_with_another_match(server, pass_time):
    alice, bob = await seated_pair(server, clock=CLOCK)
    await leave(alice, bob)
    await log_out(bob)
    assert await alice.refusal("resume", name="bob") == "not_online"
    assert not (await only_saved(alice))["clock_runs"]
    await start_match(alice, await server.register("carol"))
    await alice.expect("saved_match", saved={"why": "left", "blamed": 0})
    assert (await only_saved(alice))["clock_runs"]


async def test_expiry_checks_the_date_again(server):
    alice, bob = await seated_pair(server)
    await leave(alice, bob)
    table = await server.parts.matches.view(1)
    await server.parts.matches.report(1, DateChecked(now_ms=0))
    assert (await server.parts.matches.view(1)).seq == table.seq
    await server.parts.matches.report(1, DateChecked(now_ms=2**50))
    assert (await bob.expect("saved_match"))["outcome"]["ending"] == "abandoned"


async def test_settled_sessions_hide_no_blamed_match(server, monkeypatch):
    monkeypatch.setattr("gammond.store.matches._MOST_SETTLED", 2)
    alice, bob = await seated_pair(server)
    await leave(alice, bob)
    carol = await server.register("carol")
    for _ in range(3):
        await start_match(alice, carol, 0)
        await resign_game(alice, carol)
        await leave(alice, carol)
    await log_out(alice)
    assert (await (await server.login("alice")).expect("blamed"))["saved"][0]["match"] == 1


async def test_clocks_stand_from_the_moment_that_the_database_hangs(proxy, start_server):
    server = await start_server(database_url=proxy.url, lock_timeout_seconds=2)
    mover, _ = await awaited(*await seated_pair(server, clock=CLOCK))
    stopwatch = server.parts.stopwatch
    proxy.hang()
    hung_at = stopwatch.seconds()
    await mover.expect("notice", topic="paused")
    assert stopwatch.seconds() - hung_at < 1


@pytest.mark.parametrize(("saved", "games"), [(False, 1), (True, 1), (False, 2)])
async def test_a_session_ends_between_games_with_its_score_standing(
    start_server, database_url, saved, games
):
    server = await start_server(database_url=database_url)
    alice, bob = await seated_pair(server, length=0)
    assert await alice.refusal("end_session") == "game_in_play"
    await resign_game(alice, bob)
    if games == 2:
        await asyncio.gather(alice.ask("next_game"), bob.ask("next_game"))
        await in_step(alice, bob)
        await resign_game(bob, alice)
    if saved:
        await leave(alice, bob)
    await bob.ask("end_session", match=1)
    record = (await server.http.get("/api/v1/matches/1")).json()
    winner, score = ("bob", [0, 1]) if games == 1 else (None, [1, 1])
    assert (record["winner"], record["score"], record["ending"]) == (winner, score, "ended")
    (listed,) = (await server.http.get("/api/v1/users/alice/matches")).json()["matches"]
    assert (listed["status"], listed["finished"]) == ("finished", True)
    assert "oid" not in (await server.http.get("/matches/1")).text
    assert (await alice.ask("saved"))["saved"] == []
    assert await problems_in(database_url) == []


async def test_only_a_session_can_be_ended_and_only_by_its_players(server):
    alice, bob = await seated_pair(server)
    await resign_game(alice, bob)
    assert await alice.refusal("end_session") == "not_a_session"
    carol = await server.register("carol")
    for request in ("end_session", "concede"):
        assert await carol.refusal(request, match=1) == "not_playing"


async def test_a_session_is_ended_over_telnet(server):
    alice, bob = [await text_client.player(server, name) for name in ("alice", "bob")]
    await text_client.start_match(alice, bob, "unlimited")
    assert "Finish this game first" in (await alice.ask("endsession"))[-1]
    await alice.ask("resign n")
    await bob.ask("accept")
    await alice.send("endsession")
    await bob.expect("The session between alice and bob is ended at 0-1.")
    await bob.expect("You win the unlimited match 1-0 .")


@pytest.mark.parametrize("stayer_is_here", [True, False])
async def test_a_login_that_replaces_a_callers_keeps_the_clock_stopped(server, stayer_is_here):
    alice, bob = await seated_pair(server, clock=CLOCK)
    await log_out(alice)
    await bob.until(lambda: bob.state["saved"])
    if not stayer_is_here:
        await log_out(bob)
    assert not (await only_saved(await server.login("alice")))["clock_runs"]
    again = await server.login("alice")
    await again.ask("ping")  # it has settled in
    await server.parts.matches.report(1, DateChecked(0))  # judged after every earlier report
    assert not (await only_saved(again))["clock_runs"]


async def test_a_match_decided_during_a_login_is_not_kept_as_saved(server, monkeypatch):
    alice, bob = await seated_pair(server)
    await log_out(alice)
    await bob.until(lambda: bob.state["saved"])
    note = Login.note

    async def note_late(*arguments):
        await bob.ask("concede", name="alice")
        return await note(*arguments)

    monkeypatch.setattr(Login, "note", note_late)
    alice = await server.login("alice")
    assert alice.welcome["saved"] == []
    await alice.ask("invite", name="bob", length=1)
