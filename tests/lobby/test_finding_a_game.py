"""Offers, invitations and rematches."""

import asyncio

import pytest

from tests.support import text_client
from tests.support.interruptions import standing
from tests.support.json_play import resign_game, seated_pair
from tests.support.raw import eventually

pytestmark = pytest.mark.both_arrangements

FAST = {"reserve": 60, "delay": 10}


async def players(server, count):
    return [await server.register(name) for name in ("alice", "bob", "carol", "dave")[:count]]


async def open_offers(player):
    return [offer["name"] for offer in (await player.ask("offers"))["offers"]]


async def test_compatible_offers_pair_at_once_across_protocols(server):
    alice, bob = await server.register("alice"), await text_client.player(server, "bob")
    await alice.ask("seek", length=3, clock=FAST, rated=False, min_rating=1400)
    assert "alice" in (await bob.ask("seek"))[1]
    await bob.ask("seek 3 fast unrated 1400-1600")
    terms = (await alice.expect("table", how="started"))["terms"]
    assert (terms["length"], terms["clock"], terms["rated"]) == (3, FAST, False)
    assert await open_offers(alice) == []


async def test_offers_that_differ_both_stay_open(server):
    alice, bob = await players(server, 2)
    for first, second in (
        ({}, {"length": 5}),
        ({}, {"rated": False}),
        ({}, {"clock": FAST}),
        ({"min_rating": 1501}, {}),
        ({}, {"max_rating": 1499}),
    ):
        await alice.ask("seek", **{"length": 3} | first)
        await bob.ask("seek", **{"length": 3} | second)
        assert await open_offers(alice) == ["alice", "bob"]
        await bob.ask("withdraw")


async def test_an_offer_is_refused_to_those_it_does_not_suit_and_ends_with_its_owner(server):
    (alice, bob), guest = await players(server, 2), await server.connect()
    await guest.enter("guest")
    assert await alice.refusal("seek", length=1, min_rating=2, max_rating=1) == "bad_terms"
    offer = (await alice.ask("seek", length=1, min_rating=1600))["offer"]["id"]
    for player, code in ((alice, "yourself"), (bob, "out_of_range"), (guest, "guest_unrated")):
        assert await player.refusal("accept_offer", offer=offer) == code
    await bob.ask("subscribe")
    await alice.drop()
    await bob.until(lambda: "offer_closed" in str(bob.heard))
    assert await bob.refusal("accept_offer", offer=offer) == "no_such_offer"


async def test_a_challenge_is_only_for_who_has_its_id(server):
    alice, bob = await players(server, 2)
    offer = (await alice.ask("challenge", length=1))["offer"]["id"]
    await bob.ask("seek", length=1)
    assert await open_offers(bob) == ["bob"]
    await bob.ask("accept_offer", offer=offer)
    await alice.expect("table", how="started")
    assert await open_offers(bob) == []


async def test_an_offer_taken_twice_at_once_starts_one_match(server):
    alice, *takers = await players(server, 3)
    offer = (await alice.ask("seek", length=1))["offer"]["id"]
    asks = (taker.ask("accept_offer", offer=offer) for taker in takers)
    replies = await asyncio.gather(*asks, return_exceptions=True)
    assert [r.code for r in replies if isinstance(r, Exception)] == ["no_such_offer"]
    assert len(await alice.unread("table")) == 1


async def test_an_offer_survives_a_taker_who_is_seated_elsewhere_first(server):
    alice, bob, carol = await players(server, 3)
    offer = (await alice.ask("seek", length=1))["offer"]["id"]
    await bob.ask("invite", name="carol", length=3)
    async with server.parts.user_locks.hold(server.session_of("alice").id):
        refusal = asyncio.create_task(bob.refusal("accept_offer", offer=offer))
        await eventually(lambda: not server.parts.lobby_parts.offers.public(None))
        await carol.ask("join", name="bob")
    assert await refusal == "already_playing"
    assert await open_offers(alice) == ["alice"]


async def test_an_invitation_cannot_be_swapped_under_the_one_who_accepts(server):
    alice, bob = await players(server, 2)
    seen = (await alice.ask("invite", name="bob", length=1, rated=False))["invitation"]
    await alice.ask("invite", name="bob", length=25)
    assert await bob.refusal("join", name="alice", invitation=seen["id"]) == "not_invited"


async def test_an_unrated_match_moves_no_rating_and_its_rematch_has_the_same_terms(server):
    alice, bob = await seated_pair(server, length=1, rated=False, clock=FAST)
    assert await alice.refusal("rematch") == "no_rematch"
    await resign_game(alice, bob)
    assert await standing(server, "bob") == (1500, 0)

    await bob.ask("rematch")
    assert (await alice.ask("rematch"))["invitation"] is None
    await bob.expect("table", how="started")
    first, second = (message["terms"] for message in bob.heard if message["type"] == "table")
    assert first == second
