"""What staff set while the server runs: named values, and the codes that admit new players."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select, update

from gammond.store.database import Database, Transaction
from gammond.store.tables.base import now
from gammond.store.tables.moderation import house_rules, invitation_codes


class InvitationCode(NamedTuple):
    hash: bytes
    uses_left: int
    expires_at: datetime


async def load_rules(database: Database) -> dict[str, str]:
    return {row.name: row.value for row in await database.execute(select(house_rules))}


async def set_rule(transaction: Transaction, name: str, value: str | None) -> None:
    """With None, the default holds again."""
    await transaction.execute(delete(house_rules).where(house_rules.c.name == name))
    if value is not None:
        await transaction.execute(insert(house_rules), {"name": name, "value": value})


async def add_invitation(
    transaction: Transaction, code_hash: bytes, uses: int, expires_at: datetime
) -> None:
    row = {"hash": code_hash, "uses_left": uses, "expires_at": expires_at}
    await transaction.execute(insert(invitation_codes), row)


async def usable_invitations(database: Database) -> list[InvitationCode]:
    """The last to expire first."""
    codes = invitation_codes.c
    query = select(*codes["hash", "uses_left", "expires_at"]).where(_is_valid())
    rows = await database.execute(query.order_by(codes.expires_at.desc()))
    return [InvitationCode(*row) for row in rows]


async def is_invitation(database: Database, code_hash: bytes) -> bool:
    query = select(invitation_codes.c.hash).where(_usable(code_hash))
    return (await database.execute(query)).first() is not None


async def use_invitation(transaction: Transaction, code_hash: bytes) -> bool:
    """False if the code is unknown, used up or expired."""
    used = update(invitation_codes).where(_usable(code_hash))
    result = await transaction.execute(used.values(uses_left=invitation_codes.c.uses_left - 1))
    return result.rowcount == 1


async def revoke_invitation(transaction: Transaction, code_hash: bytes) -> bool:
    result = await transaction.execute(delete(invitation_codes).where(_usable(code_hash)))
    return result.rowcount == 1


def _usable(code_hash: bytes) -> ColumnElement[bool]:
    return (invitation_codes.c.hash == code_hash) & _is_valid()


def _is_valid() -> ColumnElement[bool]:
    return (invitation_codes.c.uses_left > 0) & (invitation_codes.c.expires_at > now())
