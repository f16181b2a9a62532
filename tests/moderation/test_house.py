"""Alerts, the message of the day, registration and shutdown."""

import asyncio

import pytest

from gammond.moderation import countdown
from tests.support.server import PASSWORD
from tests.support.staff import appoint, audit_trail, operator, session


async def register(server, name, **fields):
    return await session(server, action="register", name=name, password=PASSWORD, **fields)


@pytest.mark.both_arrangements
async def test_alerts_reach_one_or_all_through_any_gag(server):
    admin = await appoint(server, "admin")
    alice, bob = await server.register("alice"), await server.register("bob")
    await alice.ask("gag", name="admin")

    await admin.ask("alert", name="alice", text="Mind your words")
    await operator(server, "announce", text="Cake in the lobby")

    assert [(each["from"], each["text"]) for each in await alice.unread("chat")] == [
        ("admin", "Mind your words"),
        ("operator", "Cake in the lobby"),
    ]
    assert [each["channel"] for each in await bob.unread("chat")] == ["alert"]
    assert await register(server, "Operator") == "name_taken"


async def test_an_order_that_waits_its_turn_needs_the_role_still(server):
    await appoint(server, "admin")
    admin = server.session_of("admin").account

    _, refused = await asyncio.gather(
        operator(server, "revoke", name="admin"),
        server.parts.staff.give("registration", admin, {"mode": "closed"}),
        return_exceptions=True,
    )

    assert (refused.reason, server.parts.house_rules.registration) == ("forbidden", "open")


async def test_house_rules_outlast_a_restart_and_can_be_reset(start_server, database_url):
    first = await start_server(database_url=database_url)
    await operator(first, "setmotd", text="Tournament\x1b today\\nat six\r\n")
    assert (await first.register("alice")).welcome["motd"] == "Tournament today\nat six"
    await operator(first, "registration", mode="closed")
    await first.stop()

    second = await start_server(database_url=database_url, registration="invitation")
    assert (await second.login("alice")).welcome["motd"] == "Tournament today\nat six"
    assert await register(second, "bob") == "registration_closed"
    assert await session(second, action="guest") == "no_guests"

    await operator(second, "setmotd")
    await operator(second, "registration", mode="default")
    assert (await second.login("alice")).welcome["motd"] == "Welcome to gammond."
    assert await register(second, "bob") == "needs_invitation_code"
    assert await session(second, action="guest") == "no_guests"


async def test_an_invitation_code_admits_as_many_as_it_says(start_server, database_url):
    server = await start_server(database_url=database_url, registration="invitation")
    code = (await operator(server, "invitecode", uses=3)).data["code"]

    assert await register(server, "alice", code="wrong") == "bad_invitation_code"
    alice = await server.register("alice", code=f" {code.upper().replace('-', ' ')} ")
    assert await register(server, "alice", code=code) == "name_taken"
    crowd = await asyncio.gather(*(register(server, name, code=code) for name in "abcdef"))
    assert sorted(crowd) == ["bad_invitation_code"] * 4 + ["ok"] * 2

    await operator(server, "grant", name="alice", role="moderator")
    code = (await alice.ask("invitecode"))["code"]
    await alice.ask("revokecode", code=code)
    assert await register(server, "bob", code=code) == "bad_invitation_code"
    assert await alice.refusal("revokecode", code=code) == "bad_invitation_code"
    assert code not in str(await alice.ask("audit"))


@pytest.mark.both_arrangements
async def test_a_shutdown_counts_down_and_can_be_cancelled(server, monkeypatch):
    monkeypatch.setattr(countdown, "_REMINDERS", (60, 1.9, 0.95))
    admin, alice = await appoint(server, "admin"), await server.register("alice")
    assert await admin.refusal("shutdown", seconds="cancel") == "no_shutdown"
    assert await admin.refusal("shutdown", seconds=-1) == "bad_request"

    await admin.ask("shutdown")
    await admin.ask("shutdown", seconds="cancel")
    await alice.expect("shutdown", seconds=60)
    await alice.expect("notice", topic="shutdown_cancelled")
    assert await admin.refusal("shutdown", seconds="cancel") == "no_shutdown"

    await admin.ask("shutdown", seconds=1)
    assert not server.parts.lifecycle.stop_requested.is_set()
    await server.app.until_stopped()
    assert [warning["seconds"] for warning in await alice.unread("shutdown")] == [1, 0.95]
    assert (await audit_trail(server))[1:] == [("admin", "shutdown", None)] * 3


async def test_a_cancelled_countdown_never_fires(server):
    timer = server.parts.countdown
    timer.start(0)
    timer.cancel()
    later = asyncio.Event()
    asyncio.get_running_loop().call_later(countdown._SHORTEST_SECONDS + 0.01, later.set)
    await later.wait()
    assert not server.parts.lifecycle.stop_requested.is_set()
