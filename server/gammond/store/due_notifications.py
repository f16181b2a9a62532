"""The sender's view of what is owed: which is due, and whether it is still true."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, delete, exists, func, or_, select, update

from gammond.model.notifications import Medium, NotificationKind
from gammond.store.channels import CHANNELS, Channel, channel_of
from gammond.store.database import Database
from gammond.store.tables.accounts import messages, users
from gammond.store.tables.base import now
from gammond.store.tables.notifications import channels, notifications

KEPT = timedelta(days=14)

_owed = notifications.c
_others = users.alias()


class Owed(NamedTuple):
    id: int
    kind: str
    due_at: datetime
    other: str | None
    match_id: int | None
    tournament_id: int | None
    tournament_name: str | None
    is_true: bool


async def due_channels(
    database: Database, medium: Medium, due_before: datetime, limit: int
) -> list[Channel]:
    """Those that have failed least come first, so that dead ones hold up no others."""
    query = CHANNELS.where(
        channels.c.id.in_(select(_owed.channel_id).where(_owed.due_at <= due_before)),
        channels.c.medium == medium,
        or_(channels.c.quiet_until.is_(None), channels.c.quiet_until <= now()),
    )
    rows = await database.execute(query.order_by(channels.c.failures).limit(limit))
    return [channel_of(row) for row in rows]


async def owed_to(database: Database, channel: Channel) -> list[Owed]:
    """All that is due, oldest first."""
    query = (
        select(_owed.id, _owed.kind, _owed.due_at, _others.c.name, _owed.match_id)
        .add_columns(_owed.tournament_id, _owed.tournament_name, _is_true(channel.user_id))
        .outerjoin(_others, _others.c.id == _owed.other_id)
        .where(_owed.channel_id == channel.id, _owed.due_at <= now())
        .order_by(_owed.id)
    )
    return [Owed(*row) for row in await database.execute(query)]


async def strike_off(database: Database, ids: Collection[int]) -> None:
    await database.execute(delete(notifications).where(_owed.id.in_(ids)))


async def note_delivery(database: Database, channel: Channel, ids: Collection[int]) -> None:
    await strike_off(database, ids)
    if channel.failures:
        await database.execute(update(channels).filter_by(id=channel.id), {"failures": 0})


async def count_due(database: Database, medium: Medium) -> int:
    query = select(func.count()).select_from(notifications.join(channels))
    due = query.where(channels.c.medium == medium, _owed.due_at <= now())
    count: int = (await database.execute(due)).scalar_one()
    return count


async def forget_undeliverable(database: Database) -> None:
    await database.execute(delete(notifications).where(_owed.due_at <= now() - KEPT))


def _is_true(user_id: int) -> ColumnElement[bool]:
    is_unread = exists().where(
        messages.c.recipient_id == user_id, messages.c.sender_id == _owed.other_id
    )
    return case({NotificationKind.MESSAGE: is_unread}, value=_owed.kind, else_=True)
