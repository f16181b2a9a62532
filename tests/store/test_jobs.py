import asyncio
from datetime import timedelta

import pytest

from gammond.store import careers, jobs
from gammond.store.jobs import JobState
from gammond.store.tables import metadata
from tests.support.databases import opened
from tests.support.stored_matches import add_player, add_short_match

LONG = timedelta(minutes=5)
EXPIRED = timedelta(seconds=-1)


@pytest.fixture
async def database(database_url):
    async with opened(database_url) as database:
        async with database.transaction() as connection:
            await connection.run_sync(metadata.create_all)
        yield database


@pytest.fixture
async def players(database):
    return await add_player(database, "alice"), await add_player(database, "bob")


async def request(database, asker, opponent):
    match_id = await add_short_match(database, asker, opponent)
    await jobs.enqueue(database, match_id, asker.id)
    return match_id


async def test_workers_that_ask_together_get_different_jobs(database, players):
    match_ids = [await request(database, *players) for _ in range(3)]
    leases = await asyncio.gather(*(jobs.claim(database, LONG) for _ in range(5)))
    assert sorted(lease.match_id for lease in leases if lease) == match_ids


async def test_one_users_many_requests_keep_nobody_else_waiting(database, players):
    alice, bob = players
    hers = [await request(database, alice, bob) for _ in range(3)]
    his = [await request(database, bob, alice) for _ in range(2)]
    order = []
    while lease := await jobs.claim(database, LONG):
        order.append(lease.match_id)
        await jobs.finish(database, lease, "", {})
    assert order == [hers[0], his[0], hers[1], his[1], hers[2]]


async def test_a_worker_that_lost_its_lease_can_change_nothing(database, players):
    match_id, alice = await request(database, *players), players[0].id
    stale = await jobs.claim(database, EXPIRED)
    fresh = await jobs.claim(database, LONG)
    assert await jobs.renew(database, fresh, LONG, 0.25)

    assert not await jobs.renew(database, stale, LONG, 0.9)
    assert not await jobs.finish(database, stale, "stale", {alice: (9.0, 1)})
    await jobs.fail(database, stale, "stale")
    await jobs.release(database, stale)
    job = await jobs.find_job(database, match_id)
    assert (job.state, job.progress, job.error) == (JobState.RUNNING, 0.25, None)

    assert await jobs.finish(database, fresh, "fresh", {alice: (1.0, 50)})
    assert not await jobs.finish(database, fresh, "again", {alice: (1.0, 50)})
    assert await jobs.load_report(database, match_id) == "fresh"
    assert await careers.career(database, alice) == (1, 50, 10.0)


async def test_a_job_that_kills_every_worker_is_given_up_at_no_cost(database, players):
    match_id, alice = await request(database, *players), players[0].id
    await jobs.release(database, await jobs.claim(database, LONG))  # which is no attempt
    for attempt in range(1, jobs.MAX_ATTEMPTS + 1):
        assert (await jobs.claim(database, EXPIRED)).attempt == attempt
    assert await jobs.count_requests(database, alice) == 1
    assert await jobs.claim(database, LONG) is None
    job = await jobs.find_job(database, match_id)
    assert job.state is JobState.FAILED
    assert "given up" in job.error
    assert await jobs.count_requests(database, alice) == 0


async def test_a_career_is_total_loss_over_total_decisions(database, players):
    alice = players[0].id
    assert await careers.career(database, alice) == (0, 0, None)
    for share in (1.0, 10), (0.0, 0), (1.0, 90):
        await request(database, *players)
        await jobs.finish(database, await jobs.claim(database, LONG), "", {alice: share})
    assert await careers.career(database, alice) == (3, 100, 10.0)
    history = await careers.pr_history(database, alice)
    assert [entry.pr for entry in history] == pytest.approx([50, 500 / 90])
