"""The queue of analysis jobs.

A worker holds a job by a lease that it keeps renewing. When a lease runs out, another worker takes
the job, and whatever the first one writes afterwards is ignored.
"""

import secrets
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ScalarSelect, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.store.database import Database
from gammond.store.inserting import insert_if_new
from gammond.store.tables.analysis import analyses, performances
from gammond.store.tables.base import now

MAX_ATTEMPTS = 5
QUOTA_PERIOD = timedelta(hours=24)


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


_PENDING = (JobState.QUEUED, JobState.RUNNING)
_IS_UNASKED = analyses.c.requested_by.is_(None)


class Job(NamedTuple):
    match_id: int
    state: JobState
    progress: float
    """From 0 to 1."""
    error: str | None
    requested_at: datetime

    @property
    def pending(self) -> bool:
        return self.state in _PENDING


class Lease(NamedTuple):
    match_id: int
    token: str
    attempt: int
    unasked: bool = False
    """Whether the job came from the backlog, and not from a user."""


async def find_jobs(database: Database, match_ids: Collection[int]) -> list[Job]:
    query = select(*(analyses.c[name] for name in Job._fields))
    async with database.transaction() as connection:
        rows = await connection.execute(query.where(analyses.c.match_id.in_(match_ids)))
        return [Job(match_id, JobState(state), *rest) for match_id, state, *rest in rows]


async def find_job(database: Database, match_id: int) -> Job | None:
    return next(iter(await find_jobs(database, [match_id])), None)


async def count_requests(database: Database, user_id: int) -> int:
    """The jobs that count against a user's quota: a failure is not the user's fault."""
    query = select(func.count()).where(
        analyses.c.requested_by == user_id,
        analyses.c.requested_at > now() - QUOTA_PERIOD,
        analyses.c.state != JobState.FAILED,
    )
    async with database.transaction() as connection:
        return await connection.scalar(query) or 0


async def enqueue(database: Database, match_id: int, user_id: int) -> Job:
    """Queue a match, in place of any earlier job or result."""
    job = Job(match_id, JobState.QUEUED, 0.0, None, now())
    async with database.transaction() as connection:
        free_at = await _database_time(connection)
        await connection.execute(delete(analyses).where(analyses.c.match_id == match_id))
        await connection.execute(
            insert(analyses),
            {**job._asdict(), "requested_by": user_id, "attempts": 0, "free_at": free_at},
        )
    return job


async def enqueue_unasked(database: Database, match_id: int) -> None:
    """Queue a match behind all that users ask for, unless it has a job already."""
    job = Job(match_id, JobState.QUEUED, 0.0, None, now())
    async with database.transaction() as connection:
        row = {**job._asdict(), "attempts": 0, "free_at": await _database_time(connection)}
        await connection.execute(insert_if_new(connection, analyses), row)


async def adopt(database: Database, match_id: int, user_id: int) -> None:
    """Make a job that nobody had asked for this user's request."""
    unasked = update(analyses).where(analyses.c.match_id == match_id, _IS_UNASKED)
    async with database.transaction() as connection:
        await connection.execute(unasked.values(requested_by=user_id))


async def any_queued(database: Database) -> bool:
    query = select(exists().where(analyses.c.state == JobState.QUEUED))
    async with database.transaction() as connection:
        return bool(await connection.scalar(query))


async def should_give_way(database: Database, lease: Lease) -> bool:
    """Whether a user's request waits, while nobody has asked for this job."""
    still_unasked = exists().where(analyses.c.match_id == lease.match_id, _IS_UNASKED)
    waits = exists().where(analyses.c.state == JobState.QUEUED, ~_IS_UNASKED)
    async with database.transaction() as connection:
        return bool(await connection.scalar(select(still_unasked & waits)))


async def claim(database: Database, duration: timedelta) -> Lease | None:
    """Take the job whose turn it is, be it new or left by a worker that died."""
    while True:
        async with database.transaction() as connection:
            moment = await _database_time(connection)
            is_free = analyses.c.state.in_(_PENDING) & (analyses.c.free_at <= moment)
            query = select(analyses.c.match_id, analyses.c.attempts, analyses.c.requested_by)
            order = _IS_UNASKED, _asked_before(moment), analyses.c.requested_at
            query = query.where(is_free).order_by(*order).limit(1)
            row = (await connection.execute(query.with_for_update(skip_locked=True))).first()
            if row is None:
                return None
            # SQLite locks no rows, so the update checks again that the job is free.
            change = update(analyses).where(analyses.c.match_id == row.match_id, is_free)
            if row.attempts >= MAX_ATTEMPTS:
                error = f"The analysis was given up after {MAX_ATTEMPTS} attempts."
                await connection.execute(
                    change.values(state=JobState.FAILED, lease=None, error=error)
                )
                continue
            unasked = row.requested_by is None
            lease = Lease(row.match_id, secrets.token_hex(16), row.attempts + 1, unasked)
            taken = await connection.execute(
                change.values(
                    state=JobState.RUNNING,
                    attempts=lease.attempt,
                    lease=lease.token,
                    free_at=moment + duration,
                    progress=0.0,
                )
            )
            if taken.rowcount:
                return lease


async def renew(database: Database, lease: Lease, duration: timedelta, progress: float) -> bool:
    """False if the lease has passed to another worker."""
    async with database.transaction() as connection:
        free_at = await _database_time(connection) + duration
        return await _change(connection, lease, free_at=free_at, progress=progress)


async def retry(database: Database, lease: Lease, delay: timedelta) -> None:
    """Put the job back after a failure that may not happen again."""
    await _requeue(database, lease, delay, lease.attempt)


async def release(database: Database, lease: Lease) -> None:
    """Put the job back, without counting the attempt."""
    await _requeue(database, lease, timedelta(), lease.attempt - 1)


async def fail(database: Database, lease: Lease, error: str) -> None:
    async with database.transaction() as connection:
        await _change(connection, lease, state=JobState.FAILED, lease=None, error=error)


async def finish(
    database: Database, lease: Lease, report: str, shares: Mapping[int, tuple[float, int]]
) -> bool:
    """Store the report and each user's (loss, decisions); False if the lease was lost."""
    match_id = lease.match_id
    async with database.transaction() as connection:
        done = {"state": JobState.DONE, "lease": None, "progress": 1.0, "report": report}
        if not await _change(connection, lease, **done):
            return False
        await connection.execute(delete(performances).where(performances.c.match_id == match_id))
        for user_id, (loss, decisions) in shares.items():
            await connection.execute(
                insert(performances),
                {"user_id": user_id, "match_id": match_id, "loss": loss, "decisions": decisions},
            )
    return True


async def load_report(database: Database, match_id: int) -> str | None:
    async with database.transaction() as connection:
        query = select(analyses.c.report).where(analyses.c.match_id == match_id)
        report: str | None = await connection.scalar(query)
    return report


def _asked_before(moment: datetime) -> ScalarSelect[int]:
    """How many requests a job's user made lately before it: all firsts go before any second."""
    other = analyses.alias()
    earlier = select(func.count()).where(
        other.c.requested_by == analyses.c.requested_by,
        other.c.requested_at > moment - QUOTA_PERIOD,
        other.c.requested_at < analyses.c.requested_at,
    )
    return earlier.scalar_subquery()


async def _requeue(database: Database, lease: Lease, delay: timedelta, attempts: int) -> None:
    async with database.transaction() as connection:
        await _change(
            connection,
            lease,
            state=JobState.QUEUED,
            lease=None,
            attempts=attempts,
            free_at=await _database_time(connection) + delay,
            progress=0.0,
        )


async def _change(connection: AsyncConnection, held: Lease, /, **values: object) -> bool:
    mine = update(analyses).where(
        analyses.c.match_id == held.match_id, analyses.c.lease == held.token
    )
    return (await connection.execute(mine.values(values))).rowcount == 1


async def _database_time(connection: AsyncConnection) -> datetime:
    """Workers on other machines may have other clocks; they all share the database's."""
    if connection.dialect.name == "sqlite":
        return now()
    return (await connection.execute(select(func.now()))).scalar_one()
