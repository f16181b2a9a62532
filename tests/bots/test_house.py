import asyncio
import os
import signal

import pytest

from gammond.bots import house
from gammond.engine.errors import EngineFailure
from gammond.engine.skills import ROSTER
from gammond.model.happenings import Left
from gammond.model.names import HOUSE_BOT_NAMES
from gammond.rules import actions
from gammond.rules.actions import Departure
from gammond.rules.match import Match, apply
from gammond.rules.terms import Terms, TimeControl
from gammond.store.errors import DatabaseUnavailable
from gammond.store.journals import Journals
from tests.support.engine import needs_engine
from tests.support.interruptions import restarted
from tests.support.json_client import Refused
from tests.support.json_play import STEPS, act

pytestmark = needs_engine


@pytest.fixture
async def server(start_server):
    return await start_server(no_bots=False)


async def sit_down(server, name="alice", bot="BeginnerBot", length=1, **terms):
    player = await server.register(name)
    await player.ask("invite", name=bot, length=length, **terms)
    await player.expect("table", how="started")
    return player


async def my_turn(player):
    await player.until(lambda: set(STEPS) & set(player.allowed) or player.state["outcome"])


async def play_on(player, turns=10_000):
    for _ in range(turns):
        await my_turn(player)
        if player.state["outcome"]:
            return
        try:
            await act(player)
        except Refused as refused:  # the bot may resign, or start the next game, meanwhile
            if refused.code != "stale":
                raise
    await my_turn(player)


def test_every_bots_name_is_reserved():
    assert tuple(bot.name for bot in ROSTER) == HOUSE_BOT_NAMES


@pytest.mark.both_arrangements
async def test_a_bot_plays_rated_matches_side_by_side_and_stays_invitable(server):
    players = [await sit_down(server, name) for name in ("alice", "bob", "carol")]
    bot = server.session_of("BeginnerBot")
    status = bot.listing.status
    assert (len(bot.tables), status.is_bot, status.ready, status.opponent) == (3, True, True, None)
    await asyncio.gather(*map(play_on, players))
    assert (bot.account.experience, bot.tables) == (3, {})


async def test_a_bot_goes_on_to_the_next_game_of_a_money_session(server):
    alice = await sit_down(server, length=0, jacoby=True, redoubles=2)
    await my_turn(alice)
    await alice.ask("resign", level="single")
    await alice.until(lambda: alice.state["result"])
    await alice.ask("next_game")
    await play_on(alice, turns=2)
    assert (alice.state["game"], alice.state["score"]) == (2, [0, 1])


async def test_a_bot_declines_a_match_that_it_cannot_judge(server):
    alice = await server.register("alice")
    await alice.ask("invite", name="ExpertBot", length=27)
    assert "up to 25 points" in (await alice.expect("invitation_closed", why="declined"))["text"]


@pytest.mark.both_arrangements
async def test_a_bot_warns_before_it_lets_a_saved_match_be_replaced(server):
    alice = await sit_down(server)
    member = server.parts.lobby_parts.roster.require("alice")
    await server.parts.matches.report(alice.state["match"], Left(0, Departure.SERVER_ERROR))
    (saved,) = member.saved
    await alice.ask("invite", name="BeginnerBot", length=3)
    assert "saved" in (await alice.expect("invitation_closed", why="declined"))["text"]
    assert list(member.saved) == [saved]
    await alice.ask("invite", name="BeginnerBot", length=3)
    assert (await alice.expect("table", how="started"))["match"] != saved
    assert member.saved == {}


async def test_a_call_to_resume_is_answered_once_the_database_is_back(server, monkeypatch):
    alice = await sit_down(server)
    await alice.ask("leave")

    async def fail_once(*_):
        monkeypatch.undo()
        raise DatabaseUnavailable("It is away.")

    monkeypatch.setattr(Journals, "read", fail_once)
    await alice.ask("resume", name="BeginnerBot")
    await alice.expect("table", how="resumed")
    assert Journals.read is not fail_once


async def test_a_clocked_match_outlasts_a_dead_worker_a_break_and_a_restart(server, start_server):
    alice = await sit_down(server, clock={"reserve": 600, "delay": 12})
    await play_on(alice, turns=2)
    (worker,) = server.parts.engine.pids
    os.kill(worker, signal.SIGKILL)
    await alice.ask("leave")
    await alice.ask("resume", name="BeginnerBot")
    await alice.expect("table", how="resumed")
    await play_on(alice, turns=4)
    assert worker not in server.parts.engine.pids

    alice = await (await restarted(server, start_server, no_bots=False)).login("alice")
    await alice.expect("table", how="resumed")
    await play_on(alice)
    assert alice.state["outcome"]["ending"] in ("borne_off", "resigned")


async def test_when_the_engine_keeps_failing_the_match_is_saved_without_blame(server, monkeypatch):
    async def fail(*_, **__):
        raise EngineFailure("The engine stopped unexpectedly.")

    monkeypatch.setattr(server.parts.engine, "run", fail)
    alice = await sit_down(server)
    if "move" in alice.allowed:
        await act(alice)
    assert await alice.until(lambda: alice.state["saved"]) == {
        "why": "server_error",
        "blamed": None,
    }


async def test_hints_are_for_unrated_games_only(server):
    alice, bob = await sit_down(server, rated=False), await sit_down(server, "bob", rated=True)
    await asyncio.gather(my_turn(alice), my_turn(bob))
    assert await bob.refusal("hint") == "no_hints"
    reply = await alice.ask("hint")
    options = reply["hint"]["options"]
    assert (options[0]["loss"], any(option["chosen"] for option in options)) == (0, False)
    await alice.ask("move", steps=options[0]["steps"], seq=reply["seq"])


def test_a_bot_short_of_time_stops_looking_ahead():
    expert = ROSTER[-1].skill
    match = apply(Match.start(Terms(1, clock=TimeControl(30, 5))), actions.StartGame())
    match = apply(match, actions.OpeningRoll((2, 1)))
    assert house.skill_for(expert, match, 0) == expert
    assert house.skill_for(expert, match.after_waiting(25_000), 0).filters == ()


async def test_without_the_engine_the_server_runs_without_bots(start_server, monkeypatch):
    monkeypatch.setattr(house, "unavailable_reason", lambda: "this processor lacks AVX2")
    server = await start_server(no_bots=False)
    alice = await server.register("alice")
    assert await alice.refusal("invite", name="ExpertBot", length=1) == "not_online"
    assert (
        await house.seat_house_bots(server.parts.services, server.parts.engine)
        == "this processor lacks AVX2"
    )


async def test_it_accepts_correspondence_invitations_and_answers_those_it_missed(
    start_server, monkeypatch
):
    async def overlook(*_):
        pass

    with monkeypatch.context() as patch:
        patch.setattr(house.BotClient, "_answer", overlook)
        server = await start_server(no_bots=False)
        alice = await server.register("alice")
        await alice.ask("invite", name="BeginnerBot", length=1, correspondence=True)
        await server.stop()

    server = await start_server(no_bots=False)
    alice = await server.login("alice")
    for length in (3, 99):
        await alice.ask("invite", name="BeginnerBot", length=length, correspondence=True)
    await alice.expect("invitation_closed", why="declined")
    while (await alice.ask("invitations"))["sent"]:
        await alice.expect("invitation_closed", why="accepted")
    begun = (await alice.ask("inbox"))["matches"]
    assert sorted(each["terms"]["length"] for each in begun) == [1, 3]
