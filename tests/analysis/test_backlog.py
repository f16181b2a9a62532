import asyncio
from datetime import timedelta

import pytest

from gammond.analysis import jobs as runner_module
from gammond.analysis import requests
from gammond.analysis.backlog import Backlog
from gammond.engine.analysis import summarise
from gammond.rules.terms import Terms
from gammond.store import jobs
from gammond.store.own_names import set_names
from tests.support.engine import needs_engine
from tests.support.practice import BLUNDERS_FILE
from tests.support.short_matches import BLUNDERS
from tests.support.staff import bearer
from tests.support.stored_matches import add_player, add_short_match

pytestmark = needs_engine


@pytest.mark.parametrize("rated", [True, False])
async def test_rated_matches_and_named_owners_take_turns(
    database_url, start_server, monkeypatch, rated
):
    monkeypatch.setattr(requests.AnalysisRequests, "start", lambda *_: None)
    parts = (await start_server(database_url=database_url)).parts
    database = parts.database
    alice, bob, eve = [await add_player(database, name) for name in ("alice", "bob", "eve")]
    played = [await add_short_match(database, alice, bob) for _ in range(2)]
    await add_short_match(database, alice, bob, terms=Terms(3))
    a1, a2, b1, _ = [
        (await parts.library.add(owner, BLUNDERS.format(length=length).encode())).match.id
        for owner, length in [(alice, 3), (alice, 5), (bob, 3), (eve, 3)]
    ]
    for owner in alice, bob:
        await set_names(database, owner.id, ["bob"])

    backlog, order = Backlog(database, rated=rated), []
    while await backlog.queue_next():
        assert not await backlog.queue_next()
        order.append((await jobs.claim(database, timedelta(minutes=1))).match_id)
    assert order == ([played[1], a1, played[0], b1, a2] if rated else [a1, b1, a2])
    assert await jobs.count_requests(database, alice.id) == 0
    await add_short_match(database, alice, bob)
    assert await backlog.queue_next() == rated


async def test_an_unasked_job_keeps_off_the_bots_pool_and_gives_way(start_server, monkeypatch):
    pools = asyncio.Queue()

    async def analyse(pool, *_):
        pools.put_nowait(pool)
        if pool not in server.parts.every("engine"):
            await asyncio.Event().wait()
        return summarise(("x", "y"), [])

    monkeypatch.setattr(runner_module, "analyse_match", analyse)
    monkeypatch.setattr(runner_module, "_LOWEST_PRIORITY", 0)  # or a busy machine starves it
    monkeypatch.setattr(requests, "_BACKLOG_SECONDS", 0.05)
    server = await start_server(analyse_rated=True)
    client, database = await server.register("alice"), server.parts.database
    players = server.session_of("alice"), await add_player(database, "bob")
    await add_short_match(database, *players)
    assert await pools.get() not in server.parts.every("engine")

    asked = await add_short_match(database, *players, terms=Terms(3))
    await client.ask("analyse", match=asked)
    await client.expect("notice", topic="analysis", match=asked)


async def test_giving_ones_names_turns_imports_into_cards(start_server, monkeypatch):
    monkeypatch.setattr(runner_module, "_LOWEST_PRIORITY", 0)
    monkeypatch.setattr(requests, "_BACKLOG_SECONDS", 0.05)
    server = await start_server()
    server.http.headers.update(bearer(await server.register("carol")))
    match_id = (await server.http.post("/api/v1/imports", content=BLUNDERS_FILE)).json()["id"]

    async def cards_as(*names):
        await server.http.put("/api/v1/imports/names", json={"names": names})
        while not (job := await jobs.find_job(server.parts.database, match_id)) or job.pending:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        return (await server.http.get("/api/v1/practice/next?source=error")).json()["cards"]

    assert await cards_as(" BOB ", "") == 2
    assert (await server.http.get("/api/v1/imports/names")).json() == {"names": ["BOB"]}
    assert await cards_as("alice") == 0
    assert await cards_as("nobody", "bob") == 2
