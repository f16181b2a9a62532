"""Roles, reports and the audit log."""

from tests.support.staff import appoint, audit_trail, bearer, operator


async def test_a_role_comes_and_goes_at_once(server):
    admin, alice = await appoint(server, "admin"), await server.register("alice")
    guest = await server.connect()
    await guest.enter("guest")
    assert alice.welcome["you"]["role"] == "player"
    assert await admin.refusal("grant", name=guest.name) == "not_registered"
    assert await admin.refusal("grant", name="alice", role="king") == "bad_request"
    assert await admin.refusal("revoke", name="admin") == "yourself"

    await admin.ask("grant", name="alice", role="moderator")
    assert (await alice.ask("staff"))["message"] == "admin: administrator\nalice: moderator"
    await admin.ask("revoke", name="alice")
    assert await alice.refusal("staff") == "forbidden"
    assert await audit_trail(server) == [
        (None, "grant", "admin"),
        ("admin", "grant", "alice"),
        ("admin", "revoke", "alice"),
    ]


async def test_a_report_from_filing_to_closing(start_server, database_url):
    server = await start_server(database_url=database_url, max_open_reports=2)
    mod = await appoint(server, "mod", "moderator")
    alice, bob = await server.register("alice"), await server.register("bob")
    assert await alice.refusal("report", name="alice", text="x") == "yourself"
    assert await alice.refusal("report", name="bob", text=" ") == "empty_text"

    first = (await alice.ask("report", name="bob", text="rude\nin match 7"))["report"]
    again = {"name": "bob", "text": "again"}
    filed = await server.http.post("/api/v1/reports", json=again, headers=bearer(alice))
    assert await alice.refusal("report", **again) == "too_many_reports"

    assert "alice on bob: rude in match 7" in (await mod.expect("notice"))["text"]
    assert [each["text"] for each in (await mod.ask("reports"))["reports"]] == [
        "rude in match 7",
        "again",
    ]
    later = (await mod.ask("reports", after=first))["reports"]
    assert [each["number"] for each in later] == [filed.json()["report"]]
    await mod.ask("resolve", report=first, reason="as alice says")
    assert "dealt with" in (await alice.expect("notice"))["text"]
    assert await mod.refusal("resolve", report=first) == "no_such_report"
    await alice.ask("report", **again)
    assert await bob.unread("notice") == []
    assert "alice" not in str(await bob.ask("export_account"))


async def test_reports_about_staff_are_for_administrators(server):
    mod, admin = await appoint(server, "mod", "moderator"), await appoint(server, "admin")
    alice = await server.register("alice")
    number = (await alice.ask("report", name="mod", text="unfair"))["report"]

    await admin.expect("notice", topic="moderation")
    assert await mod.unread("notice") == []
    assert (await mod.ask("reports"))["reports"] == []
    assert await mod.refusal("resolve", report=number) == "no_such_report"
    await admin.ask("resolve", report=number)
    assert "resolve" in (await admin.ask("audit"))["message"]
    assert "resolve" not in (await mod.ask("audit"))["message"]


async def test_the_audit_log_is_paged_and_filtered(server):
    mod = await appoint(server, "mod", "moderator")
    await server.register("alice")
    await mod.ask("mute", name="alice", duration="1h", reason="spam")
    for number in range(50):
        await operator(server, "announce", text=str(number))

    newest = (await mod.ask("audit"))["entries"]
    assert [entry["detail"] for entry in newest] == [str(n) for n in reversed(range(50))]
    older = (await mod.ask("audit", before=newest[-1]["number"]))["entries"]
    assert [entry["action"] for entry in older] == ["mute", "grant"]
    [line] = (await mod.ask("audit", name="alice"))["message"].split("\n")
    assert " UTC mod: mute alice until " in line
    assert line.endswith(" UTC: spam")
