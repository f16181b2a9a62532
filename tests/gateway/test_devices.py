"""One account on several connections."""

import asyncio

import pytest

from gammond.lobby.arrivals import MOST_DEVICES
from tests.support import text_client
from tests.support.interruptions import come_back
from tests.support.json_play import awaited, start_match
from tests.support.raw import eventually
from tests.support.server import PASSWORD

pytestmark = pytest.mark.both_arrangements


@pytest.fixture
async def devices(server):
    """alice's desk and phone, with a token each."""
    return await server.register("alice", alongside=True), await server.login(
        "alice", alongside=True
    )


async def test_all_see_invitations_chat_and_the_match(server, devices):
    desk, phone = devices
    bob = await server.register("bob")
    await bob.ask("tell", name="alice", text="A game?")
    await phone.ask("tell", name="bob", text="Gladly.")
    await desk.expect("chat_sent", to="bob", text="Gladly.")
    assert await phone.unread("chat_sent") == []
    await bob.ask("invite", name="alice", length=3)
    tablet = await server.login("alice", alongside=True)
    await tablet.expect("invited")
    await phone.ask("join", name="bob")
    for device in devices:
        await device.expect("chat", text="A game?")
        await device.expect("invited")
        await device.expect("table", how="started", seat=1)
    late = await server.login("alice", alongside=True)
    await late.expect("table", how="returned", seat=1)


async def test_of_two_that_act_at_once_one_is_stale(server):
    pair = [await server.register(name, alongside=True) for name in ("alice", "bob")]
    await start_match(*pair)
    mover, _ = await awaited(*pair)
    twin = await come_back(server, mover, alongside=True)
    move = {"seq": mover.state["seq"], "steps": twin.state["plays"][0]}
    replies = await asyncio.gather(
        *(each.ask("move", **move) for each in (mover, twin)), return_exceptions=True
    )
    assert [reply.code for reply in replies if isinstance(reply, Exception)] == ["stale"]
    assert (await mover.expect("update"))["events"] == (await twin.expect("update"))["events"]


async def test_the_seat_is_held_only_when_the_last_one_goes(server, devices):
    desk, phone = devices
    bob = await server.register("bob")
    await start_match(desk, bob)
    await desk.ask("logout")
    await eventually(lambda: len(server.parts.lobby_parts.roster.require("alice").devices) == 1)
    assert (await bob.ask("whois", name="alice"))["status"]["opponent"] == "bob"
    assert await bob.unread("update") == []
    await phone.drop()
    await bob.until(lambda: bob.state["disconnected"][0])


async def test_a_plain_login_replaces_all_and_is_replaced_in_turn(server, devices):
    telnet = await text_client.login(server, "alice")
    for device in devices:
        await device.expect("bye", why="replaced")
    await server.login("alice", alongside=True)
    await telnet.expect("You have logged in on another connection")


async def test_one_too_many_closes_the_oldest(server, devices):
    desk, phone = devices
    for _ in range(MOST_DEVICES - 1):
        await server.login("alice", alongside=True)
    assert "at most 8" in (await desk.expect("bye"))["text"]
    await phone.ask("ping")


async def test_revoking_a_token_closes_those_that_used_it(server, devices):
    desk, phone = devices
    tab = await come_back(server, desk, alongside=True)
    bearer = {"Authorization": f"Bearer {desk.token}"}
    assert (await server.http.delete("/api/v1/session", headers=bearer)).status_code == 204
    for device in (desk, tab):
        await device.expect("bye", why="logged_out", reconnect=False)
    await phone.ask("saved")


@pytest.mark.parametrize("how", ["password", "logout"])
async def test_a_new_password_or_logging_out_everywhere_closes_the_others(devices, how):
    desk, phone = devices
    if how == "password":
        await desk.ask("password", old=PASSWORD, new="battery-staple")
        await desk.ask("saved")
    else:
        await desk.ask("logout", everywhere=True)
    await phone.expect("bye", reconnect=False)


async def test_only_the_connection_that_asked_watches(server, devices):
    desk, phone = devices
    bob, carol = await server.register("bob"), await server.register("carol")
    await start_match(bob, carol)
    await desk.ask("watch", name="bob")
    assert await phone.unread("table") == []
    await phone.ask("watch", name="carol")
    await desk.expect("watch_ended", watched="bob")
    await bob.ask("resign")
    await phone.expect("update")
    assert await desk.unread("update") == []


@pytest.mark.single
async def test_a_login_that_drops_while_its_password_is_hashed_changes_nothing(server, monkeypatch):
    bob = await server.register("bob")
    await server.parts.login.register("alice", PASSWORD, "127.0.0.1")
    await bob.ask("message", name="alice", text="Tonight?")
    passwords, hashed = server.parts.login.passwords, asyncio.Event()
    verify = passwords.verify

    async def slow_verify(*arguments):
        await hashed.wait()
        return await verify(*arguments)

    monkeypatch.setattr(passwords, "verify", slow_verify)
    for name in ("alice", "bob"):
        doomed = await server.connect()
        await doomed.socket.send(f'{{"type": "login", "name": "{name}", "password": "{PASSWORD}"}}')
        await eventually(lambda name=name: passwords.waiting == 1 + (name == "bob"))
        await doomed.drop()
    await eventually(lambda: server.parts.connections == 1)
    tasks = len(server.parts.tasks)
    hashed.set()
    await eventually(lambda: len(server.parts.tasks) <= tasks - 2)
    assert await bob.unread("bye") == []
    await (await server.login("alice")).expect("message", text="Tonight?")


@pytest.mark.parametrize("name", ["self", "account", "changes"])
async def test_a_preference_named_like_a_parameter_is_refused_plainly(server, name):
    alice = await server.register("alice")
    assert await alice.refusal("preferences", set={name: True}) == "bad_preference"
