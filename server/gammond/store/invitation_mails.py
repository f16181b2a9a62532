"""Invitations that wait to be mailed. An address is kept only until then."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, union, update

from gammond.model.notifications import Medium
from gammond.store import house_rules
from gammond.store.database import Database, Transaction
from gammond.store.tables.base import now
from gammond.store.tables.moderation import house_rules as rules
from gammond.store.tables.notifications import channels, invitation_mails

_TRIED_FOR = timedelta(days=2)
_LANGUAGE_RULE = "invitation_language"

_mails = invitation_mails.c


class UnsentInvitation(NamedTuple):
    id: int
    address: str
    asked_at: datetime
    expires_at: datetime
    language: str | None


async def set_language(transaction: Transaction, code: str) -> None:
    """For every mail that waits."""
    await house_rules.set_rule(transaction, _LANGUAGE_RULE, code)


async def add(transaction: Transaction, address: str, expires_at: datetime) -> None:
    row = {"address": address, "expires_at": expires_at}
    await transaction.execute(insert(invitation_mails), row | {"asked_at": now(), "send_at": now()})


async def known_addresses(database: Database, addresses: Sequence[str]) -> set[str]:
    """Those that a member has confirmed, or that a mail already waits for; in lower case."""
    wanted = [each.lower() for each in addresses]
    confirmed, queued = func.lower(channels.c.address), func.lower(_mails.address)
    query = union(
        select(confirmed).where(channels.c.medium == Medium.MAIL, confirmed.in_(wanted)),
        select(queued).where(queued.in_(wanted)),
    )
    return set((await database.execute(query)).scalars())


async def waiting(database: Database) -> list[str]:
    return list((await database.execute(select(_mails.address).order_by(_mails.id))).scalars())


async def due(database: Database, limit: int) -> list[UnsentInvitation]:
    language = select(rules.c.value).where(rules.c.name == _LANGUAGE_RULE).scalar_subquery()
    query = select(*_mails["id", "address", "asked_at", "expires_at"], language)
    query = query.order_by(_mails.send_at, _mails.id)
    query = query.where(_mails.send_at <= now(), _mails.expires_at > now())
    return [UnsentInvitation(*row) for row in await database.execute(query.limit(limit))]


async def begin_try(
    database: Database, unsent: UnsentInvitation, code_hash: bytes, again_at: datetime
) -> None:
    """The code works before its mail leaves, and that of an earlier try no longer does."""
    this = _mails.id == unsent.id
    async with database.transaction() as transaction:
        if earlier := await transaction.scalar(select(_mails.code_hash).where(this)):
            await house_rules.revoke_invitation(transaction, earlier)
        await house_rules.add_invitation(transaction, code_hash, 1, unsent.expires_at)
        change = {"code_hash": code_hash, "send_at": again_at}
        await transaction.execute(update(invitation_mails).where(this), change)


async def strike_off(database: Database, unsent: UnsentInvitation) -> None:
    await database.execute(delete(invitation_mails).where(_mails.id == unsent.id))


async def forget_undeliverable(database: Database) -> None:
    given_up = (_mails.asked_at <= now() - _TRIED_FOR) | (_mails.expires_at <= now())
    await database.execute(delete(invitation_mails).where(given_up))
