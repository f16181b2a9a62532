"""What each section of the console shows, and to whom."""

import base64
import re

from tests.support.console import as_browser, page, submit
from tests.support.json_play import seated_pair
from tests.support.server import PASSWORD
from tests.support.short_matches import finished_match
from tests.support.staff import BEHIND_PROXY, appoint, bearer, operator, register_from, session


async def test_a_report_comes_with_its_chat_and_match_but_no_third_players(server):
    alice, bob = await seated_pair(server, length=1)
    carol, mod = await server.register("carol"), await appoint(server, "mod", "moderator")
    await carol.ask("watch", name="bob")
    await bob.ask("say", text="<b>across the board</b>")
    await bob.ask("tell", name="alice", text="between us")
    await bob.ask("tell", name="carol", text="a secret")
    await bob.ask("shout", text="for the lobby")
    await carol.ask("whisper", text="among watchers")
    await alice.ask("report", name="bob", text="rude")
    await carol.ask("report", name="bob", text="I saw it")
    await alice.ask("report", name="mod", text="unfair")
    await server.parts.chat_log.flush()

    shown = await page(server, mod, "/admin/reports/1")
    for part in ("across the board", "between us", "for the lobby", "among watchers", "/matches/1"):
        assert part in shown
    assert "a secret" not in shown
    raw = await server.http.get("/admin/reports/1", headers=as_browser(server, mod))
    assert "<b>across" not in raw.text
    by_the_watcher = await page(server, mod, "/admin/reports/2")
    assert "/matches/1" in by_the_watcher
    assert "across the board" not in by_the_watcher
    assert "unfair" not in await page(server, mod, "/admin/reports")
    assert await mod.refusal("evidence", report=3) == "no_such_report"

    await operator(server, "grant", name="alice", role="moderator")
    assert "among watchers" not in await page(server, alice, "/admin/reports/1")
    assert await submit(server, mod, "resolve", report=1) == "ok"
    assert await mod.refusal("evidence", report=1) == "no_such_report"


async def test_reading_a_report_is_audited_and_one_about_staff_stays_hidden(server):
    alice, root = await server.register("alice"), await appoint(server, "root")
    mod = await appoint(server, "mod", "moderator")
    await root.ask("report", name="alice", text="rude")
    await alice.ask("report", name="mod", text="unfair")
    await page(server, mod, "/admin/reports/1")
    await root.ask("evidence", report=2)

    async def readings(reader):
        entries = (await reader.ask("audit"))["entries"]
        return [(e["actor"], e["subject"]) for e in entries if e["action"] == "evidence"]

    assert await readings(root) == [("root", "mod"), ("mod", "alice")]
    assert await readings(mod) == [("mod", "alice")]
    exported = await server.http.get("/api/v1/account/export", headers=bearer(alice))
    assert exported.json()["moderation"] == []


async def test_a_players_page_follows_the_rules_of_rank(start_server, database_url):
    server = await start_server(database_url=database_url, **BEHIND_PROXY)
    zelda, bob = await register_from(server, "zelda", "203.0.113.7"), await server.register("bob")
    await zelda.ask("account", display_name="Queen 100%")
    await finished_match(zelda, bob)
    root, mod = await appoint(server, "root"), await appoint(server, "mod", "moderator")

    async def found(client, text):
        return [each["name"] for each in (await client.ask("findplayer", text=text))["players"]]

    assert (
        await found(mod, "ELD") == await found(mod, "queen") == await found(mod, "%") == ["zelda"]
    )
    assert (await found(root, "203.0.113.7"), await found(mod, "203.0.113.7")) == (["zelda"], [])
    assert "/admin/players/zelda" in await page(server, mod, "/admin/players?q=zel")

    assert await submit(server, mod, "note", name="zelda", text="warned once") == "ok"
    assert await submit(server, mod, "mute", name="zelda", duration="1h", reason="spam") == "ok"
    assert await submit(server, root, "note", name="mod", text="too strict") == "ok"
    shown = await page(server, mod, "/admin/players/zelda")
    assert all(part in shown for part in ("warned once", "Muted until", "spam", "/matches/1"))
    assert "203.0.113.7" not in shown
    assert "orders/grant" not in shown
    assert "203.0.113.7" in await page(server, root, "/admin/players/zelda")
    assert "too strict" not in await page(server, mod, "/admin/players/mod")
    assert "orders/ban" not in await page(server, mod, "/admin/players/root")
    assert await submit(server, mod, "unnote", name="zelda", number=2) == "no_such_note"
    assert await submit(server, mod, "unnote", name="zelda", number=1) == "ok"
    assert "warned once" not in await page(server, mod, "/admin/players/zelda")

    assert await submit(server, root, "ban", target="198.51.100.0/24", duration="1d") == "ok"
    for path in ("/admin/bans", "/admin/audit"):
        assert "198.51.100.0" in await page(server, root, path)
        assert "198.51.100.0" not in await page(server, mod, path)

    *earlier, today = (await mod.ask("activity"))["days"]
    counts = [sum(day[name] for day in (*earlier, today)) for name in ("matches", "sign_ups")]
    assert (len(earlier), counts) == (29, [1, 4])
    assert max(day["players"] for day in (*earlier, today)) == 2
    assert "Players logged in: 4." in await page(server, root, "/admin")
    assert "Backups" not in await page(server, mod, "/admin")


async def test_an_invitation_is_a_link_that_can_be_revoked_from_the_list(server):
    root = await appoint(server, "root")
    await submit(server, root, "registration", mode="invitation")
    headers = as_browser(server, root)
    made = await server.http.post("/admin/invitations", data={"uses": 3}, headers=headers)
    answer = base64.urlsafe_b64decode(made.cookies["gammond_answer"].strip('"')).decode()
    code = re.search(rf"{server.url}/#join=(\S+)$", answer)[1]
    newcomer = {"action": "register", "password": PASSWORD, "code": code}

    assert await session(server, name="bob", **newcomer) == "ok"
    shown = await page(server, root, "/admin/invitations")
    assert "Uses left: 2" in shown
    label = re.search(r'name="code" value="(\w+)"', shown)[1]
    assert (
        await session(server, name="carol", **newcomer | {"code": label}) == "bad_invitation_code"
    )
    assert await submit(server, root, "revokecode", code=label) == "ok"
    assert await session(server, name="carol", **newcomer) == "bad_invitation_code"


async def test_a_shutdown_can_be_called_off(server):
    root = await appoint(server, "root")
    assert await submit(server, root, "shutdown", seconds=300) == "ok"
    assert "about to stop" in await page(server, root, "/admin/server")
    assert await submit(server, root, "shutdown", seconds="cancel") == "ok"
    assert "about to stop" not in await page(server, root, "/admin/server")
