"""Stored offers and links, and several invitations and offers out at once."""

import asyncio
from datetime import timedelta

import pytest

from gammond.model.views import Arrival, Which
from tests.support import correspondence, text_client
from tests.support.raw import eventually
from tests.support.staff import operator

SLOW = {"length": 3, "correspondence": True}


async def post(player, kind="seek", **fields):
    return (await player.ask(kind, **{"length": 1} | fields))["offer"]["id"]


async def listed(player):
    return [offer["id"] for offer in (await player.ask("offers"))["offers"]]


async def own(player):
    return [offer["id"] for offer in (await player.ask("invitations"))["offers"]]


async def vanish(server, player):
    await player.drop()
    await eventually(lambda: not server.parts.directory.status_of(player.name))


async def test_offers_and_links_survive_a_restart_and_are_used_once(start_server, database_url):
    server = await start_server(database_url=database_url)
    alice = await server.register("alice")
    offer, link = await post(alice, **SLOW), await post(alice, "challenge", **SLOW)
    live_link = await post(alice, "challenge")
    await server.stop()

    server = await start_server(database_url=database_url)
    takers = bob, carol = await server.register("bob"), await server.register("carol")
    assert await listed(bob) == [offer]
    asks = (taker.ask("accept_offer", offer=link) for taker in takers)
    replies = await asyncio.gather(*asks, return_exceptions=True)
    assert [each.code for each in replies if isinstance(each, Exception)] == ["no_such_offer"]
    assert (await carol.ask("seek", **SLOW))["offer"] is None
    assert (await bob.ask("offer", offer=live_link))["offer"]["owner_is"] == "absent"
    assert await bob.refusal("accept_offer", offer=live_link) == "not_online"
    await server.stop()

    server = await start_server(database_url=database_url)
    alice, bob = await server.login("alice"), await server.login("bob")
    assert await own(alice) == [live_link]
    await bob.ask("accept_offer", offer=live_link)
    await alice.expect("table", how="started")


async def test_an_offer_expires(server, monkeypatch):
    alice, bob = await server.register("alice"), await server.register("bob")
    monkeypatch.setattr("gammond.lobby.offers.WAITS_FOR", timedelta(0))
    offer = await post(alice, **SLOW)
    assert await listed(bob) == []
    assert await bob.refusal("accept_offer", offer=offer) == "no_such_offer"
    await server.parts.open_offers.expire()
    await server.parts.open_offers.load()
    assert await own(alice) == []


async def test_a_link_can_be_posted_again_under_its_id_but_not_taken_over(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    link = await post(alice, "challenge")
    assert await post(alice, "challenge", offer=link) == link
    assert await post(bob, "challenge", offer=link) != link
    assert await bob.refusal("withdraw", offer=link) == "no_invitation"
    assert await own(alice) == [link]


async def test_a_live_offer_comes_back_with_its_owner_unless_they_logged_out(server):
    alice, bob = await server.register("alice", several=True), await server.register("bob")
    offer = await post(alice)
    await vanish(server, alice)
    assert await listed(bob) == []
    alice = await server.login("alice", several=True)
    assert await own(alice) == await listed(bob) == [offer]
    await alice.ask("logout")
    await alice.closed()
    assert await own(await server.login("alice", several=True)) == []


async def test_several_are_out_until_one_is_taken(server):
    alice = await server.register("alice", several=True)
    bob, carol, dave = [await server.register(name) for name in ("bob", "carol", "dave")]
    await post(alice)  # replaced by its like
    offers = [await post(alice), await post(alice, length=5), await post(alice, **SLOW)]
    link = await post(alice, "challenge")
    sent = [await alice.ask("invite", name=each.name, length=1) for each in (bob, carol, dave)]
    await alice.ask("withdraw", invitation=sent[2]["invitation"]["id"])
    await dave.expect("invitation_closed", why="withdrawn")
    assert await listed(bob) == offers

    await bob.ask("join", name="alice")
    await carol.expect("invitation_closed", why="withdrawn")
    assert await own(alice) == [offers[2], link]
    assert await carol.refusal("accept_offer", offer=link) == "opponent_playing"


async def test_other_clients_have_one_at_a_time(server):
    alice, bob, _ = [await server.register(name) for name in ("alice", "bob", "carol")]
    await post(alice)
    latest = await post(alice, length=5)
    for name in ("bob", "carol"):
        await alice.ask("invite", name=name, length=1)
    await bob.expect("invitation_closed", why="withdrawn")
    assert await own(alice) == [latest]


class IdleBot:
    """A house bot's seat, with no engine behind it."""

    closed = None

    def send(self, event):
        pass

    def dismiss(self, why, text=""):
        pass


async def play_a_bot(server, player, **terms):
    services = server.parts.services
    if not (session := server.session_of("IdleBot")):
        account = await services.login.house_bot("IdleBot")
        session, _ = await services.sessions.open(account, IdleBot(), Arrival(seats=10))
        await services.accounts.set_preferences(session.account, ready=True)
    await player.ask("invite", name="IdleBot", length=3, **terms)
    await services.lobby.join(session.key, player.name, Which(), consent=True)
    return (await player.expect("table", how="started"))["match"]


async def test_they_stay_out_during_a_match_with_a_house_bot_which_is_then_saved(server):
    alice, carol = [await server.register(name, several=True) for name in ("alice", "carol")]
    bob = await server.register("bob")
    offer = await post(alice)
    await post(carol, length=5)
    await alice.ask("invite", name="bob", length=7)
    put_off = await play_a_bot(server, alice)
    await play_a_bot(server, carol, clock={"reserve": 60, "delay": 10})
    assert await listed(bob) == [offer]

    await bob.ask("join", name="alice")
    assert (await alice.expect("table", how="started"))["terms"]["length"] == 7
    assert [each["match"] for each in (await alice.ask("saved"))["saved"]] == [put_off]


@pytest.mark.parametrize(("rated", "blamed"), [(False, None), (True, 0)])
async def test_a_match_put_off_for_a_person_blames_only_if_it_is_rated(server, rated, blamed):
    alice, bob = await server.register("alice", several=True), await server.register("bob")
    offer = await post(alice)
    await play_a_bot(server, alice, rated=rated)
    await bob.ask("accept_offer", offer=offer)
    assert [each["blamed"] for each in (await alice.ask("saved"))["saved"]] == [blamed]


async def test_an_offer_for_people_is_neither_paired_with_nor_open_to_a_bot(server):
    alice, robot, bob = [await server.register(name) for name in ("alice", "robot", "bob")]
    await server.change_account("robot", is_bot=True)
    await post(robot)
    offer = await post(alice, people_only=True)
    assert await robot.refusal("accept_offer", offer=offer) == "people_only"
    await post(robot)
    assert (await bob.ask("seek", length=1, people_only=True))["offer"] is None
    await alice.expect("table", how="started")


async def test_offers_and_links_over_telnet(server):
    alice, bob = [await text_client.player(server, name) for name in ("alice", "bob")]
    await alice.ask("seek 7 correspondence people 1400-1600")
    code = (await alice.ask("challenge 3 correspondence"))[0].rpartition("=")[2]
    spare = (await alice.ask("challenge 1"))[0].rpartition(" ")[2]
    assert "You take that offer back" in (await alice.ask(f"unseek {spare}"))[0]
    assert len(await alice.ask("challenge")) == 2
    await alice.send("bye")
    await alice.closed()
    assert "for ratings 1400-1600, for people only" in "".join(await bob.ask("seek"))
    for word in ("alice", code):
        assert "** You take the offer from alice." in await bob.ask(f"seek {word}")
    assert "no longer open" in (await bob.ask(f"seek {code}"))[-1]


async def test_a_correspondence_offer_goes_by_the_correspondence_rating(server):
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    offer = await post(alice, min_rating=1499, **SLOW)
    await bob.ask("concede", match=await correspondence.start(server))
    await eventually(lambda: server.parts.open_offers.get(offer).rating > 1500)
    assert await bob.refusal("accept_offer", offer=offer) == "out_of_range"
    await carol.ask("accept_offer", offer=offer)


async def test_ignoring_bars_offers_and_links_both_ways(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    await alice.ask("ignore", name="bob")
    link, offer = await post(alice, "challenge", **SLOW), await post(bob)
    assert await bob.refusal("accept_offer", offer=link) == "opponent_not_ready"
    assert await alice.refusal("accept_offer", offer=offer) == "ignoring"
    own_offer = await post(alice)  # not paired
    assert await listed(alice) == [own_offer]
    await alice.ask("ignore", name="bob", on=False)
    assert await listed(alice) == [offer, own_offer]


async def test_recent_results_are_the_last_won_and_leave_out_the_voided(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    first, second, voided, _unfinished = [await correspondence.start(server) for _ in range(4)]
    for loser, match in ((alice, second), (bob, first), (bob, voided)):
        await loser.ask("concede", match=match)
    await operator(server, "void", match=voided)
    results = (await alice.ask("recent_results"))["matches"]
    assert [(each["match"], each["winner"]) for each in results] == [(first, 0), (second, 1)]


async def test_what_a_browser_left_out_gives_a_fibs_client_no_board(server):
    alice, bob = await server.register("alice", several=True), await server.register("bob")
    left_out = await post(alice), await post(alice, "challenge")
    await vanish(server, alice)
    alice = await text_client.login(server, "alice")
    await alice.lines()
    assert await listed(bob) == []
    for offer in left_out:
        assert await bob.refusal("accept_offer", offer=offer) == "opponent_not_ready"
    link = (await alice.ask("challenge 1"))[0].rpartition("=")[2]
    await bob.ask("accept_offer", offer=link)
    await alice.expect("has joined you")
