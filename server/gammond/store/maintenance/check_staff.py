"""Checking second factors, and the staff's notes."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.model.accounts import Kind
from gammond.store.tables.accounts import backup_codes, second_factors, users
from gammond.store.tables.moderation import staff_notes


async def staff_problems(connection: AsyncConnection) -> list[str]:
    user = users.c
    faults = {
        "Account {}: its second factor has no secret.": user.second_factor
        & user.id.not_in(select(second_factors.c.user_id)),
        "Account {}: it has backup codes, but no second factor.": ~user.second_factor
        & user.id.in_(select(backup_codes.c.user_id)),
        "Account {}: it is deleted, but the staff's notes on it remain.": (
            (user.kind == Kind.DELETED) & user.id.in_(select(staff_notes.c.subject_id))
        ),
    }
    return [
        text.format(name)
        for text, is_faulty in faults.items()
        for name in await connection.scalars(select(user.name).where(is_faulty))
    ]
