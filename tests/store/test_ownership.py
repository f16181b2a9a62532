"""One server owns a database."""

import asyncio

import asyncpg
import pytest

from gammond.store.errors import DatabaseInUse, StoreError
from gammond.store.ownership import Ownership
from tests.support.databases import execute, opened, rows_of
from tests.support.json_play import act, awaited, play_until, seated_pair
from tests.support.pgbouncer import pooled
from tests.support.postgres_proxy import END_OF_A_PREPARE, proxied

END_THE_LOCKS_SESSION = """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
"""


async def test_a_second_server_is_refused_and_the_first_plays_on(start_server, database_url):
    mover, _ = await awaited(*await seated_pair(await start_server(database_url=database_url)))
    with pytest.raises(DatabaseInUse, match="another gammond is using the database"):
        await start_server(database_url=database_url)
    await act(mover)
    assert (await rows_of(database_url))["matches"][0].status == "playing"


async def test_a_lock_that_nobody_else_took_is_taken_again(start_server, postgres_url):
    mover, other = await awaited(*await seated_pair(await start_server(database_url=postgres_url)))
    admin = await asyncpg.connect(postgres_url)
    assert await admin.fetchval(END_THE_LOCKS_SESSION)
    await act(mover)
    await other.expect("update")
    assert await admin.fetchval("SELECT epoch FROM ownership") == 2
    assert await admin.fetchval(END_THE_LOCKS_SESSION)
    await admin.close()


async def test_a_server_that_has_lost_its_lock_confirms_nothing_and_stops(
    start_server, postgres_url
):
    async with proxied(postgres_url) as proxy, opened(postgres_url) as database:
        server = await start_server(database_url=proxy.url)
        mover, other = await awaited(*await seated_pair(server))
        proxy.go_away()
        successor = Ownership(database)
        await successor.acquire(wait=True)
        await successor.release()  # even with the lock free again, its memory is out of date
        playing = asyncio.create_task(act(mover))
        await other.expect("notice", topic="paused")
        proxy.come_back()

        with pytest.raises(DatabaseInUse, match="taken over"):
            await server.app.until_stopped()
        assert await other.unread("update") == []
        assert not playing.done()
        playing.cancel()
        assert len((await rows_of(postgres_url))["journal"]) == other.state["seq"]


@pytest.mark.parametrize(
    "pooling",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "statement"},
    ],
    ids=["latest session", "each in turn", "statements"],
)
async def test_a_pooler_that_shares_sessions_is_refused(start_server, postgres_url, pooling):
    async with pooled(postgres_url, **pooling) as url:
        for _ in ("with an empty pool", "with several sessions in it"):
            with pytest.raises(StoreError, match="pooler in transaction or statement mode"):
                await start_server(database_url=url)
            others = [await asyncpg.connect(url) for _ in range(2)]
            await asyncio.gather(*(each.execute("SELECT pg_sleep(0.1)") for each in others))
            await asyncio.gather(*(each.close() for each in others))
        admin = await asyncpg.connect(postgres_url)
        assert await admin.fetch(END_THE_LOCKS_SESSION) == []
        await admin.close()


async def test_a_pooler_in_session_mode_serves_one_owner(start_server, postgres_url):
    async with pooled(postgres_url, pool_mode="session") as url:
        server = await start_server(database_url=url)
        players = await seated_pair(server)
        with pytest.raises(DatabaseInUse):
            await start_server(database_url=url)
        await play_until(*players, lambda state: state["seq"] > 8)
        await server.stop()
        await start_server(database_url=url)


async def test_an_owner_that_falls_silent_inside_a_statement_is_replaced(proxy, postgres_url):
    async with opened(proxy.url) as far, opened(postgres_url) as near:
        owner, standby = Ownership(far, lock_timeout_seconds=2), Ownership(near)
        await owner.acquire()
        hanging = asyncio.create_task(proxy.hang_after(END_OF_A_PREPARE))
        query = asyncio.create_task(owner.driver.fetchval("SELECT 'never prepared before'"))
        await hanging
        await asyncio.wait_for(standby.acquire(wait=True), 30)
        proxy.come_back()
        await asyncio.gather(query, return_exceptions=True)
        with pytest.raises(DatabaseInUse, match="taken over"):
            await owner.regain()
        await asyncio.gather(owner.release(), standby.release())


async def test_an_owner_that_waits_for_postgres_or_has_no_limit_is_not_replaced(postgres_url):
    async with opened(postgres_url) as database:
        for limit, statement in ((1, "SELECT pg_sleep(60)"), (0, "SELECT 1")):
            owner, rival = Ownership(database, limit), Ownership(database, 1)
            await owner.acquire()
            query = asyncio.create_task(owner.driver.execute(statement))
            with pytest.raises(DatabaseInUse):
                await rival.acquire()  # which tries for longer than either limit
            query.cancel()
            await asyncio.gather(query, return_exceptions=True)
            await owner.heartbeat()
            await asyncio.gather(owner.release(), rival.release())


async def test_a_database_that_has_gone_back_is_not_written_to(database_url):
    async with opened(database_url) as database:
        owner = Ownership(database)
        await owner.acquire()
        while not await owner.regain():
            continue
        await execute(database_url, "UPDATE ownership SET epoch = epoch - 1")
        with pytest.raises(StoreError, match="gone back to an earlier state"):
            await owner.regain()
        await owner.release()
