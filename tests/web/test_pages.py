"""The server-rendered pages, as a reader without JavaScript gets them."""

import html
import json
import re
from datetime import timedelta
from itertools import pairwise

import pytest

from gammond.formats.record import MatchRecord
from gammond.model.accounts import Kind
from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.position import Level
from gammond.rules.terms import Terms
from gammond.store import jobs
from gammond.web.move_list import render_move_list
from gammond.web.pages.charts import Chart, Sample
from gammond.web.pages.players import PLAYERS_PER_PAGE
from tests.support.match_files import MAT, changed
from tests.support.pages import get, listed_matches, words
from tests.support.random_matches import STARTED_AT, random_match
from tests.support.staff import bearer, operator
from tests.support.stored_matches import add_match, add_player, add_short_match

MARKUP = "<img src=x>"


def next_page(page):
    found = re.search(r'rel="next" href="([^"#]*)', page)
    return found and html.unescape(found[1])


def steps_of(page):
    return [json.loads(step) for step in re.findall(r"data-step='([^']*)'", page)]


@pytest.fixture
async def pair(server):
    """The database, alice and bob."""
    database = server.parts.database
    return database, await add_player(database, "alice"), await add_player(database, "bob")


async def test_the_leaderboard_ranks_players_over_pages(server):
    database = server.parts.database
    assert "Nobody is ranked yet" in await get(server, "/players")
    await add_player(database, "visitor", Kind.GUEST, rating=3000, experience=9)
    await add_player(database, "newcomer", rating=3000)
    for place in range(PLAYERS_PER_PAGE + 1):
        await add_player(database, f"player_{place + 1}", rating=2000 - place, experience=9)

    first = await get(server, "/players?board=all")
    second = await get(server, "/players" + next_page(first))

    assert "Won\N{EN DASH}lost 1 player_1 2000 ? 9" in words(first)
    assert "player_51" not in first
    assert "51 player_51 1950" in words(second)
    assert next_page(second) is None
    assert "does not go down this far" in await get(server, f"/players?page={10**30}")


async def test_finding_a_player(server, pair):
    await add_player(pair[0], "bobby")

    only = await server.http.get("/players", params={"name": " ALI "})
    several = await get(server, "/players?name=Bob")
    none = await get(server, f"/players?name={MARKUP}")

    assert only.headers["location"] == "/players/alice"
    assert "bob 1500 bobby 1500" in words(several)
    assert f"No player's name begins with “{MARKUP}”" in words(none)


async def test_a_profile_shows_ratings_completion_and_saved_matches(server, pair):
    database, alice, bob = pair
    await add_short_match(database, alice, bob, actions.Forfeit(0, Ending.ABANDONED))
    for _ in range(2):
        await add_short_match(database, alice, bob)
    await add_short_match(database, alice, bob, actions.Adjourn(0, Departure.LEFT, 0))
    rating = (await server.http.get("/api/v1/users/alice")).json()["rating"]

    page = await get(server, "/players/ALICE")

    assert f'aria-label="Rating, from 1500 to {rating:.0f}"' in page
    assert "Completion 50% 1 abandoned, 1 waiting" in words(page)
    assert "Waits for alice" in page
    assert "The chart begins with the first analysed match" in page
    assert "Your imports" not in page


async def test_a_history_keeps_its_filter_from_page_to_page(server, pair):
    database, alice, bob = pair
    carol = await add_player(database, "carol")
    early = await add_short_match(database, alice, carol, at="2024-01-01")
    won = [await add_short_match(database, alice, bob) for _ in range(21)]
    lost = await add_short_match(database, bob, alice)

    first = await get(server, "/players/alice?opponent=+Bob&result=won&since=&until=")
    second = await get(server, "/players/alice" + next_page(first))

    assert listed_matches(first) + listed_matches(second) == won[::-1]
    assert "Head to head alice 21\N{EN DASH}1 bob" in words(first)
    assert listed_matches(await get(server, "/players/alice?result=lost")) == [lost]
    assert listed_matches(await get(server, "/players/alice?until=2024-01-01")) == [early]
    assert listed_matches(await get(server, "/players/alice?opponent=nobody")) == []


async def test_every_download_on_the_pages_works(server, pair):
    match_id = await add_match(*pair, random_match(1, Terms(1)))
    pages = await get(server, f"/matches/{match_id}") + await get(
        server, "/players/alice?opponent=bob&since=2025-01-01"
    )

    links = re.findall(r'href="([^"]*)" download', pages)

    assert len(links) == 6
    for link in links:
        assert (await server.http.get(html.unescape(link))).status_code == 200, link


async def test_no_page_links_to_a_deleted_account(server, pair):
    match_id = await add_short_match(*pair)
    await operator(server, "delete", name="bob")

    match_page = await get(server, f"/matches/{match_id}")
    (name,) = set(re.findall("Deleted_[a-z]+", match_page))
    versus = await get(server, f"/players/alice?opponent={name}")

    assert 'href="/players/alice"' in match_page
    assert f"alice 1\N{EN DASH}0 {name}" in words(versus)
    assert f"/players/{name}" not in match_page + versus


async def test_a_match_page_links_to_each_position(server, pair):
    log = random_match(2, Terms(3))
    match_id = await add_match(*pair, log)
    last_game = MatchRecord.of(log, positions=True).games[-1].actions
    rolled, move = next(two for two in pairwise(last_game) if two[1].type == "move")

    page = await get(server, f"/matches/{match_id}?at={move.number}")

    assert re.findall(r'href="\?at=(\d+)"[^>]*aria-current', page) == [str(move.number)]
    assert f'value="{rolled.position.xgid}"' in page
    assert move.notation in words(page)
    assert f"{log.players[log.final_state().outcome.winner]} won" in words(page)


@pytest.mark.parametrize("seed", range(8))
def test_the_move_list_tells_every_play_in_order(seed):
    log = random_match(seed)
    record = MatchRecord.of(log)

    steps = steps_of(render_move_list(log, 0, 0).html)

    numbers = [step["number"] for step in steps]
    assert numbers == sorted(set(numbers))
    assert [(step["number"], step["text"]) for step in steps if step["play"] is not None] == [
        (action.number, action.notation or "Cannot move")
        for game in record.games
        for action in game.actions
        if action.type == "move"
    ]
    ends = [step["text"] for step in steps if step["seat"] is None]
    for game, end in zip(record.games, ends, strict=True):
        assert end.startswith(f"{game.result.winner} wins {game.result.points} point")


async def test_a_match_in_play_offers_no_analysis(server, pair):
    log = random_match(3, Terms(3), stop_after=12)
    page = await get(server, f"/matches/{await add_match(*pair, log)}?at=999")

    assert steps_of(page)[-1]["text"] == "This game is not finished"
    assert "can be analysed once it is over" in page
    assert "Analyse this match" not in page


@pytest.mark.parametrize(("last_played", "asked"), [("2025-03-14", "yes"), ("2999-01-01", "")])
async def test_a_session_that_went_on_can_be_analysed_again(start_server, last_played, asked):
    server = await start_server(analyse_here=False)
    database = server.parts.database
    alice, bob = await add_player(database, "alice"), await add_player(database, "bob")
    game = (
        actions.OpeningRoll((3, 1)),
        actions.Resign(0, Level.SINGLE),
        actions.AcceptResignation(1),
    )
    left = actions.Adjourn(0, Departure.LEFT, None)
    match_id = await add_short_match(
        database, alice, bob, *game, left, terms=Terms(0), at=last_played
    )
    await jobs.enqueue(database, match_id, alice.id)
    await jobs.finish(database, await jobs.claim(database, timedelta(minutes=1)), "", {})

    assert f'data-asked="{asked}"' in await get(server, f"/matches/{match_id}")


async def test_an_import_is_private_text_until_it_is_shared(server):
    owner, other = await server.register("alice"), await server.register("bob")
    text = changed(changed(MAT, "Kitchen table", MARKUP), "Zoë", "<b>'al")
    upload = await server.http.post("/api/v1/imports", content=text, headers=bearer(owner))
    path = f"/matches/{upload.json()['id']}"

    own_page, profile = await get(server, path, owner), await get(server, "/players/alice", owner)

    assert f"Site {MARKUP}" in words(own_page)
    assert "<b>'al vs bob" in words(profile)
    assert "<b>&#39;al" not in own_page + profile
    assert "/players/bob" not in own_page
    for stranger in (other, None):
        await get(server, path, stranger, status=404)
        assert path not in await get(server, "/players/alice", stranger)
    sharing = path.replace("/matches", "/api/v1/imports")
    await server.http.patch(sharing, json={"shared": True}, headers=bearer(owner))
    assert "Imported, shared" in await get(server, path)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/players/nobody", 404),
        ("/matches/7", 404),
        (f"/matches/{10**30}", 404),
        ("/matches/seven", 422),
        ("/players?page=0", 422),
        ("/players/alice?since=0001-01-01", 422),
        (f"/players/alice?before={10**30}", 422),
    ],
)
async def test_a_wrong_address_gets_an_error_page(server, pair, path, status):
    assert "Back to the lobby" in await get(server, path, status=status)


async def test_the_reference_has_every_route_and_type_and_no_other_host(server):
    document = (await server.http.get("/openapi.json")).json()

    page = await get(server, "/docs")

    for path, methods in document["paths"].items():
        for method in methods:
            assert f"{method.upper()} {path} " in words(page)
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(anchors) == len(set(anchors))
    assert {f"type-{name}" for name in document["components"]["schemas"]} <= set(anchors)
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(anchors)
    assert not re.search(r'(href|src)="(https?:)?//', page)


@pytest.mark.parametrize(("low_is_good", "heights"), [(False, [100, 0]), (True, [0, 100])])
def test_a_chart_draws_better_values_higher(low_is_good, heights):
    samples = [Sample(value, STARTED_AT, 1) for value in (10, 30)]

    chart = Chart.of(samples, low_is_good=low_is_good)

    assert [(dot.x, dot.y) for dot in chart.dots] == list(zip((0, 100), heights, strict=True))
