"""A player's performance over all analysed matches that were played here."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from gammond.rules.performance import performance_rating
from gammond.store.database import Database
from gammond.store.tables.analysis import performances
from gammond.store.tables.matches import matches


class Career(NamedTuple):
    matches: int
    decisions: int
    pr: float | None
    """From the total loss over the total decisions; None with no decisions."""


class MatchPerformance(NamedTuple):
    match_id: int
    started_at: datetime
    decisions: int
    pr: float


async def career(database: Database, user_id: int) -> Career:
    totals = func.count(), func.sum(performances.c.loss), func.sum(performances.c.decisions)
    query = select(*totals).where(performances.c.user_id == user_id)
    async with database.transaction() as connection:
        count, loss, decisions = (await connection.execute(query)).one()
    return Career(count, decisions or 0, performance_rating(loss or 0.0, decisions or 0))


async def pr_history(database: Database, user_id: int, limit: int = 100) -> list[MatchPerformance]:
    """The latest analysed matches in which the player had a decision, oldest first."""
    query = (
        select(matches.c.id, matches.c.started_at, performances.c.loss, performances.c.decisions)
        .join_from(performances, matches)
        .where(performances.c.user_id == user_id)
        .order_by(performances.c.match_id.desc())
        .limit(limit)
    )
    async with database.transaction() as connection:
        rows = (await connection.execute(query)).all()
    return [
        MatchPerformance(match_id, started_at, decisions, pr)
        for match_id, started_at, loss, decisions in reversed(rows)
        if (pr := performance_rating(loss, decisions)) is not None
    ]
