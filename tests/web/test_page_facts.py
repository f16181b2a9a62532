"""What the pages and the API say of results, dates and mistakes."""

import html
import re
from datetime import timedelta

import pytest

from gammond.rules import actions
from gammond.rules.position import Level
from gammond.rules.terms import Terms
from gammond.store import jobs
from tests.support.pages import get, listed_matches, words
from tests.support.staff import bearer, operator
from tests.support.stored_matches import add_player, add_short_match

DASH = "\N{EN DASH}"


@pytest.fixture
async def pair(server):
    """The database, alice and bob."""
    database = server.parts.database
    return database, await add_player(database, "alice"), await add_player(database, "bob")


async def test_a_voided_result_is_void_everywhere(server_on_each_database):
    server, database = server_on_each_database, server_on_each_database.parts.database
    pair = database, await add_player(database, "alice"), await add_player(database, "bob")
    standing, voided = await add_short_match(*pair), await add_short_match(*pair)
    undecided = await add_short_match(*pair, actions.VoidMatch())

    await operator(server, "void", match=voided)

    page = words(await get(server, f"/matches/{voided}"))
    assert "Void: a moderator took the result back · 3 points · Unrated" in page
    assert "alice won" not in page
    assert "alice won by forfeit · 3 points · Rated" in words(
        await get(server, f"/matches/{standing}")
    )
    for name, result, expected in [
        ("alice", "void", [undecided, voided]),
        ("bob", "void", [undecided, voided]),
        ("alice", "won", [standing]),
        ("bob", "lost", [standing]),
        ("bob", "finished", [standing]),
    ]:
        assert listed_matches(await get(server, f"/players/{name}?result={result}")) == expected
    versus = words(await get(server, "/players/alice?opponent=bob"))
    assert f"alice 1{DASH}0 bob" in versus
    assert f"Void 3{DASH}0" in versus
    listed = (await server.http.get("/api/v1/users/bob/matches")).json()["matches"]
    assert [match["voided"] for match in listed] == [False, True, False]


@pytest.mark.parametrize(("length", "points"), [(1, 1), (2, 2), (0, 3)])
async def test_a_score_stops_at_the_length_of_the_match(server, pair, length, points):
    backgammon = actions.Resign(1, Level.BACKGAMMON), actions.AcceptResignation(0)
    await add_short_match(*pair, actions.OpeningRoll((1, 3)), *backgammon, terms=Terms(length))

    assert f"alice {points}{DASH}0 bob" in words(await get(server, "/matches/1"))
    assert f"0{DASH}{points} alice" in words(await get(server, "/players/bob"))


@pytest.mark.parametrize(("decisions", "shown"), [(9, False), (10, True)])
async def test_a_few_decisions_get_no_pr(start_server, decisions, shown):
    server = await start_server(analyse_here=False)
    database = server.parts.database
    alice, bob = await add_player(database, "alice"), await add_player(database, "bob")
    await jobs.enqueue(database, await add_short_match(database, alice, bob), alice.id)
    lease = await jobs.claim(database, timedelta(minutes=1))
    await jobs.finish(database, lease, "", {alice.id: (decisions / 100, decisions)})

    page = words(await get(server, "/players/alice"))

    assert page.count("PR 5.0") == (2 if shown else 0)
    assert ("too few decisions" in page) != shown


@pytest.mark.parametrize(
    ("days", "found"),
    [
        ("since=2025-03-14&until=2025-03-14", False),
        ("since=2025-03-14&until=2025-03-14&tz=America/Chicago", True),
        ("since=2025-03-15&tz=America/Chicago", False),
        ("until=9999-12-31&tz=America/Chicago", True),
        ("since=1970-01-01&tz=Asia/Tokyo", True),
    ],
)
async def test_days_are_those_of_the_given_zone(server, pair, days, found):
    await add_short_match(*pair, at="2025-03-15T02:00")

    page = await get(server, f"/players/alice?{days}")
    answer = await server.http.get(f"/api/v1/users/alice/matches?{days}")

    assert len(listed_matches(page)) == len(answer.json()["matches"]) == found
    assert ("3 points · 15 Mar 2025 UTC" in words(page)) == found


async def test_a_page_says_so_when_it_falls_back_on_utc(server, pair):
    assert "Time zone: UTC" in words(await get(server, "/players/alice?since=2025-03-14&tz=../x"))


async def test_the_matches_against_a_deleted_opponent_can_be_downloaded(server, pair):
    await add_short_match(*pair)
    await operator(server, "delete", name="bob")
    name = re.search("Deleted_[a-z]+", await get(server, "/players/alice"))[0]

    page = await get(server, f"/players/alice?opponent={name}")

    link = html.unescape(re.search(r'href="([^"]*)" download', page)[1])
    assert f"1-alice-vs-{name}.mat".encode() in (await server.http.get(link)).content


async def test_a_link_still_opens_with_the_full_stop_that_followed_it(server, pair):
    await add_short_match(*pair, actions.OpeningRoll((3, 1)), actions.Resign(0, Level.SINGLE))

    assert await get(server, "/matches/1?at=4.") == await get(server, "/matches/1?at=4")
    assert await get(server, "/matches/1?at=4.") != await get(server, "/matches/1")


@pytest.mark.parametrize(
    ("path", "status", "sentence"),
    [
        ("/matches/1?at=x", 422, "The address of a move ends with its number"),
        ("/matches/1.", 422, "The address of a match ends with its number"),
        ("/players?page=0", 422, "a page of the list that does not exist"),
        ("/players/alice?since=today", 422, "A date is written as 2025-03-14"),
        ("/players/alice?result=drawn", 422, "is won, lost, finished, unfinished or void"),
        (f"/players?name={'x' * 101}", 422, "too long to be a player's name"),
        ("/nowhere", 404, "There is nothing at this address."),
    ],
)
async def test_a_wrong_address_is_explained(server, pair, path, status, sentence):
    await add_short_match(*pair)

    assert sentence in words(await get(server, path, status=status))


async def test_a_wrong_request_or_file_is_explained(server):
    alice = await server.register("alice")
    unread, no_record = "Cannot read the request: ", "This JSON file is not a match record: "

    for path, body, message in [
        ("leaderboard?limit=101", None, f"{unread}'limit' must be at most 100."),
        ("users/alice/matches?tz=Mars", None, f"{unread}'tz' must be a time zone such as"),
        ("users/alice/matches?since=1960-01-01", None, "'since' must be at least 1970-01-01."),
        ("tokens", '{"name": "alice"}', f"{unread}'password' is missing."),
        ("tokens", '{"name": ', f"{unread}the JSON is cut off or damaged."),
        ("tokens", "[]", f"{unread}'body' must be a JSON object."),
        ("imports", '{"name": "a package"}', no_record),
        ("imports", '{"name": "a package"}', "' is missing."),
    ]:
        headers = bearer(alice) | {"Content-Type": "application/json"}
        method = "POST" if body else "GET"
        answer = await server.http.request(method, f"/api/v1/{path}", content=body, headers=headers)
        assert message in answer.json()["message"]
