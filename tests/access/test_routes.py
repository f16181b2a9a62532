"""Who may call each HTTP route. A new route fails here until it is listed."""

from collections import defaultdict
from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts

from gammond.store import imports
from gammond.web.site import create_site
from tests.support import access
from tests.support.short_matches import finished_match
from tests.support.staff import bearer, coming_from

NOBODY = ()
ACCESS = {
    "GET /": access.ANYONE,
    "GET /learn": access.ANYONE,
    "GET /learn/variants": access.ANYONE,
    "GET /language": access.ANYONE,
    "POST /language": access.ANYONE,
    "GET /language/{code}.js": access.ANYONE,
    "GET /practice": access.ANYONE,
    "GET /daily": access.ANYONE,
    "GET /docs": access.ANYONE,
    "GET /players": access.ANYONE,
    "GET /players/{name}": access.ANYONE,
    "GET /matches/{match_id}": access.ANYONE,
    "GET /protocol.json": access.ANYONE,
    "GET /static/favicon.svg": access.ANYONE,
    "GET /openapi.json": access.ANYONE,
    "GET /service-worker.js": access.ANYONE,
    "GET /manifest.webmanifest": access.ANYONE,
    "GET /confirm-email": access.ANYONE,
    "POST /confirm-email": access.ANYONE,
    "GET /unsubscribe": access.ANYONE,
    "POST /unsubscribe": access.ANYONE,
    "POST /api/v1/password-resets": access.ANYONE,
    "POST /admin/orders/{name}": access.STAFF,
    "GET /setup": access.ANYONE,  # who has the code
    "POST /setup": access.ANYONE,
    "GET /admin": access.STAFF,
    "GET /admin/reports": access.STAFF,
    "GET /admin/reports/{number}": access.STAFF,
    "GET /admin/players": access.STAFF,
    "GET /admin/players/{name}": access.STAFF,
    "GET /admin/bans": access.STAFF,
    "GET /admin/invitations": access.STAFF,
    "POST /admin/invitations": access.STAFF,
    "GET /admin/staff": access.STAFF,
    "GET /admin/audit": access.STAFF,
    "GET /admin/backups": access.ADMINISTRATORS,
    "GET /admin/fair-play": access.STAFF,
    "GET /admin/server": access.ADMINISTRATORS,
    "GET /admin/site": access.ADMINISTRATORS,
    "GET /admin/invitations/list": access.ADMINISTRATORS,
    "POST /admin/invitations/list": access.ADMINISTRATORS,
    "GET /about": access.ANYONE,
    "GET /rules": access.ANYONE,
    "GET /privacy": access.ANYONE,
    "GET /site/accent.css": access.ANYONE,
    "GET /site/icon-{size}.png": access.ANYONE,
    "GET /healthz": access.ANYONE,
    "GET /readyz": access.ANYONE,
    "GET /metrics": NOBODY,  # no account opens it: only the machine itself, or the metrics token
    "POST /api/v1/tokens": access.ANYONE,
    "GET /api/v1/session": access.ANYONE,
    "POST /api/v1/session": access.ANYONE,
    "DELETE /api/v1/session": access.ANYONE,
    "GET /api/v1/account/export": access.MEMBERS,
    "GET /api/v1/session/name": access.ANYONE,
    "GET /api/v1/account/export.zip": access.MEMBERS,
    "PUT /api/v1/account/display-name": access.REGISTERED,
    "GET /api/v1/account/results": access.MEMBERS,
    "DELETE /api/v1/account/results/{match}": access.MEMBERS,
    "POST /api/v1/account/recovery-code": access.REGISTERED,
    "POST /api/v1/account/deletion": access.MEMBERS,
    "POST /api/v1/reports": access.MEMBERS,
    "GET /api/v1/users/{name}": access.ANYONE,
    "GET /api/v1/users/{name}/matches": access.ANYONE,
    "GET /api/v1/users/{name}/matches.zip": access.ANYONE,
    "GET /api/v1/users/{name}/ratings": access.ANYONE,
    "GET /api/v1/users/{name}/versus/{opponent}": access.ANYONE,
    "GET /api/v1/leaderboard": access.ANYONE,
    "GET /api/v1/online": access.ANYONE,
    "GET /api/v1/live": access.ANYONE,
    "GET /api/v1/positions": access.ANYONE,
    "GET /analysis": access.ANYONE,
    "GET /api/v1/positions/analysis": access.ANYONE,
    "GET /api/v1/positions/rolls": access.ANYONE,
    "GET /api/v1/positions/details": access.ANYONE,
    "POST /api/v1/positions/reading": access.ANYONE,
    "GET /api/v1/positions/image.svg": access.ANYONE,
    "GET /api/v1/positions/image.png": access.ANYONE,
    "POST /api/v1/rollouts": access.MEMBERS,
    "GET /api/v1/rollouts": access.MEMBERS,
    "GET /api/v1/rollouts/{rollout_id}": access.MEMBERS,
    "DELETE /api/v1/rollouts/{rollout_id}": access.MEMBERS,
    "GET /api/v1/matches/{match_id}": access.ANYONE,
    "GET /api/v1/matches/{match_id}.mat": access.ANYONE,
    "GET /api/v1/matches/{match_id}.sgf": access.ANYONE,
    "GET /api/v1/matches/{match_id}/analysis": access.ANYONE,
    "POST /api/v1/matches/{match_id}/analysis": access.MEMBERS,
    "GET /api/v1/practice/next": access.MEMBERS,
    "GET /api/v1/practice/positions": access.MEMBERS,
    "POST /api/v1/practice/positions": access.MEMBERS,
    "POST /api/v1/practice/{card_id}": access.MEMBERS,
    "DELETE /api/v1/practice/{card_id}": access.MEMBERS,
    "GET /api/v1/daily": access.ANYONE,
    "POST /api/v1/daily": access.MEMBERS,
    "GET /api/v1/users/{name}/insights": access.ANYONE,
    "GET /tournaments": access.ANYONE,
    "GET /tournaments/new": access.ANYONE,
    "GET /tournaments/{tournament_id}": access.ANYONE,
    "GET /api/v1/tournaments": access.ANYONE,
    "POST /api/v1/tournaments": access.REGISTERED,
    "GET /api/v1/tournaments/{tournament_id}": access.ANYONE,
    "POST /api/v1/tournaments/{tournament_id}/entries": access.MEMBERS,
    "DELETE /api/v1/tournaments/{tournament_id}/entries": access.MEMBERS,
    "POST /api/v1/tournaments/{tournament_id}/start": access.MEMBERS,  # and only its director
    "POST /api/v1/tournaments/{tournament_id}/rulings": access.MEMBERS,  # likewise
    "GET /api/v1/tournaments/{tournament_id}/chat": access.ANYONE,
    "POST /api/v1/tournaments/{tournament_id}/chat": access.MEMBERS,
    "GET /api/v1/tournaments/{tournament_id}/standings.csv": access.ANYONE,
    "GET /api/v1/tournaments/{tournament_id}/calendar.ics": access.ANYONE,
    "GET /api/v1/tournaments/{tournament_id}/matches.zip": access.ANYONE,
    "GET /api/v1/imports": access.MEMBERS,
    "POST /api/v1/imports/zip": access.REGISTERED,
    "GET /api/v1/imports/names": access.MEMBERS,
    "PUT /api/v1/imports/names": access.MEMBERS,
    "POST /api/v1/imports": access.REGISTERED,
    "PATCH /api/v1/imports/{match_id}": access.MEMBERS,
    "DELETE /api/v1/imports/{match_id}": access.MEMBERS,
}
BODY = {"email": "a@example.org", "name": "alice", "password": "wrong", "text": "x", "shared": True}
MATCH_FILE = Path(__file__).parents[1] / "formats" / "files" / "short.mat"


@pytest.fixture
async def server(start_server):
    return await start_server(analyse_here=False)


def routes(server):
    found = set()
    for route in iter_route_contexts(create_site(server.parts.services).routes):
        if route.path == "/static":
            found.add("GET /static/favicon.svg")
        else:
            found |= {f"{method} {route.path}" for method in route.methods - {"HEAD"}}
    return found


async def call(server, route, headers, match_id):
    method, path = route.split()
    names = defaultdict(lambda: "alice", match_id=match_id, tournament_id=1, opponent="bob")
    body = {} if method == "GET" else {"json": BODY}
    if route == "POST /api/v1/tournaments":
        body = {"json": {"name": "Cup", "format": "swiss", "terms": {"length": 1}}}
    if route == "POST /api/v1/imports":
        body = {"content": b""}
    headers = headers | coming_from("203.0.113.7")
    response = await server.http.request(method, path.format_map(names), headers=headers, **body)
    assert response.status_code != 500, route
    return response


def code_of(response):
    return response.json()["code"] if response.is_error else None


async def test_every_route_is_listed(server):
    assert set(ACCESS) == routes(server)


@pytest.mark.parametrize("visitor", access.VISITORS)
async def test_each_route_as(server, visitor):
    alice, bob = await server.register("alice"), await server.register("bob")
    match_id = await finished_match(alice, bob)
    bars, headers = {}, {}
    for route in ACCESS:
        if visitor != "stranger" and not headers:
            headers = bearer(await access.arrive(server, visitor))
        response = await call(server, route, headers, match_id)
        assert code_of(response) != "bad_token", route
        bars[route] = code_of(response) if code_of(response) in access.BARS else None
        if response.status_code == 204:  # logged out, or deleted
            headers = {}

    assert bars == {
        route: access.barred_with(visitor, group) if group else "forbidden"
        for route, group in ACCESS.items()
    }


async def test_a_private_import_is_its_owners_alone(server):
    owner = await server.register("alice")
    prepared = imports.prepare(MATCH_FILE.read_bytes())
    owner_id = server.session_of("alice").id
    match_id, _ = await imports.add_import(server.parts.database, owner_id, prepared)
    about_a_match = [route for route in ACCESS if "{match_id}" in route]

    for visitor in access.VISITORS:
        headers = {} if visitor == "stranger" else bearer(await access.arrive(server, visitor))
        for route in about_a_match:
            code = code_of(await call(server, route, headers, match_id))
            assert code == (access.barred_with(visitor, ACCESS[route]) or "no_such_match"), route
    for route in about_a_match:
        assert code_of(await call(server, route, bearer(owner), match_id)) != "no_such_match", route


async def test_no_other_site_can_act_with_the_cookie(server):
    alice = await server.register("alice")
    headers = {"Cookie": f"gammond_token={alice.token}", "Origin": "https://example.org"}
    for route in ACCESS:
        if not route.startswith("GET") and route != "POST /api/v1/tokens":  # it reads no cookie
            assert code_of(await call(server, route, headers, 1)) == "foreign_origin", route
