"""Each write is stored exactly once, whatever happens to its commit or to its neighbours'."""

import asyncio

import asyncpg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from gammond.store.errors import DatabaseUnavailable
from tests.support.databases import execute, opened, problems_in, rows_of
from tests.support.interruptions import resume, standing
from tests.support.json_play import act, awaited, in_step, play_until, seated_pair, start_match
from tests.support.postgres_proxy import COMMIT, MOVE_ROW
from tests.support.raw import eventually

REFUSE_MATCH_1 = {
    "sqlite": "CREATE TRIGGER refusal BEFORE INSERT ON journal WHEN new.match_id = 1 "
    "BEGIN SELECT raise(ABORT, 'refused'); END",
    "postgresql": "ALTER TABLE journal ADD CONSTRAINT refusal CHECK (match_id <> 1) NOT VALID",
}
RELENT = {
    "sqlite": "DROP TRIGGER refusal",
    "postgresql": "ALTER TABLE journal DROP CONSTRAINT refusal",
}


async def test_a_play_takes_one_round_trip_to_postgres(proxy, start_server):
    players = await seated_pair(await start_server(database_url=proxy.url), length=1)
    await play_until(*players, lambda state: state["seq"] > 4)
    mover, _ = await awaited(*players)
    proxy.sent.clear()
    await act(mover)
    after_the_row = proxy.sent[next(n for n, sent in enumerate(proxy.sent) if MOVE_ROW in sent) :]
    assert not any(COMMIT in sent for sent in after_the_row)
    assert after_the_row[0].endswith(b"S\x00\x00\x00\x04")  # the Sync that commits


@pytest.mark.parametrize("delivered", [True, False])
async def test_a_commit_of_unknown_outcome_counts_once(
    proxy, start_server, postgres_url, delivered
):
    server = await start_server(database_url=proxy.url)
    alice, bob = await server.register("alice"), await server.register("bob")
    proxy.cut_at(COMMIT, delivered=delivered)
    match_id = await start_match(alice, bob, length=1)
    proxy.cut_at(MOVE_ROW, delivered=delivered)
    await act((await awaited(alice, bob))[0])
    await alice.ask("resign")
    proxy.cut_at(COMMIT, delivered=delivered)
    await bob.ask("accept")

    rows = await rows_of(postgres_url)
    assert proxy.cuts == 3
    assert [notice["topic"] for notice in await bob.unread("notice")] == ["paused", "unpaused"] * 3
    assert [match.id for match in rows["matches"]] == [match_id]
    assert [row.number for row in rows["journal"]] == list(range(1, bob.state["seq"] + 1))
    assert len(rows["rating_changes"]) == 2
    told = next(message["ratings"] for message in bob.heard if message.get("ratings"))
    assert await standing(server, "bob") == (pytest.approx(told[1]["after"]), 1)
    assert await problems_in(postgres_url) == []


async def test_a_batch_refused_for_one_table_stops_only_that_table(start_server, database_url):
    server, kind = await start_server(database_url=database_url), database_url.partition(":")[0]
    names = ("alice", "bob"), ("carol", "dave"), ("erin", "frank")
    refused, *others = [await awaited(*await seated_pair(server, names=pair)) for pair in names]
    before = refused[0].state
    await execute(database_url, REFUSE_MATCH_1[kind])

    # The writer sleeps until all three are queued, with the offender in the middle.
    writer = server.parts.writer
    wake, writer._wake.set = writer._wake.set, lambda: None
    plays = asyncio.gather(
        *(act(t[0]) for t in (others[0], refused, others[1])), return_exceptions=True
    )
    await eventually(lambda: writer.queued == 3)
    writer._wake.set = wake
    assert [error and error.code for error in await plays] == [None, "table_failed", None]
    await in_step(*refused)
    assert refused[1].state["saved"] == {"why": "server_error", "blamed": None}
    for players in others:
        await play_until(*players, lambda state: state["seq"] > 8)

    await execute(database_url, RELENT[kind])
    await resume(*refused)
    assert refused[0].state | {"seq": before["seq"]} == before
    await act(refused[0])
    assert await problems_in(database_url) == []


async def test_a_deadlock_is_repeated_and_pauses_nobody(start_server, postgres_url):
    server = await start_server(database_url=postgres_url)
    alice, bob = await seated_pair(server, length=1)
    await alice.ask("resign")
    rival = await asyncpg.connect(postgres_url)
    # The writer looks for a deadlock first, so it is the one that Postgres undoes.
    await rival.execute("SET deadlock_timeout = '1min'; BEGIN; LOCK rating_changes")
    accepting = asyncio.create_task(bob.ask("accept"))
    blocked = "SELECT 1 FROM pg_locks WHERE relation = 'rating_changes'::regclass AND NOT granted"
    while not await rival.fetchval(blocked):
        continue
    await rival.execute("LOCK journal; COMMIT")
    await rival.close()
    await accepting
    assert await bob.unread("notice") == []
    assert (await standing(server, "bob"))[1] == 1
    assert await problems_in(postgres_url) == []


async def test_a_statement_that_sqlite_rejects_stops_only_its_table(start_server, sqlite_url):
    server = await start_server()
    failing, _ = await awaited(*await seated_pair(server))
    others = await seated_pair(server, names=("carol", "dave"))
    overflow = "abs(-9223372036854775807 - new.match_id)"
    await execute(sqlite_url, REFUSE_MATCH_1["sqlite"].replace("raise(ABORT, 'refused')", overflow))
    assert await failing.refusal("move", steps=failing.state["plays"][0]) == "table_failed"
    await play_until(*others, lambda state: state["seq"] > 8)
    assert await others[0].unread("notice") == []


async def test_a_full_sqlite_disk_is_an_outage_and_a_wrong_query_is_not(sqlite_url):
    async with opened(sqlite_url) as database:
        with pytest.raises(OperationalError, match="no such table"):
            await database.execute(text("SELECT * FROM nothing_here"))
        await database.execute(text("PRAGMA max_page_count = 1"))
        with pytest.raises(DatabaseUnavailable, match="disk is full"):
            await database.execute(text("CREATE TABLE more (id)"))
