"""The sender's view of what is owed: which is due, and whether it is still true."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, delete, exists, func, or_, select, update

from gammond.model.notifications import Medium, NotificationKind, low_time_ms
from gammond.model.tournaments import TournamentStatus
from gammond.store.channels import CHANNELS, Channel, channel_of
from gammond.store.database import Database
from gammond.store.tables.accounts import messages, users
from gammond.store.tables.base import now
from gammond.store.tables.correspondence import holidays, turns, uptime
from gammond.store.tables.finding import invitations
from gammond.store.tables.matches import seats
from gammond.store.tables.notifications import channels, notifications
from gammond.store.tables.tournaments import pairings, tournaments

KEPT = timedelta(days=14)

_owed = notifications.c
_others, _user = users.alias(), channels.c.user_id
_NOTING_A_LOGOUT = timedelta(seconds=2)
_IS_RUNNING = exists().where(
    tournaments.c.id == _owed.tournament_id, tournaments.c.status == TournamentStatus.RUNNING
)
_IS_PAIRED = exists().where(
    pairings.c.tournament_id == _owed.tournament_id,
    pairings.c.decision.is_(None),
    pairings.c.player0_id.in_([_user, _owed.other_id]),
    pairings.c.player1_id.in_([_user, _owed.other_id]),
)
_OWED = (
    select(
        notifications,
        _others.c.name.label("other"),
        seats.c.result,
        *users.c["last_login_at", "last_logout_at"],
        *turns.c["since_ms", "due_ms"],
        select(uptime.c.ms).scalar_subquery().label("uptime_ms"),
        exists()
        .where(holidays.c.user_id == _user, holidays.c.began_ms.is_not(None))
        .label("is_on_holiday"),
        exists()
        .where(messages.c.recipient_id == _user, messages.c.sender_id == _owed.other_id)
        .label("has_message"),
        exists()
        .where(invitations.c.invitee_id == _user, invitations.c.inviter_id == _owed.other_id)
        .where(invitations.c.expires_at > bindparam("now"))
        .label("is_invited"),
        _IS_RUNNING.label("is_running"),
        _IS_PAIRED.label("is_paired"),
    )
    .join_from(notifications, channels)
    .join(users, users.c.id == _user)
    .outerjoin(_others, _others.c.id == _owed.other_id)
    .outerjoin(seats, (seats.c.match_id == _owed.match_id) & (seats.c.user_id == _user))
    .outerjoin(turns, (turns.c.match_id == _owed.match_id) & (turns.c.awaited_id == _user))
    .where(_owed.channel_id == bindparam("channel"), _owed.due_at <= bindparam("now"))
    .order_by(_owed.id)
)


class Owed(NamedTuple):
    id: int
    kind: NotificationKind
    due_at: datetime
    other: str | None
    match_id: int | None
    result: str | None
    tournament_id: int | None
    tournament_name: str | None
    is_true: bool
    early_by: timedelta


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
    rows = await database.execute(_OWED, {"channel": channel.id, "now": now()})
    return [
        Owed(
            id=row.id,
            kind=NotificationKind(row.kind),
            due_at=row.due_at,
            other=row.other,
            match_id=row.match_id,
            result=row.result,
            tournament_id=row.tournament_id,
            tournament_name=row.tournament_name,
            is_true=_is_true(row),
            early_by=_early_by(row),
        )
        for row in rows
    ]


async def put_off(database: Database, owed: Owed) -> None:
    later = update(notifications).where(_owed.id == owed.id)
    await database.execute(later, {"due_at": now() + owed.early_by})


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


def _is_true(row: Row[*tuple[Any, ...]]) -> bool:
    match NotificationKind(row.kind):
        case NotificationKind.TURN | NotificationKind.TIME:
            return row.due_ms is not None
        case NotificationKind.CHALLENGE:
            return bool(row.is_invited)
        case NotificationKind.MESSAGE:
            return bool(row.has_message)
        case NotificationKind.RESULT:
            on_until = row.last_logout_at and row.last_logout_at - _NOTING_A_LOGOUT
            return not any(at and at > row.due_at for at in (row.last_login_at, on_until))
        case NotificationKind.TOURNAMENT:
            return bool(row.is_running and (row.other is None or row.is_paired))


def _early_by(row: Row[*tuple[Any, ...]]) -> timedelta:
    """A warning is dated by the calendar, but a clock stands in a holiday and in downtime."""
    if row.kind != NotificationKind.TIME or row.due_ms is None:
        return timedelta()
    low_ms = low_time_ms(row.due_ms - row.since_ms)
    early_ms = low_ms / 10 if row.is_on_holiday else row.due_ms - low_ms - row.uptime_ms
    return timedelta(milliseconds=max(0, early_ms))
