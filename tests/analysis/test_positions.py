import asyncio
import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from gammond.analysis import positions
from gammond.engine.positions import Effort
from gammond.formats.xgid import format_xgid
from gammond.rules.terms import USUAL_CORRESPONDENCE_CLOCK, Terms
from tests.support import text_client as text
from tests.support.engine import needs_engine
from tests.support.json_play import play_until, seated_pair
from tests.support.live_positions import LAST_ROLL, OPENING_31, after_plays
from tests.support.short_matches import finished_match
from tests.support.stored_matches import add_match, add_player

pytestmark = needs_engine


async def ask(server, route="analysis", **query):
    return await server.http.get(f"/api/v1/positions/{route}", params=query)


async def test_plays_cubes_and_rolls(server):
    plays = (await ask(server, xgid=OPENING_31, play="6/2")).json()["plays"]
    assert plays[0]["notation"] == "8/5 6/5"
    assert plays[0]["xgid"] == "XGID=-b---BD-B---eE---c-e----B-:0:0:-1:00:0:0:0:0:12"
    assert [p["equity"] for p in plays] == sorted((p["equity"] for p in plays), reverse=True)
    assert [(p["notation"], p["depth"]) for p in plays if p["chosen"]] == [("6/2", 1)]
    assert (await ask(server, xgid=OPENING_31, effort="deep")).json()["plays"][0]["depth"] == 2

    cube = (await ask(server, xgid=LAST_ROLL)).json()["cube"]
    assert (cube["no_double"], cube["double_take"]) == pytest.approx((2 / 36, 4 / 36), abs=0.001)
    for xgid, action in {
        LAST_ROLL: "double_take",
        LAST_ROLL.replace(":0:0:1:", ":1:-1:1:"): "no_double",
        OPENING_31.replace(":31:", ":00:"): "no_double",
        "XGID=-A--A------------------aa-:0:0:1:00:0:0:0:0:10": "double_pass",
        "XGID=cBBBCCC-----e----c-d------:0:0:1:00:0:0:0:0:10": "too_good",
        "XGID=cBBBCCC-----e----c-d------:0:0:1:00:0:0:1:0:10": "double_pass",  # Jacoby
    }.items():
        assert (await ask(server, xgid=xgid)).json()["cube"]["action"] == action, xgid
    rolls = (await ask(server, "rolls", xgid=LAST_ROLL)).json()
    assert (len(rolls["rolls"]), rolls["average"]) == (21, pytest.approx(2 / 36, abs=0.001))

    for query, code in [
        ({"xgid": "nonsense"}, "bad_position"),
        ({"xgid": OPENING_31, "play": "24/10"}, "bad_notation"),
        ({"xgid": OPENING_31.replace(":0:10", ":27:10")}, "cannot_judge"),
    ]:
        assert (await ask(server, **query)).json()["code"] == code

    alice = await server.register("alice")
    assert (await alice.ask("position", xgid=LAST_ROLL))["analysis"]["cube"] == cube
    assert (await alice.ask("position_rolls", xgid=LAST_ROLL))["rolls"] == rolls
    bob = await text.register(server, "bob")
    assert " 1. 8/5 6/5 " in "".join(await bob.ask(f"position {OPENING_31}"))
    assert server.parts.engine.pids == []  # the bots' processes had no part in it


async def test_every_way_in_refuses_a_position_in_live_or_saved_play(server):
    alice, bob = await seated_pair(server, length=1)
    assert (await ask(server, "details", xgid=OPENING_31)).is_success
    await play_until(alice, bob, lambda state: state["seq"] > 24)
    xgid = format_xgid((await server.parts.matches.view(alice.state["match"])).match)
    disguised = xgid.partition(":")[0] + ":1:1:-1:66:0:0:0:0:10"
    carol = await server.register("carol")
    for _ in ("in play", "saved"):
        for route in ("analysis", "rolls", "details"):
            assert (await ask(server, route, xgid=disguised)).json()["code"] == "in_live_play"
        assert (await server.http.get("/analysis", params={"xgid": xgid})).status_code == 409
        for request in ("position", "position_rolls", "rollout", "play_out"):
            assert await carol.refusal(request, xgid=xgid) == "in_live_play"
        if _ == "in play":
            await alice.ask("leave")
    await alice.ask("concede", name="bob")
    assert (await ask(server, "details", xgid=xgid)).is_success


async def test_a_correspondence_match_that_is_not_in_memory_counts(server):
    database = server.parts.database
    log = after_plays(7, Terms(5, correspondence=True, clock=USUAL_CORRESPONDENCE_CLOCK))
    await add_match(database, *[await add_player(database, name) for name in log.players], log)
    assert (await ask(server, xgid=format_xgid(log.final_state()))).status_code == 409


async def test_a_flood_is_refused(start_server, monkeypatch):
    monkeypatch.setitem(positions.MOST_WAITING, Effort.QUICK, 2)
    server = await start_server(trusted_networks="", positions_per_minute=6)
    answers = await asyncio.gather(*(ask(server, xgid=LAST_ROLL) for _ in range(8)))
    assert {answer.status_code for answer in answers} == {200, 429, 503}


async def test_images_previews_and_other_sites(server):
    png = await ask(server, "image.png", xgid=OPENING_31)
    assert Image.open(io.BytesIO(png.content)).size == (1200, 630)
    svg = ElementTree.fromstring((await ask(server, "image.svg", xgid=OPENING_31)).text)
    assert "Light to play 3-1" in svg.itertext()
    assert sum(each.get("r") == "26" for each in svg) == 30 + 2  # and one for each player

    match_id = await finished_match(await server.register("alice"), await server.register("bob"))
    for page in (f"/matches/{match_id}", f"/analysis?xgid={OPENING_31}"):
        tag = (await server.http.get(page)).text.partition('"og:image" content="')[2]
        assert (await server.http.get(tag.partition('"')[0])).headers["content-type"] == "image/png"

    club = {"Origin": "https://club.example"}
    for path, allowed in [("leaderboard", "*"), ("matches/999", "*"), ("account/export", None)]:
        headers = (await server.http.get(f"/api/v1/{path}", headers=club)).headers
        assert headers.get("access-control-allow-origin") == allowed
        assert "access-control-allow-credentials" not in headers
    posting = club | {"Access-Control-Request-Method": "POST"}
    assert not (await server.http.options("/api/v1/matches/1/analysis", headers=posting)).is_success
