"""Checking kept chat, and whom players follow or ignore."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.model.accounts import Kind
from gammond.model.events import Channel
from gammond.store.tables.accounts import users
from gammond.store.tables.company import chat_lines, relations
from gammond.store.tables.matches import seats


async def company_problems(connection: AsyncConnection) -> list[str]:
    line, tie = chat_lines.c, relations.c
    deleted = select(users.c.id).where(users.c.kind == Kind.DELETED)
    seated = select(seats).filter_by(user_id=line.sender_id, match_id=line.match_id).exists()
    faults = {
        "Chat line {}: it is from or to a deleted account.": select(line.id).where(
            line.sender_id.in_(deleted) | line.recipient_id.in_(deleted)
        ),
        "Chat line {}: only a player of its match can have said it.": select(line.id).where(
            line.channel == Channel.SAY, ~seated
        ),
        "Account {}: it follows or ignores a deleted account, or itself.": select(users.c.name)
        .join(relations, tie.user_id == users.c.id)
        .where(tie.other_id.in_(deleted) | (tie.other_id == tie.user_id)),
    }
    return [
        text.format(found)
        for text, query in faults.items()
        for found in await connection.scalars(query)
    ]
