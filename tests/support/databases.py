"""Whole databases: filling one through a server, and reading one back to compare."""

from contextlib import asynccontextmanager

from sqlalchemy import select, text

from gammond.store.database import Database
from gammond.store.maintenance.check import check_database
from gammond.store.tables import metadata
from tests.support.json_play import play_until, resign_game, start_match
from tests.support.short_matches import finished_match

EMPTYING = f"""
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename = session_user;
    WITH {", ".join(f"no_{name} AS (DELETE FROM {name})" for name in metadata.tables)}
    SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'
"""
"""Makes a Postgres database as it was after its migrations."""


def unwatched(done, total):
    assert 0 <= done <= total


@asynccontextmanager
async def opened(url):
    database = Database(url)
    try:
        yield database
    finally:
        await database.close()


async def rows_of(url):
    """Every row of every table, read through the server's own definitions."""
    async with opened(url) as database, database.transaction() as connection:
        return {
            name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for name, table in metadata.tables.items()
            if name not in ("ownership", "errands", "cluster")
        }


async def execute(url, *statements):
    async with opened(url) as database, database.transaction() as connection:
        for statement in statements:
            await connection.execute(text(statement))


async def problems_in(url):
    async with opened(url) as database:
        return (await check_database(database, unwatched)).problems


async def with_history(server):
    """Alice, Bob and Carol, after three rated matches, with a message that waits."""
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    for loser, winner in ((alice, bob), (carol, alice), (alice, bob)):
        await finished_match(loser, winner)
    await carol.ask("logout")
    await carol.closed()
    await alice.ask(
        "message", name="carol", text="Gr\N{LATIN SMALL LETTER U WITH DIAERESIS}sse '\\"
    )
    return alice, bob


async def in_second_game(first, second, length=5):
    """A match at 0-1, a few turns into its second game. Returns its id."""
    match_id = await start_match(first, second, length)
    await resign_game(first, second)
    seq = first.state["seq"]
    await play_until(first, second, lambda state: state["seq"] > seq + 8)
    return match_id


async def problems(server):
    return (await check_database(server.parts.database, unwatched)).problems
