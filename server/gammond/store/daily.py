"""The problem of each day, and the answers to it."""

from typing import NamedTuple

from sqlalchemy import func, select

from gammond.store.database import Database
from gammond.store.inserting import insert_if_new
from gammond.store.matches import MatchStatus
from gammond.store.tables.matches import matches
from gammond.store.tables.practice import cards, daily_answers, daily_problems


class DailyProblem(NamedTuple):
    day: str
    xgid: str
    match_id: int | None
    """None for a position from a game that the engine played against itself."""
    solution: str


class Answer(NamedTuple):
    answer: str
    loss: float
    players: int


async def find_problem(database: Database, day: str) -> DailyProblem | None:
    query = select(daily_problems).where(daily_problems.c.day == day)
    async with database.transaction() as connection:
        row = (await connection.execute(query)).first()
    return DailyProblem(*row) if row else None


async def add_problem(database: Database, problem: DailyProblem) -> DailyProblem:
    """The day's problem, which is another if another process was quicker."""
    async with database.transaction() as connection:
        await connection.execute(insert_if_new(connection, daily_problems), problem._asdict())
    return await find_problem(database, problem.day) or problem


async def unused_errors(
    database: Database, day: str, least: float, most: float, limit: int
) -> list[DailyProblem]:
    """The latest errors of that cost in matches that were played here to their end."""
    query = (
        select(cards.c.xgid, cards.c.match_id, cards.c.solution)
        .join_from(cards, matches)
        .where(matches.c.status == MatchStatus.FINISHED, cards.c.cost.between(least, most))
        .where(cards.c.xgid.not_in(select(daily_problems.c.xgid)))
    )
    async with database.transaction() as connection:
        rows = await connection.execute(query.order_by(cards.c.id.desc()).limit(limit))
        return [DailyProblem(day, *row) for row in rows]


async def unused_matches(database: Database, limit: int) -> list[int]:
    """The latest finished matches that have given no problem."""
    used = select(daily_problems.c.match_id).where(daily_problems.c.match_id.is_not(None))
    query = select(matches.c.id).where(
        matches.c.status == MatchStatus.FINISHED, matches.c.id.not_in(used)
    )
    async with database.transaction() as connection:
        latest = query.order_by(matches.c.changed_at.desc()).limit(limit)
        return list(await connection.scalars(latest))


async def add_answer(database: Database, day: str, user_id: int, answer: str, loss: float) -> None:
    """Only a user's first answer is kept."""
    row = {"day": day, "user_id": user_id, "answer": answer, "loss": loss}
    async with database.transaction() as connection:
        await connection.execute(insert_if_new(connection, daily_answers), row)


async def answer_of(database: Database, day: str, user_id: int) -> tuple[str, float] | None:
    """The user's answer and its loss."""
    query = select(daily_answers.c.answer, daily_answers.c.loss).filter_by(day=day, user_id=user_id)
    async with database.transaction() as connection:
        row = (await connection.execute(query)).first()
    return (row.answer, row.loss) if row else None


async def answers_to(database: Database, day: str) -> list[Answer]:
    """The most popular first."""
    answer, loss = daily_answers.c.answer, func.min(daily_answers.c.loss)
    query = select(answer, loss, func.count()).where(daily_answers.c.day == day).group_by(answer)
    async with database.transaction() as connection:
        rows = await connection.execute(query.order_by(func.count().desc(), loss))
        return [Answer(*row) for row in rows]
