"""Changing and recovering passwords, and taking one's data away."""

import asyncio
import json

import pytest

from gammond.model.refusals import Refusal
from gammond.model.views import Arrival
from tests.support.databases import rows_of
from tests.support.json_play import start_match
from tests.support.server import PASSWORD
from tests.support.short_matches import finished_match
from tests.support.staff import appoint, bearer, operator, session

NEW = "battery-staple"


async def recover(server, code, name="alice", password=NEW):
    return await session(server, action="recover", name=name, code=code, password=password)


async def test_a_new_password_revokes_tokens_and_the_recovery_code(server_on_each_database):
    server = server_on_each_database
    alice = await server.register("alice")
    code = (await alice.ask("recovery_code", password=PASSWORD))["code"]
    assert await alice.refusal("password", old="wrong", new=NEW) == "wrong_password"
    assert await alice.refusal("password", old=PASSWORD, new="short") == "password_too_short"

    token = (await alice.ask("password", old=PASSWORD, new=NEW))["token"]

    other = await server.connect()
    assert await other.refusal("login", token=alice.token) == "bad_token"
    assert await session(server, name="alice", password=PASSWORD) == "bad_login"
    assert await recover(server, code) == "bad_recovery_code"
    assert await session(server, name="alice", password=NEW) == "ok"
    await other.enter("login", token=token)


async def test_a_login_overtaken_by_a_new_password_gets_nothing(server_on_each_database):
    parts = server_on_each_database.parts
    alice = await server_on_each_database.register("alice")
    proven = await parts.login.authenticate("alice", PASSWORD, "127.0.0.1")
    await alice.ask("password", old=PASSWORD, new=NEW)

    with pytest.raises(Refusal, match="Wrong name or password"):
        await parts.login.issue_token(proven)
    with pytest.raises(Refusal, match="Wrong name or password"):
        await parts.lobby.enter(1, proven, Arrival())


async def test_a_recovery_code_works_once_and_puts_an_intruder_out(server_on_each_database):
    server = server_on_each_database
    intruder = await server.register("alice")
    assert await intruder.refusal("recovery_code", password="wrong") == "wrong_password"
    older = (await intruder.ask("recovery_code", password=PASSWORD))["code"]
    issued = await server.http.post(
        "/api/v1/account/recovery-code", json={"password": PASSWORD}, headers=bearer(intruder)
    )
    code = issued.json()["code"]
    assert code not in str(await rows_of(server.parts.settings.database_url))
    await server.register("bob")

    assert await recover(server, older) == "bad_recovery_code"
    assert await recover(server, code, name="bob") == "bad_recovery_code"
    assert await recover(server, "", name="bob") == "bad_recovery_code"
    assert await recover(server, code, name="nobody") == "bad_recovery_code"
    assert await recover(server, code, password="short") == "password_too_short"
    together = await asyncio.gather(*(recover(server, code.upper()) for _ in range(3)))
    assert sorted(together) == ["bad_recovery_code", "bad_recovery_code", "ok"]

    await intruder.expect("bye", reconnect=False)
    assert await (await server.connect()).refusal("login", token=intruder.token) == "bad_token"
    assert await session(server, name="alice", password=NEW) == "ok"


async def test_a_reset_locks_the_account_until_its_code_is_used(server):
    admin, alice = await appoint(server, "admin"), await server.register("alice")

    code = (await admin.ask("reset", name="alice"))["code"]

    await alice.expect("bye", why="removed")
    back = await server.connect()
    assert await back.refusal("login", token=alice.token) == "bad_token"
    for password in (PASSWORD, ""):
        assert await back.refusal("login", name="alice", password=password) == "bad_login"
    await admin.ask("ban", target="alice", duration="1h")
    assert await recover(server, code) == "banned"
    await admin.ask("unban", target="alice")
    await back.enter("recover", name="alice", code=code, password=NEW)
    assert code not in str(await admin.ask("audit"))


async def test_an_export_holds_the_players_data_and_no_secret(server_on_each_database):
    server = server_on_each_database
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    await carol.ask("logout")
    await carol.closed()
    await alice.ask("account", email="alice@example.org")
    await alice.ask("recovery_code", password=PASSWORD)
    await alice.ask("message", name="carol", text="see you")
    await bob.ask("message", name="carol", text="not hers")
    await alice.ask("report", name="bob", text="slow")
    await operator(server, "mute", name="alice", duration="1h", reason="spam")
    match = await finished_match(bob, alice)
    await start_match(alice, bob)

    response = await server.http.get("/api/v1/account/export", headers=bearer(alice))

    data = response.json()
    assert data == (await alice.ask("export_account"))["data"]
    assert data == json.loads((await operator(server, "export", name="alice")).text) | {
        "moderation": data["moderation"]
    }
    assert data["account"]["email"] == "alice@example.org"
    assert [each["match_id"] for each in data["rating_changes"]] == [match]
    assert [each["text"] for each in data["messages_undelivered"] + data["reports"]] == [
        "see you",
        "slow",
    ]
    assert [each["action"] for each in data["moderation"]] == ["mute"]
    for secret in ("hash", "argon2", "seed", alice.token):
        assert secret not in response.text
    assert (await server.http.get(data["matches"])).content.startswith(b"PK")
