"""A very long match: listed in parts, worked out once, charged for, and in nobody's way."""

import asyncio
import re
from functools import cache

import pytest

from gammond.archive.replays import LONG_MATCH_ACTIONS
from gammond.rules import actions
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.position import Level
from gammond.rules.terms import Terms
from gammond.store.accounts import update_account
from gammond.web.match_parts import PART_ACTIONS
from gammond.web.move_list import render_move_list
from tests.support.random_matches import random_match
from tests.support.raw import eventually, raw
from tests.support.stored_matches import add_match, add_player, add_short_match
from tests.support.text_client import player
from tests.support.workers import hold_turn
from tests.web.test_pages import steps_of

ROUTES = ["/matches/1", "/api/v1/matches/1", "/api/v1/matches/1.mat", "/api/v1/matches/1.sgf"]


@cache
def long_session():
    return random_match(1, Terms(0), session_games=1000, stop_after=LONG_MATCH_ACTIONS + 900)


async def with_matches(server):
    """Match 1 is long, and match 2 short. Gives alice."""
    database = server.parts.database
    alice, bob = await add_player(database, "alice"), await add_player(database, "bob")
    await add_match(database, alice, bob, long_session())
    await add_short_match(database, alice, await add_player(database, "carol"))
    return alice


@pytest.fixture
async def occupy():
    """Keeps a worker busy until the event that it gives is set."""
    done, holders = asyncio.Event(), []

    def hold(worker):
        holders.append(asyncio.create_task(hold_turn(worker, done)))
        return done

    yield hold
    done.set()
    await asyncio.gather(*holders)


async def test_the_parts_link_to_each_other_and_hold_every_move(server):
    await with_matches(server)
    first = (await server.http.get("/matches/1")).text
    (later,) = re.findall(r'href="([^"]*)" rel="next"', first)
    second = (await server.http.get(later)).text
    assert ('rel="prev"' in first, 'rel="prev"' in second) == (False, True)
    assert 'rel="next"' not in second

    moves = {t.number for t in long_session().replay() if isinstance(t.action, actions.Move)}
    listed = [{step["number"] for step in steps_of(page)} & moves for page in (first, second)]
    assert listed[0] | listed[1] == moves
    assert moves not in listed
    for at in (min(moves), max(moves)):
        page = (await server.http.get(f"/matches/1?at={at}")).text
        assert re.findall(r'href="\?at=(\d+)" aria-current', page) == [str(at)]
    assert (await server.http.get(f"/matches/1?at={10**12}")).status_code == 200


def test_one_endless_game_is_listed_in_parts_too():
    begun = random_match(1, Terms(0), stop_after=6)
    quarrel = [Entry(actions.Resign(0, Level.SINGLE)), Entry(actions.RejectResignation(1))]
    log = MatchLog(begun.players, begun.terms, [*begun.entries, *quarrel * 2 * PART_ACTIONS])
    assert PART_ACTIONS < len(render_move_list(log, 1, 0).xgids) < 1.5 * PART_ACTIONS


async def test_only_new_work_on_a_long_match_waits_and_it_is_done_once(server, occupy):
    alice, long = await with_matches(server), server.parts.library.replays.long
    await server.http.get("/matches/1")
    room = occupy(long)
    for path in ("/matches/1?at=500", "/matches/2", "/api/v1/matches/2.mat"):
        assert (await server.http.get(path)).status_code == 200

    await update_account(server.parts.database, alice.id, name="alicia")
    views = asyncio.gather(*(server.http.get("/matches/1") for _ in range(3)))
    under_way = server.parts.library.replays._under_way
    await eventually(lambda: [shared.readers for shared in under_way.values()] == [3])
    assert long.waiting == 2
    room.set()
    for view in await views:
        assert "alicia wins" in view.text
        assert "alice wins" not in view.text


async def test_work_is_dropped_when_its_reader_goes(server, occupy):
    await with_matches(server)
    long = server.parts.library.replays.long
    occupy(long)
    for path in [*ROUTES, "/api/v1/users/bob/matches.zip"]:
        reader = await raw(server, server.http_port)
        reader.write(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        await eventually(lambda: long.waiting == 2)
        reader.writer.close()
        await eventually(lambda: long.waiting == 1)
    assert long.pids == []


async def test_a_long_match_is_charged_by_its_length_on_every_port(start_server):
    server = await start_server(trusted_networks="", http_requests_per_minute=20)
    await with_matches(server)
    dave = await player(server, "dave")
    server.parts.limits.http_requests.spend("127.0.0.1", 14)
    for path in ROUTES:
        assert (await server.http.get(path)).json()["code"] == "rate_limited"
    assert (await server.http.get("/matches/2")).status_code == 200
    for command in ("export 1", "replay 1"):
        assert "requests" in " ".join(await dave.ask(command))
