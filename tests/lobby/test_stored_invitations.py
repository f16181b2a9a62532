"""Invitations to correspondence matches: they wait, survive a restart, and start one match."""

import asyncio
import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from gammond.lobby import stored_invitations
from gammond.store.tables.finding import invitations
from gammond.store.tables.matches import matches
from tests.support import text_client
from tests.support.databases import problems
from tests.support.server import PASSWORD
from tests.support.staff import operator

SLOW = {"length": 3, "correspondence": True}


async def invite(player, name, **terms):
    return (await player.ask("invite", name=name, **SLOW | terms))["invitation"]


async def received(player):
    return [each["id"] for each in (await player.ask("invitations"))["received"]]


async def lengths_begun(server):
    rows = await server.parts.database.execute(select(matches.c.terms).order_by(matches.c.id))
    return [terms["length"] for (terms,) in rows]


async def test_they_wait_through_a_restart_and_are_answered_with_the_sender_away(
    start_server, database_url
):
    server = await start_server(database_url=database_url)
    alice = await server.register("alice")
    await (await server.register("bob")).ask("logout")
    sent = [await invite(alice, "BOB", length=length) for length in (1, 3, 5, 7)]
    left = datetime.fromisoformat(sent[0]["expires_at"]) - datetime.now(UTC)
    assert timedelta(days=13, hours=23) < left <= timedelta(days=14)
    await server.stop()

    server = await start_server(database_url=database_url)
    bob = await server.login("bob")
    assert (await bob.ask("inbox"))["invitations"] == sent
    assert await bob.unread("invited") == []
    await bob.ask("join", name="alice", invitation=sent[2]["id"])
    await bob.ask("decline", name="alice", correspondence=True)
    await bob.ask("join", name="alice")
    assert await received(bob) == [sent[3]["id"]]
    assert await lengths_begun(server) == [5, 3]
    assert await problems(server) == []


async def test_one_that_is_accepted_twice_at_once_starts_one_match(server):
    alice = await server.register("alice")
    bobs = [await server.register("bob", alongside=True), await server.login("bob", alongside=True)]
    await invite(alice, "bob")
    asks = (bob.ask("join", name="alice", correspondence=True) for bob in bobs)
    replies = await asyncio.gather(*asks, return_exceptions=True)
    assert [each.code for each in replies if isinstance(each, Exception)] == ["not_invited"]
    await alice.expect("invitation_closed", why="accepted")
    assert await lengths_begun(server) == [3]


async def test_one_stays_if_its_match_cannot_be_stored(server, monkeypatch):
    alice, bob = await server.register("alice"), await server.register("bob")
    invitation = await invite(alice, "bob")

    async def fail(*_):
        raise ValueError("no room")

    monkeypatch.setattr("gammond.store.recording.insert_journal", fail)
    await bob.refusal("join", name="alice")
    assert (await received(bob), await lengths_begun(server)) == ([invitation["id"]], [])


async def test_they_go_on_beside_a_live_match_and_a_live_invitation_is_answered_first(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    first = await invite(alice, "bob")
    await alice.ask("invite", name="bob", length=1)
    await bob.ask("join", name="alice")
    second = await invite(alice, "bob", length=5)
    assert await received(bob) == [first["id"], second["id"]]
    await bob.ask("join", name="alice")
    assert await invite(bob, "alice", length=5) is None  # it crossed
    assert await lengths_begun(server) == [1, 3, 5]


async def test_declining_withdrawing_and_expiring_are_told(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    declined, withdrawn, expired = [await invite(alice, "bob") for _ in range(3)]
    await bob.ask("decline", name="alice", text="On holiday")
    await alice.expect("invitation_closed", invitation=declined, why="declined", text="On holiday")
    assert await bob.refusal("withdraw", invitation=withdrawn["id"]) == "no_invitation"
    await alice.ask("withdraw", invitation=withdrawn["id"])
    await bob.expect("invitation_closed", invitation=withdrawn, why="withdrawn")

    await server.parts.database.execute(update(invitations), {"expires_at": datetime.now(UTC)})
    assert await bob.refusal("join", name="alice", invitation=expired["id"]) == "not_invited"
    await server.parts.stored_invitations.expire()
    await alice.expect("invitation_closed", why="expired")
    count = select(func.count()).select_from(invitations)
    assert (await server.parts.database.execute(count)).scalar() == 0


async def test_who_cannot_be_invited(server, monkeypatch):
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    monkeypatch.setattr(stored_invitations, "MOST_TO_ONE_PLAYER", 1)
    monkeypatch.setattr(stored_invitations, "MOST_SENT", 2)
    await invite(alice, "bob")
    for name, code in (
        ("alice", "yourself"),
        ("eve", "unknown_user"),
        ("bob", "too_many_unanswered"),
    ):
        assert await alice.refusal("invite", name=name, **SLOW) == code
    await invite(alice, "carol")
    assert await alice.refusal("invite", name="carol", **SLOW) == "too_many_invitations"

    await operator(server, "ban", target="alice", duration="1d")
    assert await received(bob) == []
    assert await carol.refusal("join", name="alice", correspondence=True) == "opponent_not_ready"


async def test_export_has_them_and_deletion_takes_them_away(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    await invite(alice, "bob")
    await invite(bob, "alice", length=5)
    offer = (await alice.ask("seek", **SLOW))["offer"]["id"]
    data = await server.parts.services.personal_data.export(server.session_of("alice").account)
    assert [each["name"] for each in data["invitations_sent"]] == ["bob"]
    assert [each["terms"]["length"] for each in data["invitations_received"]] == [5]
    assert [each["id"] for each in data["offers"]] == [offer]

    await alice.ask("delete_account", password=PASSWORD)
    left = await bob.ask("invitations")
    assert left["sent"] == left["received"] == (await bob.ask("offers"))["offers"] == []
    assert await problems(server) == []


async def test_the_check_finds_unreadable_terms(server):
    await server.register("bob")
    invitation = await invite(await server.register("alice"), "bob")
    await server.parts.database.execute(update(invitations), {"terms": {"length": 3}})
    assert await problems(server) == [f"Invitation {invitation['id']}: its terms cannot be read."]


@pytest.mark.parametrize("mode", ["clip", "telnet"])
async def test_over_telnet_in_words_that_no_fibs_client_takes_for_an_invitation(server, mode):
    await (await text_client.register(server, "bob")).send("bye")  # and not ready
    alice = await text_client.player(server, "alice", mode)
    assert "waits for bob: 3 points" in " ".join(await alice.ask("invite bob 3 correspondence"))
    bob = await text_client.login(server, "bob", mode)
    await bob.expect("You have 1 correspondence challenge to answer")
    for length in (5, 7, 9):
        await alice.ask(f"invite bob {length} correspondence")
    await bob.expect("A challenge from alice: 9 points")
    await bob.lines()

    assert "use 'invitations accept alice'" in (await bob.ask("join alice"))[-1]
    assert await lengths_begun(server) == []
    assert re.search("from alice 2 +5 points", "\n".join(await bob.ask("invitations")))
    await bob.ask("invitations accept alice 2")
    await bob.ask("join alice yes")
    await bob.ask("invitations decline alice 2 Too long")
    await alice.expect("Too long")
    assert "no open invitation" in (await alice.ask("unseek"))[-1]
    await alice.ask("invitations withdraw bob")
    assert "no correspondence challenges" in (await bob.ask("invitations"))[-1]
    assert await lengths_begun(server) == [5, 3]
    heard = "\n".join(alice.heard + bob.heard)
    assert not re.search("wants to|Type 'join|You invited|board:|has joined you", heard)


async def test_a_bot_hears_of_one_only_once_it_has_read_its_inbox(server):
    alice, bob, robot = [await server.register(name) for name in ("alice", "bob", "robot")]
    await robot.ask("account", bot=True)
    await bob.expect("invited", invitation=await invite(alice, "bob"))
    first = await invite(alice, "robot")
    assert await robot.unread("invited") == []
    assert (await robot.ask("inbox"))["invitations"] == [first]
    await robot.expect("invited", invitation=await invite(alice, "robot"))
