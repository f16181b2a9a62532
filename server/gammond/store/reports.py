"""Players' reports about each other."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, insert, select, update

from gammond.model.accounts import Role
from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import users
from gammond.store.tables.moderation import reports

_OPEN = reports.c.resolved.is_(False)


class Report(NamedTuple):
    number: int
    at: datetime
    reporter: str
    subject: str
    text: str


async def count_open_reports(database: Database, reporter_id: int) -> int:
    query = select(func.count()).where(reports.c.reporter_id == reporter_id, _OPEN)
    return int((await database.execute(query)).scalar_one())


async def file_report(database: Database, reporter_id: int, subject_id: int, text: str) -> int:
    row = {"reporter_id": reporter_id, "subject_id": subject_id, "text": text}
    filed = await database.execute(insert(reports).returning(reports.c.id), row)
    return int(filed.scalar_one())


async def open_reports(
    database: Database, after: int, limit: int, *, about_staff: bool
) -> list[Report]:
    """Oldest first. Without `about_staff`, those about moderators and administrators stay out."""
    reporter, subject = users.alias("reporter"), users.alias("subject")
    conditions: list[ColumnElement[bool]] = [_OPEN, reports.c.id > after]
    if not about_staff:
        conditions.append(subject.c.role == Role.PLAYER)
    query = (
        select(reports.c.id, reports.c.at, reporter.c.name, subject.c.name, reports.c.text)
        .join(reporter, reporter.c.id == reports.c.reporter_id)
        .join(subject, subject.c.id == reports.c.subject_id)
        .where(*conditions)
        .order_by(reports.c.id)
        .limit(limit)
    )
    return [Report(*row) for row in await database.execute(query)]


async def resolve_report(transaction: Transaction, number: int) -> None:
    await transaction.execute(update(reports).where(reports.c.id == number), {"resolved": True})
