"""Variants on a real server: over JSON and telnet, and kept from clients that have not opted in."""

import random
from dataclasses import replace

import pytest

from gammond.formats.reading.record import parse_record
from gammond.formats.verify import verify_record
from gammond.protocols.fibs.board import Viewpoint, draw_board
from gammond.protocols.fibs.terms import describe_terms
from gammond.rules.actions import OpeningRoll, StartGame
from gammond.rules.match import Match, apply
from gammond.rules.terms import Terms
from gammond.rules.variants.names import Variant
from tests.support import text_client as text
from tests.support.json_play import act, awaited, resign_game, start_match
from tests.support.tournaments import Cup, concede, places


async def pair(server, variant, length=3, **terms):
    alice, bob = [await server.register(name, variants=True) for name in ("alice", "bob")]
    return alice, bob, await start_match(alice, bob, length, variant=variant, **terms)


@pytest.mark.parametrize("variant", ["hypergammon", "plakoto", "nardy", "acey_deucey"])
async def test_a_match_is_played_rated_apart_and_verified(server, variant):
    alice, bob, match = await pair(server, variant, 1)
    assert alice.state["variant"] == variant
    for _ in range(4):
        mover, _ = await awaited(alice, bob)
        if "move" in mover.allowed:
            assert (await mover.ask("steps"))["nodes"][0]
            await mover.ask("move", notation=(await mover.ask("plays"))["plays"][0]["notation"])
        else:
            await act(mover)
    await resign_game(bob, alice)

    url = f"/api/v1/matches/{match}"
    record = await server.http.get(url, params={"positions": True})
    assert record.json()["terms"]["variant"] == variant
    assert verify_record(parse_record(record.text)).passed
    assert (await server.http.get(f"{url}.mat")).is_success == Variant(variant).has_cube
    assert (await server.http.get(f"/matches/{match}")).is_success
    assert "1510" in (await server.http.get("/players/alice")).text
    assert (await server.http.get("/api/v1/users/alice")).json()["rating"] == 1500
    assert await alice.refusal("analyse", match=match) == "cannot_judge"


@pytest.mark.parametrize("variant", list(Variant)[1:])
def test_text_names_the_cube_only_in_a_game_that_has_one(variant):
    terms = Terms(0, cube=variant.has_cube, variant=variant)
    match = apply(apply(Match.start(terms), StartGame()), OpeningRoll((3, 1)))
    board = "\n".join(draw_board(match, Viewpoint(("alice", "bob"), 0, 0), style=2))
    words = describe_terms(replace(terms, length=3, crawford=False))

    shown = {"Cube: 1" in board, "No redoubles" in board, "nocrawford" in words}
    assert shown == {variant.has_cube}
    assert ("BAR" in board) == (variant not in ("plakoto", "fevga", "nardy"))


@pytest.mark.both_arrangements
async def test_a_doublet_is_named_after_one_and_two(server, monkeypatch):
    monkeypatch.setattr("gammond.rules.dice.roll", lambda *_: (2, 1))
    alice, bob, _ = await pair(server, "acey_deucey")
    assert await alice.refusal("choose", die=6) == "nothing_to_choose"
    await alice.ask("move", notation="bar/23 bar/24")
    await alice.until(lambda: "choose" in alice.allowed)
    await alice.ask("choose", die=6)
    await alice.ask("move", notation="bar/19(4)")
    await bob.until(lambda: bob.state["board"][0][19] == 4)
    assert (bob.state["turn"], bob.state["phase"], bob.state["hit"]) == (0, "move", [0, 0])


async def test_an_old_client_is_kept_from_variants(server):
    *_, match = await pair(server, "plakoto")
    old, dave = await server.register("carol"), await server.register("dave", variants=True)
    for terms in ({}, {"correspondence": True}):
        terms |= {"length": 3, "variant": "fevga"}
        assert await dave.refusal("invite", name="carol", **terms) == "opponent_lacks_variants"
        assert await old.refusal("invite", name="dave", **terms) == "needs_variants"
        assert await old.refusal("seek", **terms) == "needs_variants"
        offer = (await dave.ask("seek", **terms))["offer"]
        assert await old.refusal("accept_offer", offer=offer["id"]) == "needs_variants"
    assert await old.refusal("watch", match=match) == "needs_variants"
    assert await old.refusal("look", name="alice") == "needs_variants"

    await old.ask("watch", name="dave")
    await start_match(dave, await server.register("erin", variants=True), variant="nardy")
    assert await old.unread("table") == []


async def test_a_login_with_an_old_client_saves_the_match(server):
    _, bob, _ = await pair(server, "fevga")
    old = await server.login("alice")
    await bob.until(lambda: bob.state["saved"])
    assert await bob.refusal("resume", name="alice") == "opponent_lacks_variants"
    assert await old.refusal("resume", name="bob") == "needs_variants"
    assert await old.unread("table") == []


async def test_an_old_second_device_hears_nothing_of_the_table(server):
    alice = await server.register("alice", variants=True, alongside=True)
    old, bob = (
        await server.login("alice", alongside=True),
        await server.register("bob", variants=True),
    )
    await start_match(bob, alice, variant="plakoto")
    await act((await awaited(alice, bob))[0])
    assert (
        await old.unread("invited") + await old.unread("table") + await old.unread("update") == []
    )
    await alice.drop()
    await bob.until(lambda: bob.state["saved"])


async def test_tavli_by_correspondence_survives_a_restart(start_server):
    server = await start_server()
    alice, bob, match = await pair(server, "tavli", 5, correspondence=True)
    await alice.ask("open", match=match)
    await bob.ask("open", match=match)
    await resign_game(alice, bob)
    before = bob.state
    assert (before["variant"], before["turn"]) == ("plakoto", 1)
    await server.stop()

    server = await start_server()
    old = await server.login("bob")
    assert (await old.ask("inbox"))["matches"] == []
    assert await old.refusal("open", match=match) == "needs_variants"
    assert await old.refusal("state", match=match) == "needs_variants"
    bob = await server.login("bob", variants=True)
    assert (await bob.ask("inbox"))["matches"][0]["variant"] == "plakoto"
    await bob.ask("open", match=match)
    assert bob.state["plays"] == before["plays"]
    await act(bob, random.Random(1))


async def test_over_telnet(server, monkeypatch):
    monkeypatch.setattr("gammond.rules.dice.roll", lambda *_: (6, 5))
    alice, bob = [await text.player(server, name, "telnet") for name in ("alice", "bob")]
    assert "'variants on'" in (await alice.ask("invite bob 3 fevga"))[0]
    await alice.ask("variants on")
    assert "only standard backgammon" in (await alice.ask("invite bob 3 fevga"))[0]
    await bob.ask("variants on")
    await bob.ask("set boardstyle 3")
    await text.start_match(alice, bob, "3 fevga")
    assert "first checker" in (await alice.ask("24/18 24/19"))[0]
    await alice.ask("24/13")
    lines = await bob.lines()
    assert "alice moves 12-6 6-1 ." in lines
    assert "   Game: fevga. O moves 24 to 1, and X 12 to 1, then 24 to 13." in lines
    assert "   OFF: O-0 X-0  bob rolled 6 5." in lines
    assert not any(line.startswith("board:") for line in bob.heard)
    assert await bob.ask("resign") == ["** Type 'n' (normal) or 'g' (gammon) after resign."]
    await bob.ask("leave")
    await bob.ask("concede alice")
    assert (await alice.ask("variants fevga"))[-2].split()[:2] == ["1", "alice"]


async def test_a_tournament_waits_for_a_client_that_shows_its_variant(server):
    ann, bob = await server.register("ann", variants=True), await server.register("bob")
    cup = await Cup.started(server, ann, ann, bob, terms={"length": 1, "variant": "nardy"})
    await bob.until(lambda: any("is a variant" in each.get("text", "") for each in bob.heard))
    assert await bob.unread("table") == []
    await concede(await server.login("bob", variants=True), ann)
    assert ann.state["variant"] == "nardy"
    assert places(await cup.finished()) == {"ann": 1, "bob": 2}
