"""The audit log. Entries are only ever added."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import insert, select

from gammond.model.views import AuditNote
from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import users
from gammond.store.tables.moderation import audit_log

ABOUT_REPORTS = ("evidence", "resolve")
"""Kept from the player concerned, who would learn from them of having been reported."""


class AuditEntry(NamedTuple):
    number: int
    at: datetime
    actor: str | None
    """None for the operator, who needs no account."""
    action: str
    subject: str | None
    detail: str


async def add_entry(transaction: Transaction, note: AuditNote) -> None:
    await transaction.execute(insert(audit_log), note._asdict())


async def latest_entries(
    database: Database, limit: int, before: int | None, involving: int | None
) -> list[AuditEntry]:
    """Newest first; `involving` keeps those by or about one user."""
    log, actor, subject = audit_log.c, users.alias("actor"), users.alias("subject")
    query = (
        select(log.id, log.at, actor.c.name, log.action, subject.c.name, log.detail)
        .outerjoin(actor, actor.c.id == log.actor_id)
        .outerjoin(subject, subject.c.id == log.subject_id)
        .order_by(log.id.desc())
        .limit(limit)
    )
    if before is not None:
        query = query.where(log.id < before)
    if involving is not None:
        query = query.where((log.actor_id == involving) | (log.subject_id == involving))
    return [AuditEntry(*row) for row in await database.execute(query)]
