"""Stored accounts."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Row, insert, select, update
from sqlalchemy.exc import IntegrityError

from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now


class Kind(StrEnum):
    REGISTERED = "registered"
    GUEST = "guest"
    HOUSE_BOT = "house_bot"
    DELETED = "deleted"


class Role(StrEnum):
    PLAYER = "player"
    MODERATOR = "moderator"
    ADMINISTRATOR = "administrator"


@dataclass(slots=True)
class Account:
    id: int
    name: str
    kind: Kind
    role: Role
    is_bot: bool
    password_hash: str | None = field(repr=False)
    email: str | None
    preferences: dict[str, Any]
    rating: float
    experience: int
    wins: int
    losses: int
    abandoned: int
    """How many of the losses came from leaving a match and not coming back."""
    created_at: datetime
    last_login_at: datetime | None
    last_logout_at: datetime | None
    last_address: str | None
    muted_until: datetime | None

    @property
    def is_guest(self) -> bool:
        return self.kind is Kind.GUEST


_COLUMNS = [users.c[column.name] for column in fields(Account)]
ACCOUNTS = select(*_COLUMNS)
"""The query whose rows `account_of` reads."""


def account_of(row: Row[*tuple[Any, ...]]) -> Account:
    user_id, name, kind, role, *rest = row
    account = Account(user_id, name, Kind(kind), Role(role), *rest)
    account.rating = float(account.rating)  # SQLite's RETURNING gives a whole number as an int
    return account


async def create_account(
    database: Database,
    name: str,
    kind: Kind,
    password_hash: str | None = None,
    preferences: dict[str, Any] | None = None,
) -> Account | None:
    """None if the name is taken, in any letter case."""
    row = {
        "name": name,
        "name_key": name.lower(),
        "kind": kind,
        "is_bot": kind is Kind.HOUSE_BOT,
        "password_hash": password_hash,
        "preferences": preferences or {},
    }
    try:
        async with database.transaction() as connection:
            created = await connection.execute(insert(users).returning(*_COLUMNS), row)
            return account_of(created.one())
    except IntegrityError:
        return None


async def find_account(database: Database, name: str) -> Account | None:
    if not (name.isascii() and name.isprintable()):
        return None
    return await _find(database, users.c.name_key == name.lower())


async def get_account(database: Database, user_id: int) -> Account | None:
    return await _find(database, users.c.id == user_id)


async def update_account(database: Database, user_id: int, **values: object) -> None:
    async with database.transaction() as connection:
        await connection.execute(update(users).where(users.c.id == user_id), values)


async def note_login(database: Database, user_id: int, address: str | None) -> Account:
    """The account as it now stands, with this login as its last."""
    noted = update(users).where(users.c.id == user_id).returning(*_COLUMNS)
    async with database.transaction() as connection:
        row = await connection.execute(noted, {"last_login_at": now(), "last_address": address})
        return account_of(row.one())


async def note_logouts(database: Database, user_ids: Collection[int]) -> None:
    async with database.transaction() as connection:
        noted = update(users).where(users.c.id.in_(user_ids))
        await connection.execute(noted, {"last_logout_at": now()})


async def recent_logins(database: Database, limit: int) -> list[Account]:
    query = ACCOUNTS.where(users.c.last_login_at.is_not(None), users.c.kind == Kind.REGISTERED)
    async with database.transaction() as connection:
        rows = await connection.execute(query.order_by(users.c.last_login_at.desc()).limit(limit))
        return [account_of(row) for row in rows]


async def _find(database: Database, condition: ColumnElement[bool]) -> Account | None:
    async with database.transaction() as connection:
        row = (await connection.execute(ACCOUNTS.where(condition))).first()
    return account_of(row) if row else None
