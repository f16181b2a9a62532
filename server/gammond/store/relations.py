"""Whom each player follows or ignores. One player stands in one relation to another, or none."""

from sqlalchemy import delete, func, insert, select, update

from gammond.model.accounts import Account
from gammond.model.chat import Relation
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.database import Database
from gammond.store.tables.accounts import messages, users
from gammond.store.tables.company import chat_lines, relations

_row = relations.c


async def add_relation(
    database: Database, user_id: int, kind: Relation, other_id: int, most: int
) -> bool:
    """False if the user already has `most` of that kind. Ignoring drops what waits to be read."""
    others = select(func.count()).where(
        _row.user_id == user_id, _row.kind == kind, _row.other_id != other_id
    )
    async with database.transaction() as connection:
        if (await connection.execute(others)).scalar_one() >= most:
            return False
        await connection.execute(delete(relations).filter_by(user_id=user_id, other_id=other_id))
        await connection.execute(
            insert(relations), {"user_id": user_id, "other_id": other_id, "kind": kind}
        )
        if kind is Relation.IGNORES:
            received = {"sender_id": other_id, "recipient_id": user_id}
            await connection.execute(delete(messages).filter_by(**received))
            await connection.execute(update(chat_lines).filter_by(**received).values(unread=False))
    return True


async def remove_relation(database: Database, user_id: int, kind: Relation, other_id: int) -> None:
    await database.execute(
        delete(relations).filter_by(user_id=user_id, other_id=other_id, kind=kind)
    )


async def related_accounts(database: Database, user_id: int, kind: Relation) -> list[Account]:
    """By name."""
    theirs = ACCOUNTS.where(users.c.id == _row.other_id, _row.user_id == user_id, _row.kind == kind)
    return [account_of(row) for row in await database.execute(theirs.order_by(users.c.name_key))]


async def all_ignoring(database: Database) -> list[tuple[int, int]]:
    """Pairs of who ignores whom."""
    pairs = select(_row.user_id, _row.other_id).where(_row.kind == Relation.IGNORES)
    return [(row.user_id, row.other_id) for row in await database.execute(pairs)]
