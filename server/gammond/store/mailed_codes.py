"""Codes that are mailed to confirm an address or to reset a password. Only hashes are stored."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, insert, or_, select, update

from gammond.store.channels import LANGUAGE, hold_account, set_address
from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.notifications import channels, mailed_codes

KEPT = timedelta(days=1)
"""How long a code counts against the limits, and a code that confirms an address works."""
RESET_LIFETIME = timedelta(hours=1)

_codes = mailed_codes.c
_VOID = {"address": None, "code_hash": None, "send_at": None}


class Purpose(StrEnum):
    CONFIRM = "confirm"
    CONFIRM_FOR_RESETS = "confirm_for_resets"
    """Asked for by someone who showed the password."""
    RESET = "reset"


class UnsentCode(NamedTuple):
    id: int
    purpose: str
    address: str
    name: str
    asked_at: datetime
    language: str | None = None


_IS_RESET = _codes.purpose == Purpose.RESET


async def ask_for_code(
    database: Database, user_id: int, purpose: Purpose, address: str, mailbox_hash: bytes
) -> None:
    """Only the latest address that an account named can be confirmed."""
    row = {"user_id": user_id, "purpose": purpose, "address": address, "mailbox_hash": mailbox_hash}
    async with database.transaction() as transaction:
        if await hold_account(transaction, user_id):
            if purpose is not Purpose.RESET:
                await void_codes(transaction, user_id, ~_IS_RESET)
            await transaction.execute(
                insert(mailed_codes), row | {"asked_at": now(), "send_at": now()}
            )


async def times_asked(database: Database, *, resets: bool, **columns: object) -> list[datetime]:
    """When codes with these values were asked for in the last day, oldest first."""
    query = select(_codes.asked_at).filter_by(**columns).order_by(_codes.asked_at)
    counted = _codes.asked_at > now() - KEPT, _IS_RESET if resets else ~_IS_RESET
    return list((await database.execute(query.where(*counted))).scalars())


async def unconfirmed_address(database: Database, user_id: int) -> str | None:
    query = select(_codes.address).where(_codes.user_id == user_id, ~_IS_RESET, _is_usable())
    return (await database.execute(query)).scalar()


async def addresses_for_resets(database: Database, address: str) -> list[tuple[int, str]]:
    """Each account that has confirmed `address`, in any letter case, with its own spelling."""
    query = select(channels.c.user_id, channels.c.address).where(
        channels.c.resets_password, func.lower(channels.c.address) == address.lower()
    )
    return [(row.user_id, row.address) for row in await database.execute(query)]


async def unsent_codes(database: Database, limit: int) -> list[UnsentCode]:
    query = select(
        _codes.id, _codes.purpose, _codes.address, users.c.name, _codes.asked_at, LANGUAGE
    )
    due = query.join(users).where(_codes.send_at <= now(), _is_usable()).order_by(_codes.send_at)
    return [UnsentCode(*row) for row in await database.execute(due.limit(limit))]


async def count_unsent_codes(database: Database) -> int:
    query = select(func.count()).where(_codes.send_at.is_not(None), _is_usable())
    count: int = (await database.execute(query)).scalar_one()
    return count


async def change_code(database: Database, code_id: int, **values: object) -> bool:
    """False if the code has been used or withdrawn."""
    change = update(mailed_codes).where(_codes.id == code_id, _is_usable())
    return bool((await database.execute(change, values)).rowcount)


async def confirm_address(database: Database, code_hash: bytes) -> str | None:
    """The address that the code was mailed to, which now is its account's; None for a bad code."""
    right = _codes.code_hash == code_hash, ~_IS_RESET, _is_usable()
    code = (await database.execute(select(mailed_codes).where(*right))).first()
    if code is None:
        return None
    async with database.transaction() as transaction:
        await hold_account(transaction, code.user_id)
        if not await void_codes(transaction, code.user_id, *right):
            return None
        await void_codes(transaction, code.user_id)  # such as resets mailed to the old address
        resets = code.purpose == Purpose.CONFIRM_FOR_RESETS
        await set_address(transaction, code.user_id, code.address, resets_password=resets)
    return str(code.address)


async def use_reset_code(transaction: Transaction, user_id: int, code_hash: bytes) -> bool:
    right = _codes.code_hash == code_hash, _IS_RESET, _is_usable()
    return await void_codes(transaction, user_id, *right)


async def void_codes(transaction: Transaction, user_id: int, *only: ColumnElement[bool]) -> bool:
    """Whether there were any."""
    theirs = update(mailed_codes).where(_codes.user_id == user_id, *only)
    return bool((await transaction.execute(theirs, _VOID)).rowcount)


async def disown_codes(transaction: Transaction, user_id: int) -> None:
    """The mailboxes' counts stay, or deleting an account would lift their limits."""
    theirs = update(mailed_codes).where(_codes.user_id == user_id)
    await transaction.execute(theirs, _VOID | {"user_id": None})


async def forget_old_codes(database: Database) -> None:
    await database.execute(delete(mailed_codes).where(_codes.asked_at <= now() - KEPT))


def _is_usable() -> ColumnElement[bool]:
    recent = or_(~_IS_RESET, _codes.asked_at > now() - RESET_LIFETIME)
    return _codes.address.is_not(None) & (_codes.asked_at > now() - KEPT) & recent
