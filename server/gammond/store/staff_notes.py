"""What the staff note about a player, for each other."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, insert, select

from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import users
from gammond.store.tables.moderation import staff_notes


class Note(NamedTuple):
    number: int
    at: datetime
    author: str | None
    """None for the operator."""
    text: str


async def add_note(
    transaction: Transaction, author_id: int | None, subject_id: int, text: str
) -> None:
    row = {"author_id": author_id, "subject_id": subject_id, "text": text}
    await transaction.execute(insert(staff_notes), row)


async def remove_note(transaction: Transaction, subject_id: int, number: int) -> bool:
    removal = delete(staff_notes).filter_by(id=number, subject_id=subject_id)
    return (await transaction.execute(removal)).rowcount == 1


async def notes_about(database: Database, subject_id: int) -> list[Note]:
    """Newest first."""
    note = staff_notes.c
    query = (
        select(note.id, note.at, users.c.name, note.text)
        .outerjoin(users, users.c.id == note.author_id)
        .where(note.subject_id == subject_id)
        .order_by(note.id.desc())
    )
    return [Note(*row) for row in await database.execute(query)]
