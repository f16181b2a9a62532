"""Tournaments for tests, through the REST API."""

import asyncio

from gammond.store.accounts import find_account
from tests.support.json_client import PATIENCE_SECONDS
from tests.support.staff import bearer

API = "/api/v1/tournaments"


class Cup:
    def __init__(self, server, director, created):
        self.server, self.director = server, director
        self.id, self.created = created["id"], created
        self.path = f"{API}/{self.id}"

    @classmethod
    async def set_up(cls, server, director, *entrants, **plan):
        """By rating, so that equal players are seeded in the order of entry."""
        usual = {"name": "Cup", "format": "knockout", "terms": {"length": 1}, "draw": "rating"}
        response = await server.http.post(API, json=usual | plan, headers=bearer(director))
        assert response.status_code == 201, response.text
        cup = cls(server, director, response.json())
        for entrant in entrants:
            assert await cup.post("entries", entrant) == "ok"
        return cup

    @classmethod
    async def started(cls, server, director, *entrants, **plan):
        cup = await cls.set_up(server, director, *entrants, **plan)
        assert await cup.post("start") == "ok"
        return cup

    async def post(self, what, by=None, **body):
        """The error's code, or "ok"."""
        headers = bearer(by or self.director)
        url = f"{self.path}/{what}"
        response = await self.server.http.post(url, json=body or None, headers=headers)
        return "ok" if response.is_success else response.json()["code"]

    async def rule(self, act, by=None, **ruling):
        return await self.post("rulings", by, act=act, **ruling)

    async def read(self):
        return (await self.server.http.get(self.path, headers=bearer(self.director))).json()

    async def until(self, condition):
        """Follows it as a page does."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not condition(tournament := await self.read()):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        return tournament

    async def finished(self):
        return await self.until(lambda tournament: tournament["status"] == "finished")


def pairings(tournament):
    return {each["id"]: each for part in tournament["rounds"] for each in part["pairings"]}


def places(tournament):
    return {each["name"]: each["place"] for each in tournament["standings"]}


async def players(server, names):
    return [await server.register(name) for name in names.split()]


async def absentees(server, names):
    """Accounts with a token, who are not in the lobby."""
    clients = await players(server, names)
    for client in clients:
        await client.socket.close()
    async with asyncio.timeout(PATIENCE_SECONDS):
        for client in clients:
            while not await _has_left(server, client.name):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
    return clients


async def _has_left(server, name):
    account = await find_account(server.parts.database, name)
    return account.last_logout_at and not server.session_of(name)


async def one_of_each_status(server, director, other):
    """A finished, a running and an open one, with no names but theirs and no match in play."""
    [absent] = await absentees(server, "bob_bob")
    plan = {"name": "2030", "draw": "random"}
    won = await Cup.started(server, director, other, absent, format="double", **plan)
    assert await won.rule("remove", player=absent.name) == "ok"
    await won.finished()
    league = await Cup.started(server, director, other, absent, format="league", meetings=2, **plan)
    assert await league.rule("award", player=other.name) == "ok"
    terms = {"length": 3, "variant": "tavli", "correspondence": True}
    await Cup.set_up(server, director, other, terms=terms, min_rating=1000, **plan)


async def concede(loser, winner, how="started"):
    """Their next match. Returns its id."""
    match_id = (await loser.expect("table", how=how))["match"]
    await winner.expect("table", match=match_id, how=how)
    await loser.ask("concede", match=match_id)
    return match_id
