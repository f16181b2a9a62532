"""A short run of the fault harness, and proof that each of its checks can fail."""

import copy
import math

import pytest
from sqlalchemy import text

from benchmarks.faults.audit import audit
from benchmarks.faults.harness import play_through_faults
from benchmarks.faults.owners import strays
from benchmarks.faults.processes import Process
from benchmarks.faults.site import Fault, Site
from benchmarks.faults.site_harness import Trial
from benchmarks.faults.testimony import Command, Thread, words_of
from benchmarks.faults.testimony import Testimony as Told
from tests.support.databases import execute, problems_in
from tests.support.json_play import play_until, start_match
from tests.support.nats import NatsServer
from tests.support.postgres import PostgresCluster
from tests.support.programs import require_program
from tests.support.short_matches import finished_match

pytestmark = pytest.mark.single

ROUNDS = [
    [Fault("kill", "host")],
    [Fault("SIGTERM", "host"), Fault("short freeze", "broker")],
    [Fault("kill", "gateway"), Fault("short freeze", "lobby")],
    [Fault("long freeze", "host"), Fault("short freeze", "gateway")],
    [Fault("kill", "lobby"), Fault("kill", "broker")],
    [Fault("kill", "Postgres")],
    [Fault("short freeze", "Postgres")],
]


async def findings(url, told):
    return "\n".join((await audit(url, told)).problems)


def heard_by(client):
    """With an accepted command for each event that a player chose."""
    told = Told()
    for message in client.heard:
        if "state" in message:
            told.hear(message)
    requests = {"move": "move", "roll": "roll", "resign": "resign", "accept_resignation": "accept"}
    for (match, seq), event in told.events.items():
        if event["kind"] in requests and "automatic" not in event:
            words = words_of(requests[event["kind"]], event)
            told.commands.append(Command(match, event["seat"], seq - 1, words, answered_at=1))
    return told


async def test_nothing_is_lost_to_kills_and_restarts():
    require_program("initdb")
    with PostgresCluster() as cluster:
        url = cluster.create_database()
        told = await play_through_faults(cluster, url, tables=4, kills=3, restarts=2, seed=1)
        assert len(told.events) > 50
        assert len(told.deadlines) > 5
        assert await findings(url, told) == ""
        assert await problems_in(url) == []


@pytest.mark.timeout(300)
async def test_nothing_is_lost_to_faults_of_a_site():
    require_program("initdb")
    require_program("nats-server")
    with PostgresCluster(fsync=False) as postgres, NatsServer() as broker:
        site = Site(postgres, url := postgres.create_database(), broker, hosts=2)
        trial = Trial(site, tables=4, seed=1, patience=60)
        async with trial.under_way():
            await trial.endure(ROUNDS)
            await require_that_damage_is_seen(trial, site.database)
        assert trial.found.problems == []
        assert len(trial.found.told.commands) > 50
        assert await findings(url, trial.found.told) == ""
        assert await problems_in(url) == []


async def require_that_damage_is_seen(trial, database):
    """Each piece of damage is undone again."""
    rerate = text("UPDATE users SET rating = rating + :by WHERE name LIKE 'w%'")
    await database.execute(rerate, {"by": 100})
    assert "(1500.0, None), and not (1600.0, None)" in str(await trial.compare_views(0))
    await database.execute(rerate, {"by": -100})

    assert await strays(database) == []
    async with database.transaction() as transaction:
        await transaction.execute(
            text("""WITH taken AS (DELETE FROM journal WHERE number = 1 RETURNING *)
                    INSERT INTO journal SELECT * FROM taken""")
        )
    assert "match 1: action 1 was not written by the match's host" in await strays(database)
    await database.execute(text("DELETE FROM witness.strays"))


async def test_the_audit_finds_each_kind_of_damage(server, sqlite_url):
    alice, bob = await server.register("alice"), await server.register("bob")
    await finished_match(alice, bob)
    await start_match(alice, bob)
    await play_until(alice, bob, lambda state: state["seq"] > 6)
    told = heard_by(bob)
    assert await findings(sqlite_url, told) == ""

    misled = copy.deepcopy(told)
    misled.hear({"match": 1, "events": [told.events[1, 2] | {"dice": [7, 7]}], "state": bob.state})
    misled.events[2, 2]["dice"], misled.ratings[1] = [7, 7], [1500, 1500]
    found = await findings(sqlite_url, misled)
    for finding in ("told twice", "not what was told", "another state", "not rated as told"):
        assert finding in found

    for damage, finding in (
        (f"DELETE FROM journal WHERE match_id = 2 AND number = {bob.state['seq']}", "is lost"),
        ("UPDATE games SET seed = zeroblob(32)", "not the roll that was committed to"),
        ("UPDATE users SET rating = 2 * rating - 1500", "but the results give"),
        ("DELETE FROM rating_changes WHERE id = 1", "has 1 rating changes"),
    ):
        assert finding not in await findings(sqlite_url, told)
        await execute(sqlite_url, damage)
        assert finding in await findings(sqlite_url, told)


async def test_the_audit_finds_commands_lost_or_doubled_and_players_wronged(server, sqlite_url):
    alice, bob = await server.register("alice"), await server.register("bob")
    await start_match(alice, bob, clock={"reserve": 600, "delay": 60})
    await play_until(alice, bob, lambda state: state["seq"] > 6)
    told = heard_by(bob)
    first = told.commands[0]
    first.answered_at = None
    assert await findings(sqlite_url, told) == ""
    first.answered_at, first.refusal = 1, "stale"
    assert "stored more often than it was accepted" in await findings(sqlite_url, told)
    first.refusal = None
    told.commands.append(first)
    assert "accepted more often than it is stored" in await findings(sqlite_url, told)

    await alice.ask("leave")
    await alice.ask("concede", name="bob")
    assert "blames a player" in await findings(sqlite_url, told)
    assert "takes the match from a player" in await findings(sqlite_url, told)

    await execute(
        sqlite_url, f"UPDATE journal SET charged_ms = 50000 WHERE number = {first.seq + 1}"
    )
    assert "was charged 50.0 s" in str((await audit(sqlite_url, told)).unfair_charges)
    first.thought_seconds = 49.5
    assert "was charged 50" not in str((await audit(sqlite_url, told)).unfair_charges)


@pytest.mark.parametrize(("numbers", "problems"), [([1, 2, 3], 0), ([1, 3], 1), ([1, 2, 2], 1)])
def test_a_gap_or_a_repeat_on_one_connection_is_found(numbers, problems):
    thread = Thread("alice", told := Told())
    table = {"match": 1, "terms": {"correspondence": False}}
    for kind, seq in [("table", 0), *(("update", number) for number in numbers)]:
        state = {"seq": seq, "clocks": None}
        thread.hear(table | {"type": kind, "events": [{"seq": seq}], "state": state})
    assert len(told.contradictions) == problems


def test_a_deadline_that_comes_closer_is_found_unless_its_answer_is_the_older():
    told = Told()
    told.hear_deadline(1, 2, 100, asked_at=0)
    told.hear_deadline(1, 2, 90, asked_at=0)
    assert told.contradictions == []
    told.hear_deadline(1, 2, 90, asked_at=math.inf)
    assert "came closer by 10.0 s" in told.contradictions[0]


def test_only_outages_may_be_logged():
    process = Process("host", [])
    process.log = ['{"event": "database lost"}', '{"event": "table failed"}', "Traceback"]
    assert list(process.surprises()) == [f"host logged {line}" for line in process.log[1:]]
