"""Checking what is owed to players, and where it would go."""

from sqlalchemy import exists, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.model.accounts import Kind
from gammond.model.notifications import Medium, NotificationKind
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import seats
from gammond.store.tables.notifications import channels, notifications, server_keys

_SECRETS = {Medium.MAIL: {"unsubscribe"}, Medium.PUSH: {"p256dh", "auth"}}
_OF_A_MATCH = (NotificationKind.TURN, NotificationKind.TIME, NotificationKind.RESULT)


async def notification_problems(connection: AsyncConnection) -> list[str]:
    problems = []
    has_key = await connection.scalar(select(func.count()).where(server_keys.c.name == "push"))
    for row in await connection.execute(select(channels, users.c.name, users.c.kind).join(users)):
        if row.kind == Kind.DELETED:
            problems.append(f"Account {row.name}: it is deleted, but still gets notifications.")
        if set(row.secrets) != _SECRETS.get(row.medium) or (
            row.medium == Medium.PUSH and not has_key
        ):
            problems.append(f"Account {row.name}: notification channel {row.id} lacks its keys.")
    owed = notifications.c
    is_player = exists().where(
        seats.c.match_id == owed.match_id, seats.c.user_id == channels.c.user_id
    )
    wrong = or_(owed.kind.not_in(list(NotificationKind)), owed.kind.in_(_OF_A_MATCH) & ~is_player)
    for number in await connection.scalars(select(owed.id).join(channels).where(wrong)):
        problems.append(f"Notification {number}: it is of no known kind, or of another's match.")
    return problems
