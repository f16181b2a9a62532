"""A second factor guards every way in; the password for FIBS clients carries no staff powers."""

from gammond.accounts.limits import WRONG_CODES_AN_HOUR
from gammond.model.refusals import Reason
from tests.support import text_client as text
from tests.support.console import submit
from tests.support.databases import execute, problems_in, rows_of
from tests.support.notifications import mail_server
from tests.support.second_factor import Factor, add_factor
from tests.support.server import PASSWORD
from tests.support.staff import appoint, bearer, operator, session

ALICE = {"name": "alice", "password": PASSWORD}
NEW = "battery-staple"
CUP = {"name": "Cup", "format": "swiss", "terms": {"length": 1}}


async def test_every_login_needs_a_code_and_none_works_twice(server_on_each_database):
    server = server_on_each_database
    alice = await server.register("alice", alongside=True)
    earlier = await server.login("alice", alongside=True)
    factor = await add_factor(alice)
    await earlier.closed()

    visitor = await server.connect()
    assert await visitor.refusal("login", token=earlier.token) == "bad_token"
    assert await visitor.refusal("login", **ALICE) == "needs_otp"
    assert await session(server, **ALICE) == "needs_otp"
    assert (await server.http.post("/api/v1/tokens", json=ALICE)).json()["code"] == "needs_otp"
    assert await session(server, **ALICE, otp=factor.first_code) == "bad_otp"
    assert await session(server, **ALICE, otp="١٢٣٤٥٦") == "bad_otp"
    assert await session(server, name="alice", password=factor.fibs_password) == "bad_login"
    code = factor.next_code()
    assert await session(server, name="alice", password="wrong", otp=code) == "bad_login"

    assert await session(server, **ALICE, otp=f"{code[:3]} {code[3:]}") == "ok"
    assert await session(server, **ALICE, otp=code) == "bad_otp"
    first, second = factor.backup_codes[:2]
    assert (await server.http.post("/api/v1/tokens", json=ALICE | {"otp": first})).is_success
    assert await visitor.refusal("login", **ALICE, otp=first) == "bad_otp"
    await visitor.enter("login", **ALICE, otp=second.upper())
    assert visitor.welcome["you"]["second_factor"]
    assert await session(server, token=alice.token) == "ok"


async def test_nothing_changes_until_the_app_has_given_a_right_code(server):
    alice = await server.register("alice")
    assert await alice.refusal("second_factor", password="wrong") == "wrong_password"
    confirm = {"action": "confirm", "password": PASSWORD, "otp": "12345"}
    assert await alice.refusal("second_factor", **confirm) == "bad_otp"
    begun = await alice.ask("second_factor", password=PASSWORD)
    assert begun["uri"].startswith("otpauth://totp/gammond:alice?secret=")
    assert await alice.refusal("second_factor", **confirm) == "bad_otp"
    assert await session(server, **ALICE) == "ok"
    await add_factor(alice)
    assert await alice.refusal("second_factor", password=PASSWORD) == "has_second_factor"


async def test_guessing_stops_for_the_account_but_a_backup_code_still_works(server):
    factor = await add_factor(await server.register("alice"))
    for _ in range(WRONG_CODES_AN_HOUR):
        assert await session(server, **ALICE, otp="12345") == "bad_otp"
    assert await session(server, **ALICE, otp=factor.next_code()) == "rate_limited"
    assert await session(server, **ALICE, otp=factor.backup_codes[0]) == "ok"


async def test_a_new_password_by_recovery_or_reset_needs_a_code_too(server_on_each_database):
    server = server_on_each_database
    alice = await server.register("alice")
    factor = await add_factor(alice)
    kept = (await alice.ask("recovery_code", password=PASSWORD))["code"]
    recover = {"action": "recover", "name": "alice", "password": NEW}
    assert await session(server, **recover, code="wrong") == "bad_recovery_code"
    assert await session(server, **recover, code=kept) == "needs_otp"
    assert await session(server, **recover, code=kept, otp="12345") == "bad_otp"
    assert await session(server, **recover, code=kept, otp=factor.next_code()) == "ok"

    given = (await operator(server, "reset", name="alice")).data["code"]
    client = await text.connect(server)
    await client.send(f"login test 1008 alice {factor.fibs_password}")  # the new password ended it
    await client.send(f"recover alice {given}", PASSWORD, PASSWORD)
    await client.prompted("code: ")
    await client.send(factor.backup_codes[0])
    await client.expect(r"^\+-")

    await operator(server, "resetfactor", name="alice")
    assert await session(server, **ALICE) == "ok"


async def test_a_terminal_adds_uses_and_removes_it(server):
    alice = await text.register(server, "alice")
    await alice.send("secondfactor on", PASSWORD)
    await alice.expect("this key")
    factor = Factor((await alice.expect("^  ")).strip())
    lines = await alice.ask(factor.first_code)
    backup_codes = [line.strip() for line in lines if line.startswith("  ")]
    assert len(backup_codes) == 8

    again = await text.connect(server)
    await again.send("alice", PASSWORD, "12345")
    await again.expect("That code is wrong")
    await again.send(factor.next_code())
    await again.expect(r"^\+-")
    await again.send("secondfactor codes", PASSWORD, backup_codes[0])
    await again.expect("Keep these backup codes")
    fresh = (await again.expect("^  ")).strip()
    assert await session(server, **ALICE, otp=backup_codes[1]) == "bad_otp"
    await again.send("secondfactor off", PASSWORD, fresh)
    await again.expect("is off")
    assert await session(server, **ALICE) == "ok"


async def test_the_fibs_password_plays_but_has_no_staff_powers(server):
    root, bob = await appoint(server, "root"), await server.register("bob")
    await server.register("carol")
    factor = await add_factor(root)
    client = await text.connect(server)
    await client.send(f"login test 1008 root {PASSWORD}")
    await client.expect("your password for FIBS clients")

    client = await text.connect(server)
    await client.send(f"login test 1008 root {factor.fibs_password}")
    listed = await client.through("^6$")
    assert "127.0.0.1" not in next(line for line in listed if line.startswith("5 bob"))
    await operator(server, "grant", name="root")
    await bob.ask("report", name="carol", text="rude words")
    lines = await client.ask("kick bob")
    assert lines[-1] == f"** {Reason.POWERS_WITHHELD.template}"
    assert "rude words" not in str(lines)
    assert "not your password" in (await client.ask(f"recoverycode {factor.fibs_password}"))[-1]

    root = await server.login("root", otp=factor.next_code())
    renewal = {"action": "fibs_password", "password": PASSWORD, "otp": factor.backup_codes[0]}
    renewed = (await root.ask("second_factor", **renewal))["fibs_password"]
    client = await text.connect(server)
    await client.send("root", factor.fibs_password)
    await client.expect("Wrong name or password")
    await client.send("root", renewed)
    await client.expect(r"^\+-")


async def test_once_it_is_required_staff_without_one_have_no_powers_anywhere(start_server):
    server = await start_server(tournament_directors="staff")
    root, mod = await appoint(server, "root"), await appoint(server, "mod", "moderator")
    assert await root.refusal("stafffactor", required="on") == "own_factor_first"
    await add_factor(root)
    assert await submit(server, root, "stafffactor", required="on", password=PASSWORD) == "ok"

    await mod.expect("notice", topic="moderation")
    assert await mod.refusal("bans") == "powers_withheld"
    assert await submit(server, mod, "bans") == "powers_withheld"
    cup = await server.http.post("/api/v1/tournaments", json=CUP, headers=bearer(mod))
    assert cup.json()["code"] == "only_staff_direct"
    assert await root.refusal("resetfactor", name="mod") == "no_second_factor"

    await add_factor(mod)
    assert (await mod.ask("bans"))["bans"] == []
    assert await submit(server, mod, "bans") == "ok"


async def test_the_export_holds_no_secret_and_deletion_leaves_none(server, sqlite_url):
    alice = await server.register("alice")
    factor = await add_factor(alice)
    await operator(server, "note", name="alice", text="plays late")
    data = (await alice.ask("export_account"))["data"]
    assert data["account"]["second_factor"] is True
    assert [note["text"] for note in data["staff_notes"]] == ["plays late"]
    assert factor.app.secret not in str(data)
    assert await problems_in(sqlite_url) == []

    await alice.ask("delete_account", password=PASSWORD)
    rows = await rows_of(sqlite_url)
    assert rows["second_factors"] == rows["backup_codes"] == rows["staff_notes"] == []
    assert "plays late" not in str(rows)
    assert await problems_in(sqlite_url) == []
    await execute(sqlite_url, "UPDATE users SET second_factor = 1")
    assert "its second factor has no secret" in (await problems_in(sqlite_url))[0]


async def test_the_fibs_password_cannot_name_an_address_that_resets_the_real_one(start_server):
    async with mail_server() as mails:
        server = await start_server(smtp_url=mails.url)
        factor = await add_factor(await server.register("alice"))
        client = await text.connect(server)
        await client.send(f"login test 1008 alice {factor.fibs_password}")
        await client.through("^6$")
        await client.ask("notify email eve@example.org")
        await client.ask(f"notify confirm {await mails.code()}")

        alice = await server.login("alice", otp=factor.next_code())
        choices = await alice.ask("notifications")
        assert (choices["email"], choices["resets_password"]) == ("eve@example.org", False)
