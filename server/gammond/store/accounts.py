"""Stored accounts."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from typing import Any

from sqlalchemy import Row, bindparam, delete, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from gammond.model.accounts import Account, Kind, Role
from gammond.model.preferences import Preferences
from gammond.store.database import Database, Transaction
from gammond.store.house_rules import use_invitation
from gammond.store.tables.accounts import tokens, users
from gammond.store.tables.base import now


class InvitationGone(Exception):
    """The invitation code is unknown, used up or expired."""


_IDS_AT_ONCE = 200
_FIELDS = [each.name for each in fields(Account) if each.name in users.c]
_COLUMNS = [users.c[name] for name in _FIELDS]
ACCOUNTS = select(*_COLUMNS)
"""The query whose rows `account_of` reads."""

# A command that was under way must not put personal data back into a deleted account.
_LIVING = (users.c.id == bindparam("user")) & (users.c.kind != Kind.DELETED)
UNCHANGED = (
    _LIVING
    & users.c.password_hash.is_not_distinct_from(bindparam("known_hash"))
    & (users.c.second_factor == bindparam("had_factor"))
)
"""Whether what proved someone to be an account would still do so. Its values are `as_read`."""

# Built once, because thousands log in at the same moment after a restart.
_BY_NAME = ACCOUNTS.where(users.c.name_key == bindparam("key"))
_CHANGE = update(users).where(_LIVING)
_NOTE_LOGIN = update(users).where(UNCHANGED).returning(*_COLUMNS)
_NOTE_LOGOUTS = update(users).where(users.c.id.in_(bindparam("users", expanding=True)))


def account_of(row: Iterable[Any]) -> Account:
    values = dict(zip(_FIELDS, row, strict=True))
    values["kind"], values["role"] = Kind(values["kind"]), Role(values["role"])
    values["preferences"] = Preferences.model_validate(values["preferences"])
    for name in ("rating", "initial_rating"):  # SQLite's RETURNING gives a whole number as an int
        values[name] = float(values[name])
    return Account(**values)


def first_account(rows: Iterable[Row[*tuple[Any, ...]]]) -> Account | None:
    return next(map(account_of, rows), None)


def as_read(account: Account) -> dict[str, object]:
    return {
        "user": account.id,
        "known_hash": account.password_hash,
        "had_factor": account.second_factor,
    }


async def create_account(
    database: Database,
    name: str,
    kind: Kind,
    password_hash: str | None = None,
    preferences: dict[str, Any] | None = None,
    invitation: bytes | None = None,
    *,
    display_name: str | None = None,
    guest_id: int | None = None,
) -> Account | None:
    """None if the name is taken, in any letter case. Only success uses up `invitation`.

    That guest's row, if it still is a guest's, becomes the account, and loses its tokens.
    """
    row = {
        "name": name,
        "name_key": name.lower(),
        "kind": kind,
        "is_bot": kind is Kind.HOUSE_BOT,
        "password_hash": password_hash,
        "display_name": display_name,
    }
    guest = update(users).where(users.c.id == guest_id, users.c.kind == Kind.GUEST)
    try:
        async with database.transaction() as connection:
            if invitation and not await use_invitation(connection, invitation):
                raise InvitationGone
            kept = await connection.execute(guest.returning(*_COLUMNS), row) if guest_id else ()
            if account := first_account(kept):
                await connection.execute(delete(tokens).where(tokens.c.user_id == account.id))
                return account
            new_row = row | {"preferences": preferences or {}}
            created = await connection.execute(insert(users).returning(*_COLUMNS), new_row)
            return account_of(created.one())
    except IntegrityError:
        return None


async def find_account(database: Database, name: str) -> Account | None:
    name = name.strip()  # a phone's keyboard puts a space after a word
    if not (name.isascii() and name.isprintable()):
        return None
    return first_account(await database.execute(_BY_NAME, {"key": name.lower()}))


async def get_account(database: Database, user_id: int) -> Account | None:
    return first_account(await database.execute(ACCOUNTS.where(users.c.id == user_id)))


async def accounts_by_id(database: Database, user_ids: Collection[int]) -> dict[int, Account]:
    wanted = list(user_ids)
    found: dict[int, Account] = {}
    for start in range(0, len(wanted), _IDS_AT_ONCE):
        query = ACCOUNTS.where(users.c.id.in_(wanted[start : start + _IDS_AT_ONCE]))
        found |= {row.id: account_of(row) for row in await database.execute(query)}
    return found


async def update_account(database: Database, user_id: int, **values: object) -> None:
    await database.execute(_CHANGE, {"user": user_id, **values})


async def change_account(
    transaction: Transaction, user_id: int, values: Mapping[str, object]
) -> None:
    await transaction.execute(_CHANGE, {"user": user_id, **values})


async def note_login(database: Database, account: Account, address: str | None) -> Account | None:
    """The account as it now stands, with this login as its last.

    None if it was deleted, or its password changed, since `account` was read.
    """
    login = {"last_login_at": now(), "last_address": address}
    return first_account(await database.execute(_NOTE_LOGIN, as_read(account) | login))


async def note_logouts(database: Database, user_ids: Collection[int]) -> None:
    await database.execute(_NOTE_LOGOUTS, {"users": list(user_ids), "last_logout_at": now()})


async def names_of(database: Database, user_ids: Collection[int]) -> dict[int, str]:
    rows = await database.execute(select(users.c.id, users.c.name).where(users.c.id.in_(user_ids)))
    return {row.id: row.name for row in rows}


async def display_names(database: Database, user_ids: Collection[int]) -> dict[str, str]:
    """By login name, of those who have one."""
    shown = users.c.display_name
    query = select(users.c.name, shown).where(users.c.id.in_(user_ids), shown.is_not(None))
    return {row.name: row.display_name for row in await database.execute(query)}


async def staff(database: Database) -> list[Account]:
    query = ACCOUNTS.where(users.c.role != Role.PLAYER).order_by(users.c.role, users.c.name_key)
    return [account_of(row) for row in await database.execute(query)]


async def search_accounts(
    database: Database, text: str, limit: int, *, by_address: bool
) -> list[Account]:
    """People's accounts: the one of that very name, and then the newest."""
    user = users.c
    fits = [each.icontains(text, autoescape=True) for each in (user.name, user.display_name)]
    query = ACCOUNTS.where(
        user.kind.in_([Kind.REGISTERED, Kind.GUEST]),
        or_(*fits, user.last_address == text) if by_address else or_(*fits),
    ).order_by(user.name_key != text.lower(), user.id.desc())
    return [account_of(row) for row in await database.execute(query.limit(limit))]


async def recent_logins(database: Database, limit: int) -> list[Account]:
    query = ACCOUNTS.where(users.c.last_login_at.is_not(None), users.c.kind == Kind.REGISTERED)
    rows = await database.execute(query.order_by(users.c.last_login_at.desc()).limit(limit))
    return [account_of(row) for row in rows]
