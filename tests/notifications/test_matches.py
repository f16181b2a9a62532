"""What correspondence matches and challenges make the server send, and when it keeps quiet."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from gammond.rules.terms import DAY
from tests.support import correspondence
from tests.support.correspondence import listed, mover_first, take_turn
from tests.support.databases import execute, problems_in, rows_of
from tests.support.json_client import PATIENCE_SECONDS
from tests.support.notifications import all_sent, leave
from tests.support.raw import eventually
from tests.support.tournaments import Cup, pairings
from tests.support.tournaments import players as players_named

TERMS = {"length": 1, "correspondence": True, "clock": {"delay": DAY, "reserve": 3600}}
MAKE_DUE = "UPDATE notifications SET due_at = '2020-01-01 00:00:00'"


async def pair_with_mail(server, mails):
    players = [await server.register(name) for name in ("alice", "bob")]
    for player in players:
        await mails.confirm(player)
    return players


async def pass_turn(client, match_id):
    while (await listed(client, match_id))["your_turn"]:
        await take_turn(client, match_id)


async def owed(url):
    return (await rows_of(url))["notifications"]


async def test_a_challenge_a_turn_and_a_result(start, mails, pushes, database_url):
    server = await start(database_url=database_url)
    alice, bob = await server.register("alice"), await server.register("bob")
    await mails.confirm(alice)
    device = await pushes.subscribe(alice)

    async def told():
        letter, pushed = await mails.next(), await device.next()
        assert letter.get_content().splitlines()[:2] == [
            pushed["body"],
            server.url + pushed["path"],
        ]
        await all_sent(server)
        return pushed["body"], pushed["path"]

    await leave(alice)
    await bob.ask("invite", name="alice", **TERMS)
    assert await told() == ("bob challenges you to a match.", "/")

    alice = await server.login("alice")
    await alice.ask("notifications", kinds={"turn": False})
    await alice.ask("join", name="bob")
    [match_id] = [each["match"] for each in (await alice.ask("inbox"))["matches"]]
    await pass_turn(alice, match_id)
    await alice.ask("notifications", kinds={"turn": True})
    await leave(alice)
    await pass_turn(bob, match_id)
    assert await told() == ("It is your turn against bob.", f"/#match={match_id}")

    await bob.ask("concede", match=match_id)
    assert await told() == ("You won your match against bob.", f"/matches/{match_id}")
    assert await owed(database_url) == []
    assert await problems_in(database_url) == []


async def test_no_mail_goes_to_a_player_who_is_on_and_none_that_is_no_longer_true(
    server, mails, sqlite_url
):
    players = await pair_with_mail(server, mails)
    first, second = await mover_first(match_id := await correspondence.start(server), *players)
    await pass_turn(first, match_id)
    await second.ask("invite", name=first.name, **TERMS)
    await first.ask("decline", name=second.name)
    await first.ask("concede", match=await correspondence.start(server))
    await leave(first)
    await second.ask("message", name=first.name, text="hello")
    letter = await mails.next()
    assert letter["To"] == f"{first.name}@example.org"
    assert "challenge" not in letter.get_content()
    assert "your turn" not in letter.get_content()
    if "left you" not in letter.get_content():  # she left too soon to have seen the result
        await mails.next()

    async with asyncio.timeout(PATIENCE_SECONDS):
        while {row.kind for row in await owed(sqlite_url)} != {"turn", "time"}:
            continue
    assert mails.unread == []
    await leave(second)
    assert (await mails.next())["Subject"] == f"It is your turn against {first.name}."


async def test_low_time_is_by_the_clock_which_a_holiday_stops(start, pushes, database_url):
    server = await start(database_url=database_url)
    players = [await server.register(name) for name in ("alice", "bob")]
    mover, _ = await mover_first(await correspondence.start(server), *players)
    device = await pushes.subscribe(mover)  # after the turn began

    async def hours_until_warning():
        await all_sent(server)
        [row] = await owed(database_url)
        assert (row.kind, device.unread) == ("time", [])
        return (row.due_at - datetime.now(UTC)) / timedelta(hours=1)

    assert await hours_until_warning() == pytest.approx(25 * 3 / 4, abs=0.1)
    await mover.ask("holiday", days=2)
    await correspondence.wait(server, DAY)
    await execute(database_url, MAKE_DUE)
    assert await hours_until_warning() > 0
    await mover.ask("holiday", days=0)
    await correspondence.wait(server, 19 * 3600)
    await execute(database_url, MAKE_DUE)
    assert (await device.next())["body"].startswith("Your time is running low against")

    await leave(mover)
    await correspondence.wait(server, 7 * 3600)
    assert (await device.next())["body"].startswith("You lost your match against")


async def test_a_tournament_tells_of_its_start_and_of_pairings_still_to_play(
    start, mails, database_url
):
    server = await start(database_url=database_url)
    ann, bob, carol, dave = await players_named(server, "ann bob carol dave")
    await mails.confirm(ann)
    cup = await Cup.started(server, bob, ann, bob, carol, dave, terms=TERMS)
    for loser in (dave, bob):
        await loser.ask("concede", match=(await loser.ask("inbox"))["matches"][0]["match"])
    await cup.until(lambda read: pairings(read).get("main-2-1", {}).get("match"))
    await leave(ann)

    lines = (await mails.next()).get_content().splitlines()
    assert sorted(line for line in lines if "Cup" in line) == [
        "The tournament Cup has started.",
        "You play carol in the tournament Cup.",
    ]
    assert f"{server.url}/tournaments/{cup.id}" in lines


async def test_a_push_service_that_never_answers_delays_no_move_and_no_mail(server, mails, pushes):
    players = await pair_with_mail(server, mails)
    devices = [await pushes.subscribe(player) for player in players]
    for device in devices:
        device.answering.clear()
    first, second = await mover_first(match_id := await correspondence.start(server), *players)
    await eventually(lambda: any(device.tries for device in devices))
    await pass_turn(first, match_id)
    await leave(second)
    assert (await mails.next())["To"] == f"{second.name}@example.org"
    assert not any(device.unread for device in devices)
    for device in devices:
        device.answering.set()
    assert (await devices[players.index(second)].next())["path"] == f"/#match={match_id}"


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("UPDATE notification_channels SET secrets = '{}'", "lacks its keys"),
        ("DELETE FROM server_keys", "lacks its keys"),
        ("UPDATE users SET kind = 'deleted'", "still gets notifications"),
        ("UPDATE notifications SET match_id = NULL", "another's match"),
    ],
)
async def test_db_check_finds(server, pushes, sqlite_url, damage, problem):
    for name in ("alice", "bob"):
        await pushes.subscribe(await server.register(name))
    await correspondence.start(server)
    await server.stop()
    assert await problems_in(sqlite_url) == []
    await execute(sqlite_url, damage)
    assert problem in "".join(await problems_in(sqlite_url))
