"""One server owns a database."""

import asyncio

import asyncpg
import pytest

from gammond.store.errors import DatabaseInUse
from gammond.store.ownership import Ownership
from tests.support.databases import opened, rows_of
from tests.support.json_play import act, awaited, seated_pair
from tests.support.postgres_proxy import proxied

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
