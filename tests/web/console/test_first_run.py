"""The link that makes the first administrator."""

import asyncio
import re

from tests.support.server import PASSWORD, spawned
from tests.support.staff import operator, session

CHOICES = {"name": "root", "password": PASSWORD, "site_name": "Tavla", "registration": "invitation"}


async def test_a_new_server_prints_a_link_that_works_once(sqlite_url):
    async with spawned(database_url=sqlite_url, registration="closed") as server:
        link = re.search(r"/setup\?code=\S+", server.directions)[0]
        assert (await server.http.post("/setup?code=guess", data=CHOICES)).status_code == 404
        refused = await server.http.post(link, data=CHOICES | {"password": "short"})
        assert refused.status_code == 400
        assert "at least 8 characters" in refused.text
        assert 'value="Tavla"' in refused.text

        console = await server.http.post(link, data=CHOICES, follow_redirects=True)

        assert (console.url.path, console.status_code) == ("/admin", 200)
        assert "Tavla</title>" in console.text
        assert 'value="invitation" selected' in (await server.http.get("/admin/server")).text
        assert (await server.http.post(link, data=CHOICES | {"name": "eve"})).status_code == 404


async def test_an_account_that_exists_needs_its_password(server):
    first_run = server.parts.services.first_run
    await server.register("root")
    old, link = [f"/setup?code={await first_run.new_code()}" for _ in range(2)]
    assert (await server.http.get(old)).status_code == 404
    wrong = await server.http.post(link, data=CHOICES | {"password": "not the one"})
    assert "Wrong name or password" in wrong.text
    assert (await server.http.post(link, data=CHOICES)).status_code == 303
    assert (await operator(server, "staff")).text == "root: administrator"
    assert await first_run.new_code() is None


async def test_the_link_ends_when_an_administrator_is_made_otherwise(server):
    link = f"/setup?code={await server.parts.services.first_run.new_code()}"
    await server.register("alice")
    await operator(server, "grant", name="alice")
    await operator(server, "revoke", name="alice")
    assert (await server.http.get(link)).status_code == 404


async def test_a_private_site_admits_only_the_first_who_uses_the_link(sqlite_url):
    async with spawned(database_url=sqlite_url, private=True) as server:
        link = re.search(r"/setup\?code=\S+$", server.directions, re.MULTILINE)[0]
        stranger = {"action": "register", "name": "eve", "password": PASSWORD}
        assert await session(server, **stranger) == "needs_invitation_code"
        assert 'value="invitation" selected' in (await server.http.get(link)).text

        both = [server.http.post(link, data=CHOICES | {"name": name}) for name in ("ann", "ben")]

        assert [each.status_code for each in await asyncio.gather(*both)].count(303) == 1
        assert (await server.http.get("/admin")).status_code == 200
