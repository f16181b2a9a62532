"""Display names, suggested login names, and a guest's new name."""

import pytest

from tests.support.json_play import act, awaited, resign_game
from tests.support.server import PASSWORD
from tests.support.staff import appoint, bearer


async def register(server, name, headers=None, **fields):
    account = {"action": "register", "name": name, "password": PASSWORD, **fields}
    response = await server.http.post("/api/v1/session", json=account, headers=headers)
    server.http.cookies.clear()
    return response.json()


async def test_each_suggested_name_can_be_registered(server):
    wishes = ["José", "José", "O'Brien", "王伟", "ExpertBot", "guest", "🎲 7", "Ω" * 40]
    names = []
    for wish in wishes:
        name = (await server.http.get("/api/v1/session/name", params={"like": wish})).json()["name"]
        assert (await register(server, name, display_name=wish))["display_name"] == wish
        names.append(name)
    assert names[:6] == ["Jose", "Jose_b", "OBrien", "WangWei", "ExpertBot_b", "player"]


async def test_spaces_around_a_name_do_not_count(server):
    assert (await register(server, "alice "))["name"] == "alice"
    assert (await server.login(" alice ")).token


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("x" * 41, "name_too_long"),
        ("Bob @bob", "bad_display_name"),
        ("Bob \uff20bob", "bad_display_name"),
        ("\u3164\u200d", "bad_display_name"),
    ],
)
async def test_a_misleading_display_name_is_refused(server, text, code):
    assert (await register(server, "alice", display_name=text))["code"] == code


async def test_a_display_name_is_shown_beside_the_login_name_until_it_is_cleared(server):
    alice, mod = await server.register("alice"), await appoint(server, "mod", "moderator")
    you = (await alice.ask("account", display_name="\u202e<b>Zoe\u0308 "))["you"]
    assert you["display_name"] == "<b>Zoë"
    assert (await mod.ask("whois", name="alice"))["display_name"] == "<b>Zoë"
    assert (await server.http.get("/api/v1/users/alice")).json()["display_name"] == "<b>Zoë"
    assert (await alice.ask("export_account"))["data"]["account"]["display_name"] == "<b>Zoë"
    await server.register("alfred")
    for page in ("/players/alice", "/players?name=al"):
        both = '<bdi>&lt;b&gt;Zoë</bdi> <small dir="ltr">@alice</small>'
        assert both in (await server.http.get(page)).text

    assert await alice.refusal("account", display_name="Zed", email="x") == "bad_email"
    assert await alice.refusal("account", display_name="@", email="a@b.c") == "bad_display_name"
    you = (await alice.ask("account"))["you"]
    assert (you["display_name"], you["email"]) == ("<b>Zoë", None)

    await mod.ask("mute", name="alice", duration="1h")
    await mod.ask("clearname", name="alice")
    await alice.expect("notice", text="A moderator has removed your display name.")
    assert (await alice.ask("account"))["you"]["display_name"] is None
    assert await alice.refusal("account", display_name="Again") == "muted"


async def test_a_guest_may_register_over_the_websocket(server):
    guest, bob = await server.connect(), await server.register("bob")
    await guest.enter("guest")
    await bob.ask("invite", name=(await guest.ask("account"))["you"]["name"], length=1)
    await guest.ask("join", name="bob")
    alice = await server.connect()
    await alice.enter("register", name="alice", password=PASSWORD, token=guest.token)
    assert (await alice.expect("table"))["state"]["players"] == ["bob", "alice"]
    assert alice.token != guest.token
    await guest.expect("bye")
    await act((await awaited(alice, bob))[0])


@pytest.mark.both_arrangements
async def test_a_guest_who_registers_keeps_every_match(start_server, database_url):
    server = await start_server(database_url=database_url)
    guest = await server.connect()
    await guest.enter("guest")
    old_name = (await guest.ask("account"))["you"]["name"]
    bob, carol = await server.register("bob"), await server.register("carol")

    async def play(opponent):
        await opponent.ask("invite", name=old_name, length=1)
        await guest.ask("join", name=(await opponent.ask("account"))["you"]["name"])
        await opponent.expect("table")

    await play(bob)
    await resign_game(guest, bob)
    await play(carol)
    await guest.ask("leave")
    await play(bob)

    assert (await register(server, "bob", bearer(guest)))["code"] == "name_taken"
    assert (await register(server, "alice", bearer(guest)))["guest"] is False
    assert (await guest.expect("bye"))["text"] == "You have registered. Log in as alice."
    assert (await server.http.get("/api/v1/imports", headers=bearer(guest))).status_code == 401

    alice = await server.login("alice")
    assert (await alice.expect("table", how="returned"))["state"]["players"] == ["bob", "alice"]
    await act((await awaited(alice, bob))[0])
    await bob.ask("say", text="Welcome")
    await alice.expect("chat", text="Welcome")
    assert (await bob.ask("state"))["state"]["players"] == ["bob", "alice"]
    assert old_name not in str(await bob.ask("who")) + str(await bob.ask("matches"))
    assert (await carol.ask("saved"))["saved"][0]["players"] == ["carol", "alice"]
    history = (await server.http.get("/api/v1/users/alice/matches")).json()["matches"]
    assert [each["status"] for each in history] == ["playing", "saved", "finished"]
