"""Correspondence matches for tests, started with nobody logged in."""

from gammond.model.accounts import Player
from gammond.rules.terms import DAY, Terms, TimeControl
from gammond.store.accounts import find_account
from tests.support.json_play import STEPS

A_DAY_AND_AN_HOUR = TimeControl(reserve=3600, delay=DAY)


async def start(server, first="alice", second="bob", length=1, clock=A_DAY_AND_AN_HOUR, **terms):
    accounts = [await find_account(server.parts.database, name) for name in (first, second)]
    terms = Terms(length, clock=clock, correspondence=True, **{"rated": True} | terms)
    return await server.parts.matches.start(tuple(map(Player.of, accounts)), terms)


async def listed(client, match_id):
    matches = (await client.ask("inbox"))["matches"]
    return next((each for each in matches if each["match"] == match_id), None)


async def mover_first(match_id, first, second):
    return (first, second) if (await listed(first, match_id))["your_turn"] else (second, first)


async def take_turn(client, match_id):
    """One decision, made as protocol.md tells a bot to. Returns the state that it answered."""
    state = (await client.ask("state", match=match_id))["state"]
    allowed = state["allowed"][state["players"].index(client.name)]
    kind = next(kind for kind in STEPS if kind in allowed)
    fields = {"steps": state["plays"][0]} if kind == "move" else {}
    await client.ask(kind, match=match_id, seq=state["seq"], **fields)
    return state


async def wait(server, seconds):
    """That much time passes with the server running."""
    server.parts.add_to_stopwatches(seconds)
    await server.parts.in_each("correspondence", "sweep")
