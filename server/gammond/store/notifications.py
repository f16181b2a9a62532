"""Notifications that are owed. Each is stored with its cause, and struck off once it is sent."""

from datetime import datetime

from sqlalchemy import bindparam, exists, insert, literal, select

from gammond.model.notifications import Notification, NotificationKind
from gammond.store.database import Transaction
from gammond.store.tables.base import Id, Moment, now
from gammond.store.tables.correspondence import turns
from gammond.store.tables.matches import seats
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


async def owe_missing_warnings(transaction: Transaction, user_id: int) -> None:
    """For turns that began before the player could be reached. The sender works out when."""
    kind, owed = NotificationKind.TIME, notifications.c
    has_one = exists().where(
        owed.channel_id == channels.c.id, owed.match_id == turns.c.match_id, owed.kind == kind
    )
    missing = (
        select(
            channels.c.id,
            literal(kind.value),
            seats.c.opponent_id,
            turns.c.match_id,
            literal(now(), Moment),
        )
        .join_from(channels, turns, turns.c.awaited_id == channels.c.user_id)
        .join(seats, (seats.c.match_id == turns.c.match_id) & (seats.c.user_id == user_id))
        .where(channels.c.user_id == user_id, ~channels.c.unsubscribed, ~has_one)
        .where(~exists().where(switched_off.c.user_id == user_id, switched_off.c.kind == kind))
    )
    columns = ["channel_id", "kind", "other_id", "match_id", "due_at"]
    await transaction.execute(insert(notifications).from_select(columns, missing))
