"""Counts for the staff: what happened on each day, and what waits."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select

from gammond.model.accounts import Kind
from gammond.store.database import Database
from gammond.store.jobs import JobState
from gammond.store.matches import MatchStatus
from gammond.store.tables.accounts import users
from gammond.store.tables.analysis import analyses
from gammond.store.tables.base import now
from gammond.store.tables.matches import matches


class Day(NamedTuple):
    day: date
    players: int
    """People who began a match."""
    matches: int
    sign_ups: int


class JobQueue(NamedTuple):
    pending: int
    oldest_at: datetime | None
    failed: int
    """Of those asked for in the last day."""


async def latest_days(database: Database, count: int) -> list[Day]:
    """Days of UTC, oldest first, ending with today."""
    days = [now().date() - timedelta(days=back) for back in reversed(range(count))]
    since, match = datetime.combine(days[0], time(), UTC), matches.c

    async def by_day(moment: ColumnElement[datetime], query: Select[Any]) -> dict[str, int]:
        day = func.date(moment if database.file else func.timezone("UTC", moment)).label("day")
        rows = await database.execute(query.add_columns(day).where(moment >= since).group_by("day"))
        return {str(day): number for number, day in rows}

    # Status and last change narrow nothing, but let the index find the recent matches.
    recent = match.status.in_(list(MatchStatus)) & (match.changed_at >= since)
    begun = select(func.count()).where(recent, match.player0_id.is_not(None))
    seated = (
        select(func.count(users.c.id.distinct()))
        .join_from(matches, users, users.c.id.in_([match.player0_id, match.player1_id]))
        .where(recent, ~users.c.is_bot)
    )
    registered = select(func.count()).where(users.c.kind == Kind.REGISTERED)
    series = [
        await by_day(match.started_at, seated),
        await by_day(match.started_at, begun),
        await by_day(users.c.created_at, registered),
    ]
    return [Day(day, *(counts.get(str(day), 0) for counts in series)) for day in days]


async def job_queue(database: Database) -> JobQueue:
    job = analyses.c
    waiting = select(func.count(), func.min(job.requested_at)).where(
        job.state.in_([JobState.QUEUED, JobState.RUNNING])
    )
    failed = select(func.count()).where(
        job.state == JobState.FAILED, job.requested_at > now() - timedelta(days=1)
    )
    pending, oldest_at = (await database.execute(waiting)).one()
    return JobQueue(pending, oldest_at, (await database.execute(failed)).scalar_one())
