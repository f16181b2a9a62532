"""Adjudicating and voiding matches."""

import asyncio

import asyncpg
import pytest

from gammond.model.refusals import Refusal
from gammond.rules.actions import Adjourn, Departure, Ending, Forfeit, Resume
from gammond.store.accounts import find_account
from tests.support.databases import execute, problems_in, rows_of
from tests.support.json_play import resign_game, seated_pair, start_match
from tests.support.short_matches import finished_match
from tests.support.staff import appoint, audit_trail, operator
from tests.support.stored_matches import add_player, add_short_match

LEFT = Adjourn(1, Departure.LEFT, 1)
EXPIRED, OUT_OF_TIME = Forfeit(1, Ending.ABANDONED), Forfeit(1, Ending.TIMEOUT)


async def standing(server, name):
    """The stored rating and experience, which must also be those that the lobby shows."""
    stored = await find_account(server.parts.database, name)
    shown = server.session_of(name).listing.status
    assert (shown.rating, shown.experience) == (stored.rating, stored.experience)
    return stored.rating, stored.experience


async def test_a_match_in_play_is_awarded_and_rated(server_on_each_database):
    server = server_on_each_database
    mod = await appoint(server, "mod", "moderator")
    alice, bob = await seated_pair(server)
    match = alice.state["match"]
    assert await mod.refusal("adjudicate", match=match, winner="mod") == "not_in_match"

    await mod.ask("adjudicate", match=match, winner="Bob", reason="stalling")

    await alice.until(lambda: alice.state["outcome"])
    assert alice.state["outcome"] == {"winner": bob.seat, "ending": "adjudicated"}
    notice = await alice.expect("notice", topic="moderation")
    assert notice["text"] == f"Match {match} is awarded to bob. Reason: stalling"
    assert await standing(server, "bob") > (1500, 5) > await standing(server, "alice")
    assert await mod.refusal("adjudicate", match=match, winner="alice") == "match_decided"
    assert (await audit_trail(server))[1:] == [("mod", "adjudicate", "alice")]
    assert await problems_in(server.parts.settings.database_url) == []


async def test_a_saved_match_is_made_void(server):
    alice, bob = await seated_pair(server)
    await alice.ask("leave")

    await operator(server, "void", match=alice.state["match"])

    assert (await bob.expect("saved_match"))["outcome"] == {"winner": None, "ending": "void"}
    assert (await alice.ask("saved"))["saved"] == []
    assert await standing(server, "bob") == (1500, 0)


async def test_voiding_a_result_takes_back_just_that_result(server_on_each_database):
    server = server_on_each_database
    url = server.parts.settings.database_url
    mod = await appoint(server, "mod", "moderator")
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    farmed = await finished_match(bob, alice)
    gain = (await standing(server, "alice"))[0] - 1500
    await finished_match(carol, alice)
    rating, _ = await standing(server, "alice")
    rows = (await rows_of(url))["rating_changes"]

    await mod.ask("void", match=farmed, reason="one person, two accounts")

    assert await standing(server, "alice") == (pytest.approx(rating - gain), 1)
    assert await standing(server, "bob") == (pytest.approx(1500), 0)
    records = [await find_account(server.parts.database, name) for name in ("alice", "bob")]
    assert [(each.wins, each.losses) for each in records] == [(1, 0), (0, 0)]
    *kept, first, second = (await rows_of(url))["rating_changes"]
    assert (kept, first.reason, second.reason) == (rows, "voided", "voided")
    assert await mod.refusal("void", match=farmed) == "nothing_to_void"
    assert (await audit_trail(server))[1:] == [("mod", "void", "alice")]
    assert await problems_in(url) == []


async def test_voiding_takes_back_an_abandonment_and_no_other(server_on_each_database):
    server = server_on_each_database
    database = server.parts.database
    alice, bob = [await add_player(database, name) for name in ("alice", "bob")]
    endings = [
        ([LEFT, EXPIRED], 2),
        ([LEFT, OUT_OF_TIME], 1),
        ([LEFT, Resume(), OUT_OF_TIME], 1),
        ([OUT_OF_TIME], 1),
        ([LEFT, Forfeit(1, Ending.CONCEDED)], 1),
        ([LEFT, EXPIRED], 0),
    ]
    matches = [await add_short_match(database, alice, bob, *actions) for actions, _ in endings]
    assert (await find_account(database, "bob")).abandoned == 3
    for match, (_, still_abandoned) in zip(matches, endings, strict=True):
        await operator(server, "void", match=match)
        assert (await find_account(database, "bob")).abandoned == still_abandoned


async def test_voiding_while_the_same_players_are_rated(server_on_each_database):
    server = server_on_each_database
    alice, bob = [await server.register(name) for name in ("alice", "bob")]
    match = await finished_match(bob, alice, turns=0)
    for loser, winner in [(alice, bob), (bob, alice)] * 2:
        following = await start_match(alice, bob, length=1)
        twice = [operator(server, "void", match=match) for _ in range(2)]
        _, *voidings = await asyncio.gather(
            resign_game(loser, winner), *twice, return_exceptions=True
        )
        assert sorted(type(each).__name__ for each in voidings) == ["Answer", "Refusal"]
        assert (await standing(server, "alice"))[1] == (await standing(server, "bob"))[1] == 1
        match = following
    assert await problems_in(server.parts.settings.database_url) == []


@pytest.mark.parametrize("order", [("alice", "bob"), ("bob", "alice")])
async def test_voiding_never_deadlocks_with_a_commit(start_server, postgres_url, order):
    server = await start_server(database_url=postgres_url)
    alice, bob = [await server.register(name) for name in ("alice", "bob")]
    match = await finished_match(bob, alice, turns=0)
    writer = await asyncpg.connect(postgres_url)
    server.stack.push_async_callback(writer.close)
    rate = "UPDATE users SET rating = rating + 100 WHERE name = $1"
    trying = """SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
        AND (wait_event_type = 'Lock' OR query LIKE 'ROLLBACK TO%')"""

    async with writer.transaction():
        await writer.execute(rate, order[0])
        voiding = asyncio.create_task(operator(server, "void", match=match))
        while not await writer.fetchval(trying):
            await writer.execute("SELECT pg_stat_clear_snapshot()")
        await writer.execute(rate, order[1])
    await voiding

    assert await standing(server, "alice") == (pytest.approx(1600), 0)


async def test_matches_that_a_moderator_cannot_touch(server):
    mod, admin = await appoint(server, "mod", "moderator"), await appoint(server, "admin")
    alice, bob = await seated_pair(server, length=1, rated=False)
    await resign_game(alice, bob)

    assert await mod.refusal("void", match=alice.state["match"]) == "nothing_to_void"
    assert await mod.refusal("void", match=2**63 - 1) == "no_such_match"
    assert await mod.refusal("void", match=2**63) == "bad_request"
    assert await mod.refusal("void", match=await start_match(admin, alice)) == "outranked"
    own = await start_match(mod, bob)
    assert await mod.refusal("adjudicate", match=own, winner="mod") == "yourself"


async def test_a_verdict_stands_or_falls_with_its_audit_entry(server, sqlite_url):
    await seated_pair(server)
    await execute(
        sqlite_url,
        "CREATE TRIGGER jam BEFORE INSERT ON audit_log BEGIN SELECT RAISE(ABORT, 'no room'); END",
    )
    with pytest.raises(Refusal):
        await server.parts.staff.give("adjudicate", None, {"match": 1, "winner": "bob"})
    assert (await server.parts.matches.view(1)).match.outcome is None
