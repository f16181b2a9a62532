"""Messages that wait for an absent player."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, tuple_, update

from gammond.model.notifications import Notification, NotificationKind
from gammond.store.database import Database
from gammond.store.notifications import owe
from gammond.store.tables.accounts import messages, users
from gammond.store.tables.company import chat_lines

_WAITING = (
    select(messages.c.id, users.c.name, messages.c.text, messages.c.sent_at)
    .join(users, users.c.id == messages.c.sender_id)
    .where(messages.c.recipient_id == bindparam("user"))
    .order_by(messages.c.id)
)


class StoredMessage(NamedTuple):
    id: int
    sender: str
    text: str
    sent_at: datetime


async def store_message(
    database: Database, sender_id: int, recipient_id: int, text: str, most_waiting: int
) -> bool:
    """False if the recipient already has `most_waiting` messages."""
    waiting = select(func.count()).where(messages.c.recipient_id == recipient_id)
    async with database.transaction() as connection:
        if (await connection.execute(waiting)).scalar_one() >= most_waiting:
            return False
        row = {"sender_id": sender_id, "recipient_id": recipient_id, "text": text}
        await connection.execute(insert(messages), row)
        await owe(connection, Notification(NotificationKind.MESSAGE, recipient_id, sender_id))
    return True


async def waiting_messages(database: Database, recipient_id: int) -> list[StoredMessage]:
    return [StoredMessage(*row) for row in await database.execute(_WAITING, {"user": recipient_id})]


async def forget_messages(database: Database, ids: Collection[int], *, were_read: bool) -> None:
    """Their copies stay in the conversations."""
    delivered = messages.c.id.in_(ids)
    async with database.transaction() as connection:
        if were_read:
            columns = "recipient_id", "sender_id", "text"
            copies = tuple_(*chat_lines.c[columns]).in_(
                select(*messages.c[columns]).where(delivered)
            )
            await connection.execute(update(chat_lines).where(copies).values(unread=False))
        await connection.execute(delete(messages).where(delivered))
