"""A short run of the fault harness, and proof that each of its checks can fail."""

import copy

from benchmarks.faults.audit import audit
from benchmarks.faults.harness import play_through_faults
from benchmarks.faults.players import Testimony as Told
from tests.support.databases import execute, problems_in
from tests.support.json_play import play_until, start_match
from tests.support.postgres import PostgresCluster
from tests.support.programs import require_program
from tests.support.short_matches import finished_match


async def test_nothing_is_lost_to_kills_and_restarts():
    require_program("initdb")
    with PostgresCluster() as cluster:
        url = cluster.create_database()
        told = await play_through_faults(cluster, url, tables=4, kills=3, restarts=2, seed=1)
        assert len(told.events) > 50
        assert len(told.deadlines) > 5
        assert await audit(url, told) == []
        assert await problems_in(url) == []


async def test_the_audit_finds_each_kind_of_damage(server, sqlite_url):
    alice, bob = await server.register("alice"), await server.register("bob")
    await finished_match(alice, bob)
    await start_match(alice, bob)
    await play_until(alice, bob, lambda state: state["seq"] > 6)
    told = Told()
    for message in bob.heard:
        if "state" in message:
            told.hear(message)
    assert await audit(sqlite_url, told) == []

    misled = copy.deepcopy(told)
    misled.hear({"match": 1, "events": [told.events[1, 2] | {"dice": [7, 7]}], "state": bob.state})
    misled.events[2, 2]["dice"], misled.ratings[1] = [7, 7], [1500, 1500]
    found = "\n".join(await audit(sqlite_url, misled))
    for finding in ("told twice", "not what was told", "another state", "not rated as told"):
        assert finding in found

    for damage, finding in (
        (f"DELETE FROM journal WHERE match_id = 2 AND number = {bob.state['seq']}", "is lost"),
        ("UPDATE games SET seed = zeroblob(32)", "not the roll that was committed to"),
        ("UPDATE users SET rating = 2 * rating - 1500", "but the results give"),
        ("DELETE FROM rating_changes WHERE id = 1", "has 1 rating changes"),
    ):
        assert finding not in "\n".join(await audit(sqlite_url, told))
        await execute(sqlite_url, damage)
        assert finding in "\n".join(await audit(sqlite_url, told))
