"""What is said on a tournament's page. Only the latest lines are kept."""

from sqlalchemy import delete, insert, select

from gammond.model.chat import Relation
from gammond.model.tournaments import ChatLine
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.company import relations
from gammond.store.tables.tournaments import chat

KEPT_LINES = 100


async def add_line(database: Database, tournament_id: int, user_id: int, text: str) -> None:
    here = chat.c.tournament_id == tournament_id
    kept = select(chat.c.id).where(here).order_by(chat.c.id.desc()).limit(KEPT_LINES)
    line = {"tournament_id": tournament_id, "at": now(), "user_id": user_id, "text": text}
    async with database.transaction() as transaction:
        await transaction.execute(insert(chat), line)
        await transaction.execute(delete(chat).where(here, chat.c.id.not_in(kept)))


async def read_lines(
    database: Database, tournament_id: int, reader_id: int | None
) -> list[ChatLine]:
    """Oldest first."""
    ignored = select(relations.c.other_id).where(
        relations.c.user_id == reader_id, relations.c.kind == Relation.IGNORES
    )
    query = select(chat.c.id, chat.c.at, chat.c.user_id, users.c.name, chat.c.text)
    query = query.join_from(chat, users).where(
        chat.c.tournament_id == tournament_id, chat.c.user_id.not_in(ignored)
    )
    return [ChatLine(*row) for row in await database.execute(query.order_by(chat.c.id))]
