"""Checking the stored invitations and offers."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.formats.journal import decode_terms
from gammond.model.accounts import Kind
from gammond.rules.errors import InvalidTerms
from gammond.store.tables.accounts import users
from gammond.store.tables.finding import invitations, offers


async def finding_problems(connection: AsyncConnection) -> list[str]:
    deleted = set(await connection.scalars(select(users.c.id).where(users.c.kind == Kind.DELETED)))
    problems = []
    for label, table, user_columns in (
        ("Invitation", invitations, (invitations.c.inviter_id, invitations.c.invitee_id)),
        ("Offer", offers, (offers.c.owner_id,)),
    ):
        query = select(table.c.id, table.c.terms, *user_columns).order_by(table.c.expires_at)
        for key, terms, *user_ids in await connection.execute(query):
            if deleted.intersection(user_ids):
                problems.append(f"{label} {key}: it belongs to a deleted account.")
            try:
                decode_terms(terms)
            except (InvalidTerms, KeyError, TypeError):
                problems.append(f"{label} {key}: its terms cannot be read.")
    return problems
