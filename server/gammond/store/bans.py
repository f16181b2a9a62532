"""Stored bans."""

from ipaddress import ip_network

from sqlalchemy import delete, insert, select

from gammond.model.bans import Ban, Target
from gammond.store.database import Database, Transaction
from gammond.store.tables.base import now
from gammond.store.tables.moderation import bans


async def bans_in_force(database: Database) -> dict[Target, Ban]:
    rows = await database.execute(select(bans).where(bans.c.ends_at > now()))
    return {row.user_id or ip_network(row.network): Ban(row.ends_at, row.reason) for row in rows}


async def set_ban(transaction: Transaction, target: Target, ban: Ban | None) -> None:
    """Replace the target's ban, or with None lift it."""
    column, value = (
        (bans.c.user_id, target) if isinstance(target, int) else (bans.c.network, str(target))
    )
    await transaction.execute(delete(bans).where((column == value) | (bans.c.ends_at <= now())))
    if ban:
        await transaction.execute(insert(bans), {column.name: value, **ban._asdict()})
