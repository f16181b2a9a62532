"""Mailed codes: their limits, resetting a password, and what an account leaves behind."""

import asyncio

import pytest

from tests.support import text_client as text
from tests.support.databases import execute, problems_in, rows_of
from tests.support.notifications import all_sent, leave
from tests.support.second_factor import add_factor
from tests.support.server import PASSWORD, run_command
from tests.support.staff import coming_from

NEW = "a-new-password"


async def ask_for_reset(server, email, **options):
    return await server.http.post("/api/v1/password-resets", json={"email": email}, **options)


async def test_a_confirmed_address_resets_the_password_once(start, mails, database_url):
    server = await start(database_url=database_url, public_url="https://club.example.org")
    alice = await server.register("alice")
    await mails.confirm(alice)
    await alice.ask("notifications", mail=False)
    await (await server.register("bob")).ask("notifications", email="bob@example.org")
    confirmation = await mails.code()

    emails = ("nobody@example.org", "bob@example.org", "ALICE@example.org")
    answers = [await ask_for_reset(server, email, headers={"Host": "x.test"}) for email in emails]
    assert {(answer.status_code, answer.text) for answer in answers} == {(202, "null")}
    link = await mails.link()
    start_of_link, _, code = link.partition("code=")
    assert start_of_link == "https://club.example.org/#reset&name=alice&"
    assert code not in str(await rows_of(database_url))

    visitor = await server.connect()
    assert await visitor.refusal("confirm_email", code=code) == "bad_email_code"
    for wrong in (code, confirmation):
        refusal = await visitor.refusal("recover", name="bob", code=wrong, password=NEW)
        assert refusal == "bad_recovery_code"
    await visitor.enter("recover", name="alice", code=code, password=NEW)
    await alice.closed()
    late = await server.connect()
    assert (
        await late.refusal("recover", name="alice", code=code, password=NEW) == "bad_recovery_code"
    )
    await late.enter("login", name="alice", password=NEW)
    await all_sent(server)
    assert mails.unread == []


async def test_a_reset_over_telnet(server, mails):
    await mails.confirm(await server.register("alice"))
    client = await text.connect(server)
    await client.send("recover alice@example.org")
    await client.expect("If that address is confirmed here")
    await client.send(f"recover alice {await mails.code()}", NEW, NEW)
    await client.expect("alice")
    await (await server.connect()).enter("login", name="alice", password=NEW)


@pytest.mark.parametrize("event", ["an hour", "a new password", "a new address", "no address"])
async def test_a_reset_code_does_not_outlast(server, mails, sqlite_url, event):
    alice, visitor = await server.register("alice"), await server.connect()
    await mails.confirm(alice)
    await visitor.ask("reset_password", email="alice@example.org")
    code = await mails.code()
    if event == "an hour":
        await execute(sqlite_url, "UPDATE mailed_codes SET asked_at = datetime('now', '-1 hour')")
    elif event == "a new password":
        await alice.ask("password", old=PASSWORD, new=NEW)
    elif event == "a new address":
        await mails.confirm(alice)
    else:
        await alice.ask("notifications", email=None)
    refusal = await visitor.refusal("recover", name="alice", code=code, password=NEW)
    assert refusal == "bad_recovery_code"


async def test_a_token_alone_cannot_name_an_address_that_resets(server, mails):
    owner, borrower = await server.register("alice"), await server.connect()
    await borrower.enter("login", token=owner.token)
    await mails.confirm(borrower)
    assert not (await borrower.ask("notifications"))["resets_password"]
    await ask_for_reset(server, "alice@example.org")
    assert (
        await borrower.refusal("notifications", email="a@example.org", password="x")
        == "wrong_password"
    )
    await mails.confirm(borrower, password=PASSWORD)  # which a reset's code would fail
    assert (await borrower.ask("notifications"))["resets_password"]


async def test_a_stranger_gets_three_mails_a_day_at_most(start, mails):
    server = await start()
    clients = [await server.register(f"player_{letter}") for letter in "abcde"]
    spellings = ["ann", "Ann", "a.nn", "ann+1", "ann+2"]
    asked = [
        c.ask("notifications", email=f"{s}@example.org")
        for c, s in zip(clients, spellings, strict=True)
    ]
    replies = await asyncio.gather(*asked, return_exceptions=True)
    assert [each.code for each in replies if isinstance(each, Exception)] == ["rate_limited"] * 2
    await all_sent(server)
    assert len(mails.unread) == 3
    for client in clients:
        await client.ask("delete_account", password=PASSWORD)
    await server.stop()

    newcomer = await (await start()).register("newcomer")
    assert await newcomer.refusal("notifications", email="ann@example.org") == "rate_limited"
    for number in range(5):
        await newcomer.ask("notifications", email=f"other{number}@example.org")
    assert await newcomer.refusal("notifications", email="more@example.org") == "rate_limited"


async def test_resets_are_limited_without_showing_who_is_known(start, mails):
    server = await start(trusted_proxies="127.0.0.1", mailed_codes_per_hour=5)
    await mails.confirm(await server.register("alice"))
    headers = coming_from("203.0.113.7")
    answers = [await ask_for_reset(server, "alice@example.org", headers=headers) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [202] * 5 + [429]
    await mails.next()
    await all_sent(server)
    assert len(mails.unread) == 2


async def test_only_the_latest_address_of_an_account_can_be_confirmed(server, mails):
    alice, guest = await server.register("alice"), await server.connect()
    await guest.enter("guest")
    assert await guest.refusal("notifications", email="a@example.org") == "needs_account"
    for bad in ("alice", "a@example.org\r\nBcc: b@example.org", "a@example.org, b@example.org"):
        assert await alice.refusal("notifications", email=bad) == "bad_email"
    await alice.ask("notifications", email="typo@example.org")
    mistaken = await mails.code()
    await alice.ask("notifications", email="alice@example.org")
    assert await alice.refusal("confirm_email", code=mistaken) == "bad_email_code"
    assert (await alice.ask("confirm_email", code=await mails.code()))[
        "email"
    ] == "alice@example.org"


async def test_backup_export_and_deletion(start, mails, pushes, sqlite_url, postgres_url, tmp_path):
    server = await start()
    alice = await server.register("alice")
    await mails.confirm(alice)
    device = await pushes.subscribe(alice)
    await alice.ask("notifications", kinds={"time": False})
    await leave(alice)
    await server.stop()
    server = await start(smtp_url=None, push_services="none")  # so that the next stays owed
    bob = await server.register("bob")
    await bob.ask("message", name="alice", text="hello")
    await server.stop()
    for action, url in (("backup", sqlite_url), ("restore", postgres_url)):
        status, _, errors = await run_command("db", action, tmp_path / "backup", database_url=url)
        assert status == 0, errors
    assert await problems_in(postgres_url) == []

    server = await start(database_url=postgres_url)
    assert (await device.next())["body"] == (await mails.next())["Subject"]
    alice = await server.login("alice")
    data = (await alice.ask("export_account"))["data"]
    addresses = {each["address"] for each in data["notification_channels"]}
    assert addresses == {"alice@example.org", device.subscription["endpoint"]}
    assert data["notifications_off"] == [{"kind": "time"}]
    assert device.subscription["keys"]["auth"] not in str(data)

    await alice.ask("notifications", email="second@example.org")
    await alice.ask("delete_account", password=PASSWORD)
    rows = await rows_of(postgres_url)
    assert rows["notification_channels"] == rows["notifications_off"] == rows["notifications"] == []
    assert "example.org" not in str(rows)
    assert await problems_in(postgres_url) == []


async def test_a_mailed_reset_does_not_get_round_a_second_factor(server, mails):
    alice, visitor = await server.register("alice"), await server.connect()
    await mails.confirm(alice)
    factor = await add_factor(alice)
    await visitor.ask("reset_password", email="alice@example.org")
    reset = {"name": "alice", "code": await mails.code(), "password": NEW}
    assert await visitor.refusal("recover", **reset) == "needs_otp"
    await visitor.enter("recover", **reset, otp=factor.next_code())
