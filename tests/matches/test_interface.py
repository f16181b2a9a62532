"""A match needs no connection."""

import asyncio
from contextlib import suppress

import pytest

from gammond.cluster.codec import NotPlain
from gammond.model import commands
from gammond.model.accounts import Player
from gammond.model.facts import MatchChanged
from gammond.rules.plays import distinct_plays
from gammond.rules.position import Level
from gammond.rules.terms import Terms
from gammond.store import matches as stored
from tests.support.courier import through_bytes
from tests.support.databases import problems_in
from tests.support.server import PASSWORD


async def start(server):
    names = "alice", "bob"
    accounts = [await server.parts.login.register(n, PASSWORD, "127.0.0.1") for n in names]
    players = tuple(map(Player.of, accounts))
    return await server.parts.matches.start(players, Terms(1, rated=True, cube=False))


async def play_a_turn(matches, match_id):
    table = await matches.view(match_id)
    game = table.match.game
    play = distinct_plays(game.position(game.turn), game.dice)[0]
    await matches.play(match_id, table.info.player_ids[game.turn], commands.Move(play), table.seq)


async def test_a_match_is_created_played_and_finished(start_server, database_url):
    server = await start_server(database_url=database_url)
    matches, changes = server.parts.matches, []
    server.parts.bus.subscribe(MatchChanged, changes.append)
    match_id = await start(server)
    while not changes[-1].match.outcome:
        await play_a_turn(matches, match_id)
    assert changes[-1].rating.winner.after.rating > 1500
    assert (await matches.view(match_id)).match.outcome.ending == "borne_off"
    assert (server.parts.limits.connections, list(server.parts.sessions)) == (0, [])
    assert await problems_in(database_url) == []


async def test_a_player_who_logs_in_finds_the_match_that_began_without_them(server):
    match_id = await start(server)
    alice = await server.login("alice")
    assert (await alice.expect("table", how="returned"))["match"] == match_id


async def test_a_listener_that_raises_stops_nothing(server):
    heard = []
    server.parts.bus.subscribe(MatchChanged, lambda _: 1 / 0)
    server.parts.bus.subscribe(MatchChanged, heard.append)
    await play_a_turn(server.parts.matches, await start(server))
    assert len(heard) == 2


async def test_a_caller_cancelled_during_its_commit_leaves_the_table_true_to_the_journal(server):
    matches, database = server.parts.matches, server.parts.database
    match_id = await start(server)
    before = await matches.view(match_id)
    playing = asyncio.create_task(play_a_turn(matches, match_id))
    await asyncio.sleep(0)
    assert server.parts.writer.queued == 1
    playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing
    await matches.play(match_id, before.info.player_ids[0], commands.Resign(Level.SINGLE))
    after = await matches.view(match_id)
    log = await stored.load_log(database, await stored.find_match(database, match_id))
    assert after.seq > before.seq + 1
    assert (len(log.entries), log.final_state()) == (after.seq, after.match)


def test_what_is_not_a_plain_value_cannot_cross():
    with pytest.raises(NotPlain):
        through_bytes(asyncio.Queue)
