"""Tournaments by correspondence, over real sockets."""

from datetime import datetime

import pytest

from gammond.rules.terms import DAY, HOUR
from tests.support import correspondence
from tests.support.databases import problems
from tests.support.tournaments import Cup, absentees, pairings, places, players

TERMS = {"length": 1, "correspondence": True, "clock": {"reserve": 0, "delay": DAY}}


def in_play(tournament):
    return [
        each for each in pairings(tournament).values() if each["match"] and not each["decision"]
    ]


async def is_sound(server):
    return await problems(server) == []


async def waiting_name(server, pairing):
    """Of the player whose turn it is not, found without anyone logging in."""
    [seat] = (await server.parts.matches.view(pairing["match"])).match.awaited
    return pairing["players"][1 - seat]


@pytest.mark.parametrize("format", ["knockout", "consolation", "double", "swiss", "league"])
async def test_each_format_runs_to_its_end(server, format):
    everyone = {each.name: each for each in await players(server, "ann bob cy dee eve")}
    cup = await Cup.started(server, everyone["ann"], *everyone.values(), format=format, terms=TERMS)
    while playing := in_play(await cup.until(lambda now: in_play(now) or now["winners"])):
        names = [name for pairing in playing for name in pairing["players"]]
        assert len(names) == len(set(names))
        for pairing in playing:
            await everyone[max(pairing["players"])].ask("concede", match=pairing["match"])
            await cup.until(lambda now, done=pairing["id"]: pairings(now)[done]["decision"])
    tournament = await cup.finished()
    assert (tournament["winners"], len(places(tournament))) == (["ann"], 5)
    assert {each["decision"] for each in pairings(tournament).values()} - {"bye"} == {"played"}
    assert await is_sound(server)


async def test_who_never_comes_forfeits_unrated_however_late_the_director_looks(
    start_server, database_url
):
    server = await start_server(database_url=database_url)
    everyone = await absentees(server, "ann bob cy dee eve fay")
    cup = await Cup.started(server, everyone[0], *everyone, format="swiss", rounds=1, terms=TERMS)
    moved_in, visited, _deserted = begun = in_play(await cup.read())
    waiting = await waiting_name(server, moved_in)
    mover = await server.login(next(name for name in moved_in["players"] if name != waiting))
    await correspondence.take_turn(mover, moved_in["match"])
    visitor = await server.login(await waiting_name(server, visited))
    await visitor.socket.close()
    await correspondence.wait(server, 2 * DAY)

    decided = pairings(await cup.finished()).values()
    assert [each["decision"] for each in decided] == ["walkover"] * 3
    assert [each["winner"] for each in decided] == [mover.name, visitor.name, None]
    for pairing in begun:
        assert (await server.parts.library.find(pairing["match"], None)).status == "void"
    assert await is_sound(server)


async def test_the_director_adds_time_to_a_clock_and_it_outlasts_a_restart(start_server):
    server = await start_server()
    ann, bob, cy = await players(server, "ann bob cy")
    cup = await Cup.started(server, cy, ann, bob, terms=TERMS)
    match_id = pairings(await cup.read())["main-1-1"]["match"]
    mover, other = await correspondence.mover_first(match_id, ann, bob)

    async def deadline(client):
        return datetime.fromisoformat((await correspondence.listed(client, match_id))["deadline"])

    before = await deadline(mover)
    assert await cup.rule("extend", pairing="main-1-1", player="cy") == "not_in_pairing"
    assert await cup.rule("extend", pairing="main-1-1", seconds=2 * DAY) == "ok"
    await other.expect("notice", text=f"The director of 'Cup' has given {mover.name} 2 days more.")
    assert await cup.rule("extend", player=other.name, seconds=HOUR) == "ok"
    assert (await deadline(mover) - before).total_seconds() == pytest.approx(2 * DAY, abs=60)
    log = [(line["player"], line["seconds"]) for line in (await cup.read())["log"][1:]]
    assert log == [(mover.name, 2 * DAY), (other.name, HOUR)]

    await server.stop()
    server = cup.server = await start_server()
    mover, other = await server.login(mover.name), await server.login(other.name)
    await correspondence.wait(server, 2 * DAY)
    await correspondence.take_turn(mover, match_id)
    await correspondence.wait(server, DAY + HOUR // 2)
    await correspondence.take_turn(other, match_id)
    assert await is_sound(server)
    await correspondence.wait(server, 3 * DAY)
    final = pairings(await cup.finished())["main-1-1"]
    assert (final["decision"], final["winner"]) == ("played", other.name)


async def test_limits_and_the_draw_go_by_the_correspondence_rating(start_server, database_url):
    server = await start_server(database_url=database_url)
    ann, bob, cy, dee = await players(server, "ann bob cy dee")
    await ann.ask("concede", match=await correspondence.start(server, "ann", "bob"))
    await server.change_account("ann", rating=1900.0)
    await server.change_account("cy", rating=1100.0)
    cup = await Cup.set_up(server, ann, cy, bob, terms=TERMS, min_rating=1495)
    assert await cup.post("entries", ann) == "rating_not_admitted"
    await cup.rule("add", player="ann")
    await cup.post("start")
    await server.change_account(dee.name, rating=1700.0)
    await cup.rule("add", player="dee")
    drawn = {e["name"]: (e["seed"], round(e["rating"])) for e in (await cup.read())["entrants"]}
    assert drawn == {"bob": (1, 1510), "cy": (2, 1500), "ann": (3, 1490), "dee": (4, 1500)}
