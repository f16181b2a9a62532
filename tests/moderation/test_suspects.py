"""Who is listed as having an engine's help or trading rating, and who is not."""

import asyncio
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest
from sqlalchemy import insert

from benchmarks.fair_play import COPYING, HONEST, play_match, simulate
from gammond.engine.difficulty import is_hard
from gammond.model.fair_play import Meetings, Sample
from gammond.moderation.engine_help import Sign, estimate, find
from gammond.moderation.trading import find_trades
from gammond.rules.actions import Ending, Forfeit
from gammond.rules.journal import Entry
from gammond.store.personal_data import read_personal_data
from gammond.store.tables.base import now
from gammond.store.tables.fair_play import play_samples
from tests.support import console
from tests.support.databases import rows_of
from tests.support.pages import words
from tests.support.practice import blunders, store_analysis
from tests.support.staff import appoint, operator
from tests.support.stored_matches import RATED, add_match, add_player, add_recent_win

FAULTLESS = Sample(40, 0.02, 0.0002, 40, 200_000, 10, 48_000)


def test_simulated_players():
    assert sum(map(bool, simulate(HONEST, 100, seed=2))) <= 1
    assert sum(map(bool, simulate(COPYING, 100, seed=2))) >= 90


def test_the_interval_holds_the_true_pr():
    random = Random(1)
    found = [estimate([play_match(random, 8, 5) for _ in range(10)]) for _ in range(200)]
    assert sum(each.low < 8 * 1.25 < each.high for each in found) >= 190
    assert all(each.high < 4 * each.low for each in found)


def test_a_short_faultless_run_is_not_enough_and_a_jump_is_seen():
    weak, strong = Sample(50, 2.0, 0.2), Sample(50, 0.4, 0.015)
    assert find([Sample(99, 0, 0)]) is None
    assert find([FAULTLESS] * 10).sign is Sign.BEYOND_HUMANS
    assert find([strong] * 40) is find([weak] * 10 + [strong] * 30) is None
    sign, recent, earlier = find([strong] * 10 + [weak] * 30)
    assert (sign, recent.pr, earlier.pr) == (Sign.JUMPED, pytest.approx(4), pytest.approx(20))


@pytest.mark.parametrize(
    ("losers", "wins", "losses", "given_away", "lead", "address", "listed"),
    [
        (1, 12, 0, 0, 0, None, True),
        (1, 12, 0, 0, 600, None, False),  # a far better player
        (1, 30, 20, 4, 0, "192.0.2.1", False),  # a couple at home
        (1, 5, 0, 0, 0, "192.0.2.1", True),
        (1, 5, 0, 0, 0, "192.0.2.2", False),
        (1, 3, 1, 3, 0, None, True),
        (6, 1, 0, 0, 0, None, False),  # someone who welcomes newcomers
        (4, 1, 0, 0, 0, "192.0.2.1", True),
        (10, 1, 0, 0, 0, None, True),
    ],
)
def test_which_results_are_listed(losers, wins, losses, given_away, lead, address, listed):
    def player(number, address):
        facts = {"is_house_bot": False, "marked_at": None, "wins": losses, "losses": wins}
        return SimpleNamespace(id=number, name=str(number), last_address=address, **facts)

    others = range(1, losers + 1)
    players = {0: player(0, "192.0.2.1")} | {n: player(n, address) for n in others}
    met = [Meetings(0, n, wins, given_away, 50, lead, 5) for n in others]
    met += [Meetings(n, 0, losses, 0, 5, -lead, 5) for n in others if losses]
    assert [len(trade.losers) for trade in find_trades(met, players)] == [losers] * listed


async def test_people_are_listed_with_their_figures_and_declared_bots_are_not(
    server_on_each_database,
):
    server, database = server_on_each_database, server_on_each_database.parts.database
    mod = await appoint(server, "mod", "moderator")
    carol, bot = (
        await add_player(database, "carol"),
        await add_player(database, "robo", is_bot=True),
    )
    for _ in range(3):
        match_id = await add_recent_win(database, carol, bot)
        for player in (carol, bot):
            row = FAULTLESS._asdict() | {"user_id": player.id, "match_id": match_id}
            await database.execute(insert(play_samples).values(row))

    (found,) = (await mod.ask("suspects"))["engine_help"]

    assert (found["name"], found["sign"]) == ("carol", "beyond_humans")
    assert (found["recent"]["decisions"], found["recent"]["pr"]) == (120, pytest.approx(0.25))
    for path in ("/admin/fair-play", "/admin/fair-play?name=Carol"):
        page = words(await console.page(server, mod, path))
        assert (
            "Hard decisions 120 Matches 3 A hard play takes 5.0 s An easy play takes 4.8 s" in page
        )
    assert (await mod.ask("fairplay", name="robo"))["finding"] is None


async def test_an_analysis_gives_samples_which_are_exported_and_deleted(start_server):
    server = await start_server(analyse_here=False, analyse_rated=False)
    database, (log, analysis) = server.parts.database, blunders()
    alice, bob = [await add_player(database, name) for name in log.players]
    entries = [*log.entries, Entry(Forfeit(0, Ending.CONCEDED))]
    at_ms = int(now().timestamp() * 1000)
    timed = [each._replace(at_ms=at_ms, charged_ms=3000) for each in entries]
    for terms in (RATED, replace(RATED, rated=False)):
        match_id = await add_match(database, alice, bob, replace(log, terms=terms, entries=timed))
        await store_analysis(database, match_id, alice.id)

    await server.parts.services.coaching.insights.of(bob.id, None)

    for seat, player in enumerate((alice, bob)):
        hard = [each for each in analysis.decisions if each.seat == seat and is_hard(each)]
        (sample,) = (await read_personal_data(database, player.id))["play_samples"]
        assert (sample["hard"], sample["loss"]) == (len(hard), sum(each.loss for each in hard))
        assert sample["hard_ms"] + sample["easy_ms"] == 3000
        assert 0.3 < sample["last_chance"] < 0.7
    await operator(server, "delete", name="bob")
    kept = (await rows_of(server.parts.settings.database_url))["play_samples"]
    assert [row.user_id for row in kept] == [alice.id]


async def test_other_orders_do_not_wait_for_the_list(server, monkeypatch):
    begun, may_end = asyncio.Event(), asyncio.Event()

    async def slowly(*_):
        begun.set()
        await may_end.wait()
        return []

    monkeypatch.setattr("gammond.store.samples.sampled_people", slowly)
    listing = asyncio.create_task(operator(server, "suspects"))
    await begun.wait()
    assert (await operator(server, "registration", mode="closed")).data == {
        "registration": "closed"
    }
    may_end.set()
    assert (await listing).text == "Nobody is listed."
