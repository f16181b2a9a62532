"""Kicks, mutes and bans."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from gammond.accounts.bans import parse_network
from gammond.model.refusals import Refusal
from gammond.moderation import sanctions
from gammond.moderation.times import end_of
from tests.support.json_play import seated_pair
from tests.support.server import PASSWORD
from tests.support.staff import (
    BEHIND_PROXY,
    appoint,
    audit_trail,
    bearer,
    coming_from,
    operator,
    register_from,
    session,
)

pytestmark = pytest.mark.both_arrangements


async def test_a_kick_closes_the_connection_and_saves_the_match(server):
    mod = await appoint(server, "mod", "moderator")
    alice, bob = await seated_pair(server)

    await mod.ask("kick", name="ALICE", reason="cool\r\noff\x1b")

    bye = await alice.expect("bye", why="removed", reconnect=False)
    assert bye["text"] == "A moderator has logged you out. Reason: cool off"
    await bob.until(lambda: bob.state["saved"])
    assert await mod.refusal("kick", name="alice") == "not_online"
    assert len((await server.login("alice")).welcome["saved"]) == 1
    assert (await audit_trail(server))[1:] == [("mod", "kick", "alice")]


async def test_a_mute_covers_every_way_to_write_to_others(server):
    mod = await appoint(server, "mod", "moderator")
    alice, bob = await seated_pair(server)
    await alice.ask("away", text="an insult")

    await mod.ask("mute", name="alice", duration="2h", reason="insults")

    assert "insults" in (await alice.expect("notice", topic="moderation"))["text"]
    assert (await bob.ask("whois", name="alice"))["status"]["away"] is None
    for kind in ("say", "kibitz", "whisper", "shout", "away"):
        assert await alice.refusal(kind, text="x") == "muted"
    for kind in ("tell", "message"):
        assert await alice.refusal(kind, name="bob", text="x") == "muted"
    assert await alice.refusal("account", email="an.insult@example.org") == "muted"
    await alice.ask("report", name="bob", text="he started it")

    await alice.ask("leave")
    alice = await server.login("alice")
    await mod.ask("invite", name="alice", length=1)
    assert await alice.refusal("decline", name="mod", text="x") == "muted"
    await mod.ask("unmute", name="alice")
    await alice.ask("shout", text="sorry")
    assert await mod.refusal("unmute", name="alice") == "no_sanction"


async def test_a_ban_stops_every_way_in_until_it_is_lifted(server_on_each_database):
    server = server_on_each_database
    mod, alice = await appoint(server, "mod", "moderator"), await server.register("alice")

    await mod.ask("ban", target="alice", duration="7d", reason="cheating")

    assert (await alice.expect("bye", why="removed"))["text"].endswith("UTC. Reason: cheating")
    cookie = {"Cookie": f"gammond_token={alice.token}"}
    browser = await server.connect(additional_headers=cookie, origin=server.url)
    assert await browser.refusal("login") == "banned"
    assert await browser.refusal("login", token=alice.token) == "banned"
    assert await browser.refusal("login", name="alice", password=PASSWORD) == "banned"
    assert await session(server, name="alice", password=PASSWORD) == "banned"
    for headers in (cookie, bearer(alice)):
        response = await server.http.get("/api/v1/imports", headers=headers)
        assert (response.status_code, response.json()["code"]) == (403, "banned")
    assert [ban["target"] for ban in (await mod.ask("bans"))["bans"]] == ["alice"]

    await mod.ask("unban", target="alice")
    await browser.enter("login")
    assert await mod.refusal("unban", target="alice") == "no_sanction"


async def test_bans_and_mutes_outlast_a_restart(start_server, database_url):
    first = await start_server(database_url=database_url)
    for name in ("alice", "bob"):
        await first.register(name)
    await operator(first, "ban", target="alice", duration="1h")
    await operator(first, "ban", target="alice", duration="1y")
    await operator(first, "ban", target="2001:db8::1", duration="1h")
    await operator(first, "mute", name="bob", duration="1h")
    before = await operator(first, "bans")
    await first.stop()

    second = await start_server(database_url=database_url)
    assert sorted((await operator(second, "bans")).text.split("\n")) == sorted(
        before.text.split("\n")
    )
    assert await session(second, name="alice", password=PASSWORD) == "banned"
    assert await (await second.login("bob")).refusal("shout", text="x") == "muted"


async def test_bans_and_mutes_end_by_themselves(server, monkeypatch):
    monkeypatch.setattr(sanctions, "end_of", lambda _: datetime.now(UTC) - timedelta(seconds=1))
    alice = await server.register("alice")
    await operator(server, "ban", target="alice", duration="1s")
    await operator(server, "mute", name="alice", duration="1s")

    await alice.ask("shout", text="free")
    await server.login("alice")
    assert (await operator(server, "bans")).data == {"bans": []}


async def test_a_login_under_way_does_not_slip_past_a_ban(server):
    alice = await server.register("alice")
    clients = [await server.connect() for _ in range(8)]
    logins = [client.ask("login", token=alice.token) for client in clients]

    banning = operator(server, "ban", target="alice", duration="1h")
    await asyncio.gather(*logins[:4], banning, *logins[4:], return_exceptions=True)

    assert (await (await server.connect()).ask("who"))["players"] == []


async def test_a_network_ban_keeps_out_all_but_staff(start_server):
    server = await start_server(**BEHIND_PROXY)
    admin = await register_from(server, "admin", "203.0.113.1")
    await operator(server, "grant", name="admin")
    alice = await register_from(server, "alice", "203.0.113.2")
    bob = await register_from(server, "bob", "198.51.100.1")

    await admin.ask("ban", target="203.0.113.9/24", duration="1d")

    await alice.expect("bye", why="removed")
    await bob.ask("ping")
    inside = "203.0.113.77"
    assert await session(server, inside, action="guest") == "banned"
    assert await session(server, inside, action="register", name="c", password=PASSWORD) == "banned"
    assert await session(server, inside, name="bob", password=PASSWORD) == "banned"
    headers = bearer(bob) | coming_from(inside)
    assert (await server.http.get("/api/v1/imports", headers=headers)).status_code == 403
    assert await session(server, inside, name="admin", password=PASSWORD) == "ok"
    assert await session(server, "198.51.100.2", name="alice", password=PASSWORD) == "ok"
    await admin.ask("unban", target="203.0.113.0/24")
    assert await session(server, inside, action="guest") == "ok"


async def test_a_moderator_sees_no_address(server):
    mod, admin = await appoint(server, "mod", "moderator"), await appoint(server, "admin")
    await admin.ask("ban", target="203.0.113.7", duration="1d")

    assert await mod.refusal("ban", target="203.0.113.8", duration="1d") == "forbidden"
    assert await mod.refusal("unban", target="203.0.113.7") == "forbidden"
    for kind, fields, address in (
        ("bans", {}, "203.0.113.7"),
        ("audit", {}, "203.0.113.7"),
        ("inspect", {"name": "mod"}, "127.0.0.1"),
    ):
        assert address in str(await admin.ask(kind, **fields))
        assert address not in str(await mod.ask(kind, **fields))


async def test_a_moderator_cannot_act_against_staff(server):
    mod, admin = await appoint(server, "mod", "moderator"), await appoint(server, "admin")
    await appoint(server, "peer", "moderator")
    await server.parts.login.house_bot("CasualBot")

    for name, code in (
        ("admin", "outranked"),
        ("peer", "outranked"),
        ("mod", "yourself"),
        ("CasualBot", "house_bot"),
        ("nobody", "unknown_user"),
    ):
        assert await mod.refusal("kick", name=name) == code
        assert await mod.refusal("mute", name=name, duration="1h") == code
        assert await mod.refusal("unmute", name=name) == code
        assert await mod.refusal("ban", target=name, duration="1h") == code
    await admin.ask("mute", name="peer", duration="1h")
    assert (await audit_trail(server))[3:] == [("admin", "mute", "peer")]


@pytest.mark.parametrize(("typed", "seconds"), [("30", 1800), ("45s", 45), (" 2H ", 7200)])
def test_durations(typed, seconds):
    assert (end_of(typed) - datetime.now(UTC)).total_seconds() == pytest.approx(seconds, abs=5)


@pytest.mark.parametrize("typed", ["", "0", "-1h", "1.5h", "soon", "101y", "9" * 5000, "²h"])
def test_bad_durations(typed):
    with pytest.raises(Refusal, match="is not a duration"):
        end_of(typed)


def test_networks():
    assert str(parse_network("::ffff:203.0.113.7")) == "203.0.113.7/32"
    assert str(parse_network("2001:db8::1")) == "2001:db8::/64"
    with pytest.raises(Refusal, match="is not an address"):
        parse_network("example.org")
