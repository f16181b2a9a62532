"""Whose time runs, at the table and away from it. A match here has 100 s and a delay of 10 s."""

import re
from contextlib import suppress

import pytest

from tests.support import text_client
from tests.support.interruptions import (
    come_back,
    leave,
    log_out,
    only_saved,
    restarted,
    resume,
    resumed,
    standing,
)
from tests.support.json_client import Refused
from tests.support.json_play import act, awaited, resign_game, seated_pair

CLOCK = {"reserve": 20, "delay": 10}


async def on_the_clock(server):
    """Two players in a clocked match, the one to move first."""
    return await awaited(*await seated_pair(server, 5, clock=CLOCK))


async def time_of(player):
    """Reserve, delay and allowance, in seconds."""
    clock = (await player.ask("state"))["state"]["clocks"][player.seat]
    return [clock[f"{part}_ms"] / 1000 for part in ("reserve", "delay", "allowance")]


def about(*seconds):
    return pytest.approx(list(seconds), abs=4)


async def test_the_delay_is_spent_first_and_renewed_for_each_decision(server, pass_time):
    mover, other = await on_the_clock(server)
    await pass_time(server, 30)
    assert await time_of(mover) == about(80, 0, 120)
    await act(mover)
    await pass_time(server, 5)
    assert await time_of(mover) == about(80, 10, 120)
    assert await time_of(other) == about(100, 5, 120)


async def test_the_one_who_must_answer_a_double_is_charged(server, pass_time):
    taker, doubler = await on_the_clock(server)
    await act(taker)
    await doubler.ask("double")
    await pass_time(server, 40)
    await taker.ask("accept")
    assert await time_of(taker) == about(70, 10, 120)
    assert await time_of(doubler) == about(100, 10, 120)


async def test_a_resignation_renews_no_delay_and_is_offered_once_a_level(server, pass_time):
    mover, other = await on_the_clock(server)
    await pass_time(server, 10)
    await mover.ask("resign")
    await pass_time(server, 30)
    await other.ask("reject")
    assert await time_of(mover) == about(100, 0, 120)
    assert await time_of(other) == about(80, 0, 120)
    assert await mover.refusal("resign") == "already_offered"
    await mover.ask("resign", level="gammon")


async def test_stalling_between_games_costs_time(server, pass_time):
    prompt, slow = await on_the_clock(server)
    await resign_game(slow, prompt)
    await prompt.ask("next_game")
    await pass_time(server, 60)
    assert await time_of(prompt) == about(100, 10, 120)
    assert await time_of(slow) == about(50, 0, 120)


@pytest.mark.both_arrangements
async def test_running_out_loses_the_match_rated(server_on_each_database, pass_time):
    server = server_on_each_database
    slow, other = await on_the_clock(server)
    reserve, delay, _ = await time_of(slow)
    await pass_time(server, reserve + delay - 1.5)
    with suppress(Refused):  # on a slow machine it is too late already
        await slow.ask("nonce", nonce="tick")  # sets the server's own timer, which does the rest
    await other.until(lambda: other.state["outcome"])
    assert other.state["outcome"] == {"winner": other.seat, "ending": "timeout"}
    rating, experience = await standing(server, slow.name)
    assert (rating < 1500, experience) == (True, 5)


@pytest.mark.both_arrangements
async def test_drops_and_departures_share_one_allowance(server, pass_time):
    mover, other = await on_the_clock(server)
    await mover.drop()
    await other.until(lambda: other.state["disconnected"][mover.seat])
    await pass_time(server, 60)
    mover = await come_back(server, mover)
    assert await time_of(mover) == about(100, 0, 70)

    await leave(mover, other)
    await pass_time(server, 100)
    await resume(other, mover)
    assert await time_of(mover) == about(70, 0, 0)
    assert await time_of(other) == about(100, 10, 120)


async def test_who_leaves_on_the_opponents_turn_and_stays_away_loses(server, pass_time):
    mover, leaver = await on_the_clock(server)
    await log_out(leaver)
    await mover.until(lambda: mover.state["saved"])
    await pass_time(server, 200)
    assert (await only_saved(mover))["clock_runs"]
    await pass_time(server, 21)
    await mover.expect("saved_match", outcome={"winner": mover.seat, "ending": "timeout"})
    assert (await mover.ask("whois", name=leaver.name))["completion_rate"] == 0


async def test_nobody_wins_on_time_by_hiding_from_the_one_who_left(server, pass_time):
    leaver, hider = await on_the_clock(server)
    await leave(leaver, hider)
    await log_out(hider)
    assert await leaver.refusal("resume", name=hider.name) == "not_online"
    await pass_time(server, 10_000)
    await resume(await server.login(hider.name), leaver)
    assert await time_of(leaver) == about(100, 10, 120)


async def test_asking_to_resume_stops_the_clock_only_while_the_call_stands(server, pass_time):
    leaver, other = await on_the_clock(server)
    await leave(leaver, other)
    for _ in range(2):
        await leaver.ask("resume", name=other.name)
        await pass_time(server, 250)
        assert not (await only_saved(leaver))["clock_runs"]
        await leaver.ask("withdraw")
    await pass_time(server, 0)
    await other.until(lambda: sum(m["type"] == "saved_match" for m in other.heard) == 4)
    await pass_time(server, 221)
    await other.expect("saved_match", outcome={"winner": other.seat, "ending": "timeout"})


async def test_ignoring_the_call_starts_ones_own_clock_with_no_allowance(server, pass_time):
    leaver, other = await on_the_clock(server)
    await leave(leaver, other)
    await leaver.ask("resume", name=other.name)
    await pass_time(server, 300)
    await pass_time(server, 101)
    await other.expect("saved_match", outcome={"winner": leaver.seat, "ending": "timeout"})


@pytest.mark.both_arrangements
async def test_a_leaver_who_logs_in_again_calls_the_opponent(server):
    leaver, other = await on_the_clock(server)
    await log_out(leaver)
    leaver = await server.login(leaver.name)
    assert (await other.expect("invited"))["invitation"]["resumes"] == 1
    assert "5 minutes" in (await other.expect("notice", topic="clock"))["text"]
    await other.ask("join", name=leaver.name)
    await resumed(leaver, other)


@pytest.mark.single
async def test_downtime_is_charged_to_nobody(server, start_server, pass_time):
    mover, other = await on_the_clock(server)
    await pass_time(server, 30)
    server = await restarted(server, start_server)
    await pass_time(server, 10_000)
    mover, other = [await come_back(server, player) for player in (mover, other)]
    await resumed(mover, other)
    assert await time_of(mover) == about(80, 0, 120)


async def test_after_a_restart_the_absent_player_has_five_minutes(server, start_server, pass_time):
    absent, punctual = await on_the_clock(server)
    server = await restarted(server, start_server)
    await pass_time(server, 10_000)
    punctual = await come_back(server, punctual)
    await pass_time(server, 290)
    assert (await only_saved(punctual))["blamed"] is None
    await pass_time(server, 10)
    await pass_time(server, 40)
    absent = await come_back(server, absent)
    await punctual.expect("invited")
    await punctual.ask("join", name=absent.name)
    await resumed(absent, punctual)
    assert await time_of(absent) == about(60, 10, 120)


async def test_no_clock_starts_while_both_are_back_and_neither_invites(
    server, start_server, pass_time
):
    await on_the_clock(server)
    server = await restarted(server, start_server)
    alice, bob = await server.login("alice"), await text_client.login(server, "bob")
    await bob.expect("Your clocked match with alice is waiting")
    await pass_time(server, 1000)
    assert (await only_saved(alice))["blamed"] is None


async def test_text_players_see_the_clock_but_the_board_line_is_unchanged(server):
    alice, bob = [await text_client.player(server, name) for name in ("alice", "bob")]
    assert (
        "unlimited session cannot have a clock" in (await alice.ask("invite bob unlimited fast"))[0]
    )
    assert "10 to 3600" in (await alice.ask("invite bob 5 clock=9+5"))[0]
    await text_client.start_match(alice, bob, "5 clock=120+12")
    assert re.match("Clock: alice (10:00|9:)", (await alice.ask("clock"))[0])
    for style in (1, 2):
        await alice.ask(f"set boardstyle {style}")
        assert any(re.search("Clock: alice (10:00|9:)", line) for line in await alice.ask("board"))
    await alice.ask("set boardstyle 3")
    (line,) = await alice.ask("board")
    assert len(line.split(":")) == 53
