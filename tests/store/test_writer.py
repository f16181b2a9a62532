"""Each write is stored exactly once, whatever happens to its commit or to its neighbours'."""

import asyncio

import pytest

from tests.support.databases import execute, problems_in, rows_of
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
    writer = server.club.writer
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
