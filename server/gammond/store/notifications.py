"""Notifications that are owed. Each is stored with its cause, and struck off once it is sent."""

from datetime import datetime

from sqlalchemy import bindparam, exists, insert, select

from gammond.model.notifications import Notification
from gammond.store.database import Transaction
from gammond.store.tables.base import Id, now
from gammond.store.tables.notifications import channels, notifications, switched_off

_USER = bindparam("user_id", type_=Id)
_GIVEN = {
    name: bindparam(name, type_=notifications.c[name].type)
    for name in ("kind", "other_id", "match_id", "tournament_id", "tournament_name", "due_at")
}
_IS_OFF = exists().where(switched_off.c.user_id == _USER, switched_off.c.kind == _GIVEN["kind"])
_OWE = insert(notifications).from_select(
    ["channel_id", *_GIVEN],
    select(channels.c.id, *_GIVEN.values())
    .where(channels.c.user_id == _USER, ~channels.c.unsubscribed, ~_IS_OFF)
    # Or a channel that is being removed could fail the caller's transaction.
    .with_for_update(read=True, key_share=True, of=channels),
)


async def owe(
    transaction: Transaction, notification: Notification, due_at: datetime | None = None
) -> None:
    """Nothing is stored for a player who cannot be reached, or has switched this kind off."""
    await transaction.execute(_OWE, notification._asdict() | {"due_at": due_at or now()})
