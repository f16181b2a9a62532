"""A table takes each command once, refuses the rest, and keeps its troubles to itself."""

import asyncio
import json

import pytest

from gammond.matches import automatic
from gammond.store import matches
from tests.support import text_client
from tests.support.databases import problems_in
from tests.support.interruptions import leave, resume
from tests.support.json_play import act, awaited, in_step, play_until, resign_game, seated_pair


async def test_a_refused_command_gets_its_reason_and_changes_nothing(server):
    mover, other = await awaited(*await seated_pair(server))
    state, stranger = mover.state, await server.register("carol")
    for player, kind, fields, code in (
        (other, "roll", {}, "not_your_turn"),
        (other, "move", {"steps": state["plays"][0]}, "not_your_turn"),
        (mover, "roll", {}, "already_rolled"),
        (mover, "double", {}, "already_rolled"),
        (mover, "accept", {}, "nothing_to_answer"),
        (mover, "next_game", {}, "game_in_play"),
        (mover, "move", {"steps": []}, "too_few_steps"),
        (mover, "move", {"steps": [[7, 6], [7, 5]]}, "no_checker"),
        (mover, "move", {"steps": [[10**30, -1], [-3, 99]]}, "no_checker"),
        (mover, "move", {"notation": "nonsense"}, "bad_notation"),
        (mover, "nonce", {"nonce": "a:b"}, "bad_nonce"),
        (mover, "resign", {"seq": state["seq"] + 1}, "stale"),
        (stranger, "resign", {"match": state["match"]}, "not_playing"),
    ):
        assert await player.refusal(kind, **fields) == code, (kind, fields)
    assert (await mover.ask("state"))["state"] == state
    assert await other.unread("update") == []


async def test_a_repeated_or_late_command_is_stale_but_a_nonce_makes_none_so(server):
    mover, other = await awaited(*await seated_pair(server))
    move = {"seq": mover.state["seq"], "steps": mover.state["plays"][0]}
    await other.ask("nonce", nonce="mine")
    _, repeated = await asyncio.gather(mover.ask("move", **move), mover.refusal("move", **move))
    assert repeated == "stale"

    await other.ask("double")
    await in_step(mover, other)
    doubled = mover.state["seq"]
    await other.ask("resign")
    assert await mover.refusal("accept", seq=doubled) == "stale"


async def test_of_two_resignations_at_once_one_counts(server):
    alice, bob = await seated_pair(server)
    replies = await asyncio.gather(alice.ask("resign"), bob.ask("resign"), return_exceptions=True)
    assert [r.code for r in replies if isinstance(r, Exception)] == ["must_answer_resignation"]


async def test_junk_harms_neither_its_sender_nor_the_opponent(server):
    mover, other = await awaited(*await seated_pair(server))
    for junk, code in (
        ('{"type": "roll"', "bad_request"),
        ("[]", "bad_request"),
        ("", "bad_request"),
        ("[" * 4000, "bad_request"),
        ('{"type": "move", "steps": "8/5"}', "bad_request"),
        ('{"type": "\\ud800"}', "bad_request"),
        (b"\xff\x00\xfe", "bad_request"),
        ('{"type": "fly"}', "unknown_command"),
        (json.dumps({"type": "say", "text": "x" * 5000}), "too_long"),
    ):
        await mover.socket.send(junk)
        assert (await mover.expect("error"))["code"] == code, junk[:40]
    flooder, telnet = await server.connect(), await text_client.connect(server)
    await flooder.socket.send("x" * 100_000)
    await flooder.closed()
    await telnet.write(bytes(range(256)) * 100)
    await act(mover)
    assert (await other.expect("update"))["events"][0]["kind"] == "move"


async def test_the_stored_journal_replays_to_the_live_state(start_server, database_url):
    server = await start_server(database_url=database_url)
    alice, bob = await seated_pair(server, 7, clock={"reserve": 60, "delay": 10})
    await alice.ask("nonce", nonce="mine")
    doubler, taker = await play_until(alice, bob, lambda state: state["phase"] == "roll")
    await doubler.ask("double")
    await taker.ask("accept")
    await leave(alice, bob)
    await resume(bob, alice)
    await resign_game(alice, bob)
    await play_until(alice, bob, lambda state: state["seq"] > 30)

    (live,), database = server.parts.all_tables(), server.parts.database
    log = await matches.load_log(database, await matches.find_match(database, live.info.id))
    assert log.final_state() == live.match
    assert await problems_in(database_url) == []


@pytest.mark.parametrize("stage", ["apply", "rolls_unasked"])
async def test_an_exception_stops_one_table_which_can_be_resumed(server, monkeypatch, stage):
    mover, other = await awaited(*await seated_pair(server))
    bystanders = await seated_pair(server, names=("carol", "dave"))
    before, sound = mover.state, getattr(automatic, stage)

    def fail_once(*arguments):
        monkeypatch.setattr(automatic, stage, sound)
        raise ZeroDivisionError

    monkeypatch.setattr(automatic, stage, fail_once)
    assert await mover.refusal("move", steps=before["plays"][0]) == "table_failed"
    await in_step(mover, other)
    assert other.state["saved"] == {"why": "server_error", "blamed": None}
    await play_until(*bystanders, lambda state: state["seq"] > 8)

    await resume(mover, other)
    assert mover.state | {"seq": before["seq"]} == before
    await act(mover)
