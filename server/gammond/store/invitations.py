"""Invitations to correspondence matches, which wait for their answer."""

from typing import Any

from sqlalchemy import ColumnElement, Row, delete, insert, select

from gammond.formats.journal import decode_terms, encode_terms
from gammond.model.views import Invitation, StoredInvitation
from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.finding import invitations

_MOST_READ = 500
_inviters, _invitees = users.alias(), users.alias()
_OLDEST_FIRST = (
    select(invitations, _inviters.c.name.label("inviter"), _invitees.c.name.label("invitee"))
    .join(_inviters, _inviters.c.id == invitations.c.inviter_id)
    .join(_invitees, _invitees.c.id == invitations.c.invitee_id)
    .order_by(invitations.c.expires_at)
    .limit(_MOST_READ)
)


async def add_invitation(transaction: Transaction, stored: StoredInvitation) -> None:
    invitation = stored.invitation
    row = {
        "id": invitation.id,
        "inviter_id": stored.inviter_id,
        "invitee_id": stored.invitee_id,
        "terms": encode_terms(invitation.terms),
        "expires_at": invitation.expires_at,
    }
    await transaction.execute(insert(invitations), row)


async def open_invitations(database: Database, **columns: int) -> list[StoredInvitation]:
    """Those with these values of `inviter_id` or `invitee_id`, oldest first."""
    wanted = (invitations.c[name] == value for name, value in columns.items())
    return await _read(database, invitations.c.expires_at > now(), *wanted)


async def expired_invitations(database: Database) -> list[StoredInvitation]:
    return await _read(database, invitations.c.expires_at <= now())


async def remove_invitation(database: Database, invitation_id: int) -> bool:
    """Whether it was still there."""
    removal = delete(invitations).where(invitations.c.id == invitation_id)
    return bool((await database.execute(removal)).rowcount)


async def _read(database: Database, *conditions: ColumnElement[bool]) -> list[StoredInvitation]:
    return [_stored(row) for row in await database.execute(_OLDEST_FIRST.where(*conditions))]


def _stored(row: Row[*tuple[Any, ...]]) -> StoredInvitation:
    terms = decode_terms(row.terms)
    invitation = Invitation(row.id, row.inviter, row.invitee, terms, expires_at=row.expires_at)
    return StoredInvitation(invitation, row.inviter_id, row.invitee_id)
