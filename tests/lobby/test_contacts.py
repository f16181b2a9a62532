"""Ignoring and following, which stay with the account."""

import pytest

from gammond.accounts import relations
from tests.support import text_client as text
from tests.support.json_play import seated_pair


async def test_ignoring_outlasts_a_restart_and_holds_while_either_is_away(
    start_server, database_url
):
    server = await start_server(database_url=database_url)
    alice, bob = await server.register("alice"), await server.register("bob")
    await bob.ask("logout")
    assert (await alice.ask("ignore", name="BOB"))["name"] == "bob"
    assert await alice.refusal("message", name="bob", text="So there") == "ignoring"
    await server.stop()

    server = await start_server(database_url=database_url)
    bob = await server.login("bob")
    assert await bob.refusal("message", name="alice", text="Hello") == "gagged_by"
    assert await bob.refusal("waitfor", name="alice") == "gagged_by"
    alice = await server.login("alice")
    assert await bob.refusal("tell", name="alice", text="Hello") == "gagged_by"
    await bob.ask("shout", text="Anyone?")
    await (await server.register("carol")).ask("shout", text="Evening")
    assert (await alice.expect("chat"))["text"] == "Evening"
    assert [line["text"] for line in (await alice.ask("chat_log"))["lines"]] == ["Evening"]
    assert (await alice.ask("contacts"))["ignored"] == ["bob"]

    await alice.ask("gag", name="bob", on=False)
    assert await bob.refusal("tell", name="alice", text="Hello") == "gagged_by"
    await alice.ask("ignore", name="bob", on=False)
    await bob.ask("tell", name="alice", text="Hello")
    await alice.expect("chat", text="Hello")


@pytest.mark.both_arrangements
async def test_an_ignored_opponent_is_not_heard_at_the_table(server):
    alice, bob = await seated_pair(server)
    await alice.ask("ignore", name="bob")
    assert await bob.refusal("say", text="Lucky") == "gagged_by"
    assert (await bob.ask("kibitz", text="Lucky"))["heard"] == 0
    assert await alice.unread("chat") == []
    assert (await alice.ask("chat_log", match=1))["lines"] == []


async def test_following_and_ignoring_end_each_other_and_are_bounded(server, monkeypatch):
    monkeypatch.setattr(relations, "MOST_OF_A_KIND", 2)
    alice = await server.register("alice", alongside=True)
    phone = await server.login("alice", alongside=True)
    bob, carol, _ = [await server.register(name) for name in ("bob", "carol", "dave")]
    await carol.ask("logout")
    await alice.ask("ignore", name="bob")
    for name in ("bob", "carol", "carol"):
        await alice.ask("follow", name=name)
    await phone.expect("relation", name="bob", relation="follows", on=True)
    await bob.ask("tell", name="alice", text="Friends again")

    contacts = await phone.ask("contacts")
    assert contacts["ignored"] == []
    assert [(f["name"], bool(f["status"])) for f in contacts["friends"]] == [
        ("bob", True),
        ("carol", False),
    ]
    assert await alice.refusal("follow", name="dave") == "list_full"
    assert await alice.refusal("follow", name="alice") == "yourself"
    assert await alice.refusal("ignore", name="nobody") == "unknown_user"


async def test_friends_and_ignoring_at_a_terminal(server):
    alice, zoe = await text.register(server, "alice"), await server.register("zoe")
    await (await server.register("bob")).ask("logout")
    assert await alice.ask("friends") == ["** You follow nobody. Type 'follow NAME'."]
    assert await alice.ask("follow Bob") == ["** You follow bob."]
    await alice.ask("follow zoe")
    on, away = await alice.ask("friends")
    assert on == "** Friend zoe: on."
    assert away.startswith("** Friend bob: last here 20")
    assert await alice.ask("unfollow bob") == ["** You do not follow bob."]

    assert await alice.ask("ignore zoe") == ["** You ignore zoe."]
    assert await alice.ask("ignore") == ["** Ignored users: zoe."]
    assert await alice.ask("gag") == ["** Gagged users: none."]
    assert await zoe.refusal("tell", name="alice", text="Hello") == "gagged_by"
    assert await alice.ask("unignore zoe") == ["** You do not ignore zoe."]
    await zoe.ask("tell", name="alice", text="Hello")


async def test_ignoring_closes_and_bars_invitations_offers_and_links(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    slow = {"length": 3, "correspondence": True, "clock": {"reserve": 3600, "delay": 86_400}}
    await bob.ask("invite", name="alice", length=1)
    await bob.ask("invite", name="alice", **slow)
    offer = (await alice.ask("seek", **slow))["offer"]["id"]
    link = (await alice.ask("challenge", **slow))["offer"]["id"]

    await alice.ask("ignore", name="bob")
    assert [each["why"] for each in await bob.unread("invitation_closed")] == ["declined"] * 2
    assert (await alice.ask("inbox"))["invitations"] == []
    assert await bob.refusal("invite", name="alice", length=1) == "opponent_not_ready"
    assert await alice.refusal("invite", name="bob", length=1) == "ignoring"

    await alice.ask("logout")
    assert await bob.refusal("invite", name="alice", **slow) == "opponent_not_ready"
    for each in (offer, link):
        assert await bob.refusal("accept_offer", offer=each) == "opponent_not_ready"
    assert (await bob.ask("seek", **slow))["offer"], "the two offers must not be paired"


async def test_a_call_to_resume_passes_but_not_the_note_that_declines_it(server):
    alice, bob = await seated_pair(server)
    await bob.ask("leave")
    await alice.ask("ignore", name="bob")
    await alice.ask("resume", name="bob")
    await bob.ask("decline", name="alice", text="Never")
    assert (await alice.expect("invitation_closed"))["text"] == ""
