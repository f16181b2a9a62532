"""A private site, as someone who is not a member finds it.

The walks take their lists from the server itself, so they cover whatever is added to it.
"""

import re
from collections import defaultdict

import pytest

from gammond.protocols.fibs.command_table import COMMANDS as TEXT_COMMANDS
from gammond.protocols.json.commands import COMMANDS as JSON_REQUESTS
from tests.access.test_json_requests import code_of, well_formed
from tests.access.test_routes import routes
from tests.support import access
from tests.support import text_client as text
from tests.support.json_play import start_match
from tests.support.notifications import mail_server
from tests.support.server import PASSWORD
from tests.support.short_matches import finished_match
from tests.support.staff import BEHIND_PROXY, bearer, coming_from, operator, session
from tests.support.tournaments import Cup

SECRETS = re.compile("Philippa|Quentin|Midwinter", re.IGNORECASE)
OPEN_ROUTES = {
    "GET /about",
    "GET /rules",
    "GET /privacy",
    "GET /site/accent.css",
    "GET /site/icon-{size}.png",
    "GET /static/favicon.svg",
    "GET /manifest.webmanifest",
    "GET /service-worker.js",
    "GET /api/v1/session",
    "POST /api/v1/session",
    "DELETE /api/v1/session",
    "GET /api/v1/session/name",
    "POST /api/v1/tokens",
    "POST /api/v1/password-resets",
    "GET /confirm-email",
    "POST /confirm-email",
    "GET /unsubscribe",
    "POST /unsubscribe",
    "GET /language",
    "POST /language",
    "GET /language/{code}.js",
    "GET /setup",
    "POST /setup",
    "GET /healthz",
    "GET /readyz",
    "GET /metrics",  # which refuses every visitor, on any site
}
OWN_DATA = {
    "GET /api/v1/account/export",
    "GET /api/v1/account/export.zip",
    "POST /api/v1/account/deletion",
}
OPEN_REQUESTS = {"ping", "login", "register", "guest", "recover", "reset_password", "confirm_email"}
OUTSIDE = coming_from("203.0.113.7")
AS_PAGE = {"Accept": "text/html"}


@pytest.fixture
async def club(start_server):
    """With a match played, one in play, and a tournament. It has been public, and had a guest."""
    public = await start_server()
    guest = await access.arrive(public, "guest")
    await public.stop()
    server = await start_server(private=True, registration="open", analyse_here=False)
    first, second = await server.register("Philippa"), await server.register("Quentin")
    server.match_id = await finished_match(first, second)
    server.cup = await Cup.set_up(server, first, first, second, name="Midwinter")
    await start_match(first, second, length=3)
    server.member, server.guest = first, guest
    banned = await server.register("Banned")
    await operator(server, "ban", target="Banned", duration="1d")
    server.banned = banned
    await operator(server, "registration", mode="invitation")
    return server


async def visit(server, route, headers, *, real=True):
    """With names and numbers that exist, or with ones that do not."""
    method, path = route.split()
    number = server.match_id if real else 999
    values = defaultdict(lambda: number, name="Philippa" if real else "Nobody", opponent="Quentin")
    path = re.sub(r":\w+}", "}", path).format_map(values | {"size": 192, "code": "en"})
    return await server.http.request(method, path, headers=OUTSIDE | headers)


async def test_no_route_tells_a_stranger_anything(club):
    opened = set()
    for route in routes(club):
        for accept in ({}, AS_PAGE):
            real = await visit(club, route, accept)
            made_up = await visit(club, route, accept, real=False)
            assert not SECRETS.search(f"{real.text} {real.headers}"), route
            assert (real.status_code, real.content) == (made_up.status_code, made_up.content), route
            if real.status_code != 401:
                opened.add(route)
    assert opened == OPEN_ROUTES | {"GET /"}

    home = await club.http.get("/")
    elsewhere = await club.http.get("/no/such/page", headers=AS_PAGE)
    assert "This site is for its members." in home.text
    assert (elsewhere.status_code, elsewhere.text) == (401, home.text)


async def test_a_guest_and_a_banned_player_get_only_their_own_data(club):
    closed = routes(club) - OPEN_ROUTES - OWN_DATA - {"GET /"}
    for outsider, code in ((club.guest, "bad_token"), (club.banned, "banned")):
        for route in closed:
            assert (await visit(club, route, bearer(outsider))).json()["code"] == code, route
        assert (await visit(club, "GET /api/v1/account/export", bearer(outsider))).is_success
        client = await club.connect()
        assert await client.refusal("login", token=outsider.token) == code

    await operator(club, "registration", mode="open")
    assert await client.refusal("guest") == "no_guests"
    assert await session(club, action="guest") == "no_guests"


async def test_a_member_sees_it_all_and_no_cache_may_keep_it(club):
    cookie = {"Cookie": f"gammond_token={club.member.token}"}
    for path in ("/players/Philippa", f"/api/v1/matches/{club.match_id}.mat", club.cup.path):
        for login in (cookie, bearer(club.member)):
            response = await club.http.get(path, headers=login)
            assert SECRETS.search(response.text), path
            assert response.headers["Cache-Control"] == "private, no-store"
    assert SECRETS.search(str(await club.member.ask("who")))


async def test_no_request_tells_a_stranger_anything(club):
    client = await club.connect()
    await club.member.ask("shout", text="Midwinter is coming")
    codes = {name: await code_of(client, name, **well_formed(name)) for name in JSON_REQUESTS}

    assert {name for name, code in codes.items() if code != "not_logged_in"} == OPEN_REQUESTS
    assert {message["type"] for message in client.heard} == {"hello", "ok", "error"}
    assert not SECRETS.search(str(client.heard))


@pytest.mark.parametrize("websocket", [False, True])
async def test_no_typed_command_tells_a_stranger_anything(club, websocket):
    async def transcript(*lines):
        client = await text.connect(club, websocket=websocket)
        await client.send(*lines)
        await client.closed()
        return client.raw.decode(errors="replace")

    commands = sorted(TEXT_COMMANDS.keys() - {"bye"})
    for start in range(0, len(commands), 3):  # three wrong tries end a connection
        tries = [*commands[start : start + 3], "who", "who"][:3]
        assert not SECRETS.search(await transcript(*(f"{name} Philippa" for name in tries)))
    assert not SECRETS.search(await transcript("guest", *commands, "bye"))
    for lines in (["guest", "name {}", "bye"], ["{}", "wrong"] * 3):
        member, nobody = ([line.format(name) for line in lines] for name in ("Philippa", "Nobody"))
        assert await transcript(*member) == await transcript(*nobody)


@pytest.mark.single
async def test_trying_a_name_does_not_tell_whether_it_is_a_members(club, monkeypatch):
    passwords, hashes = club.parts.login.passwords, []
    in_thread = passwords._in_thread
    monkeypatch.setattr(passwords, "_in_thread", lambda work: hashes.append(1) or in_thread(work))

    for name in ("Philippa", "Nobody"):
        suggestion = await club.http.get("/api/v1/session/name", params={"like": name})
        assert suggestion.json() == {"name": name}
        hashes.clear()
        assert [
            await session(club, action=action, name=name, password="wrong-horse", code="abc")
            for action in ("login", "recover", "register")
        ] == ["bad_login", "bad_recovery_code", "bad_invitation_code"]
        assert len(hashes) == 2, "or the time of the answer would tell"


async def test_the_limit_on_guesses_does_not_tell_either(start_server):
    server = await start_server(
        private=True, registration="open", failed_logins_per_account_per_hour=2, **BEHIND_PROXY
    )
    await server.register("Philippa")
    for name in ("Philippa", "Nobody"):
        spellings = (name, name.upper(), f"{name} ")
        codes = [
            await session(server, "203.0.113.7", name=each, password="x") for each in spellings
        ]
        assert codes == ["bad_login", "bad_login", "rate_limited"]


async def test_every_way_in_still_works(start_server):
    async with mail_server() as mails:
        server = await start_server(private=True, smtp_url=mails.url)
        code = (await operator(server, "invitecode", uses=2)).data["code"]
        assert (
            await session(server, action="register", name="a", password=PASSWORD, code=code) == "ok"
        )
        await text.login(server, "a")
        alice = await server.register("alice", code=code)

        await alice.ask("notifications", email="alice@example.org")
        assert (await server.http.post(await mails.link())).is_success
        await server.http.post("/api/v1/password-resets", json={"email": "alice@example.org"})
        mailed = {"name": "alice", "code": await mails.code(), "password": "another-horse"}
        assert await session(server, action="recover", **mailed) == "ok"
    for path in ("/healthz", "/readyz", "/metrics", "/static/css/base.css", "/unsubscribe"):
        assert (await server.http.get(path)).status_code == 200, path
