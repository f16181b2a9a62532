"""Where players can be reached while away, and which kinds of notification they want."""

import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, delete, insert, select, update

from gammond.model.accounts import Kind
from gammond.model.notifications import Medium, NotificationKind, Subscription
from gammond.store.database import Database, Transaction
from gammond.store.notifications import owe_missing_warnings
from gammond.store.tables.accounts import users
from gammond.store.tables.notifications import channels, notifications, server_keys, switched_off

MOST_DEVICES = 10
LANGUAGE = users.c.preferences["language"].as_string().label("language")
CHANNELS = select(channels, users.c.name, LANGUAGE).join(users)
"""The query whose rows `channel_of` reads."""


class Channel(NamedTuple):
    id: int
    user_id: int
    name: str
    medium: str
    address: str
    secrets: Mapping[str, str]
    unsubscribed: bool
    resets_password: bool
    failures: int
    language: str | None = None


def channel_of(row: Row[*tuple[Any, ...]]) -> Channel:
    return Channel(*(getattr(row, name) for name in Channel._fields))


async def find_channels(database: Database, **columns: object) -> list[Channel]:
    query = CHANNELS.where(*_having(columns)).order_by(channels.c.id)
    return [channel_of(row) for row in await database.execute(query)]


async def remove_channels(transaction: Transaction, **columns: object) -> None:
    await transaction.execute(delete(channels).where(*_having(columns)))


async def hold_account(transaction: Transaction, user_id: int) -> bool:
    """Make other changes to the account wait for this transaction. False if it is deleted."""
    living = update(users).where(users.c.id == user_id, users.c.kind != Kind.DELETED)
    return bool((await transaction.execute(living.values(kind=users.c.kind))).rowcount)


async def set_address(
    transaction: Transaction, user_id: int, address: str, *, resets_password: bool
) -> None:
    """What was owed to the address before is owed to this one."""
    own = {"user_id": user_id, "medium": Medium.MAIL}
    values = {
        "address": address,
        "secrets": {"unsubscribe": secrets.token_urlsafe(24)},
        "unsubscribed": False,
        "resets_password": resets_password,
        "quiet_until": None,
        "failures": 0,
    }
    if not (await transaction.execute(update(channels).where(*_having(own)), values)).rowcount:
        await transaction.execute(insert(channels), own | values)
    await owe_missing_warnings(transaction, user_id)


async def add_subscription(database: Database, user_id: int, subscription: Subscription) -> None:
    """A browser serves one account at a time. Past `MOST_DEVICES`, the oldest is forgotten."""
    own = {"user_id": user_id, "medium": Medium.PUSH}
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    same = channels.c.address == subscription.endpoint
    newest = select(channels.c.id).where(*_having(own)).order_by(channels.c.id.desc())
    async with database.transaction() as transaction:
        if not await hold_account(transaction, user_id):
            return
        await transaction.execute(delete(channels).where(same, channels.c.user_id != user_id))
        if (await transaction.execute(update(channels).where(same), {"secrets": keys})).rowcount:
            return
        row = own | {"address": subscription.endpoint, "secrets": keys}
        await transaction.execute(insert(channels), row)
        await owe_missing_warnings(transaction, user_id)
        await transaction.execute(
            delete(channels).where(channels.c.id.in_(newest.offset(MOST_DEVICES)))
        )


async def set_unsubscribed(database: Database, channel: Channel, unsubscribed: bool) -> None:
    async with database.transaction() as transaction:
        change = update(channels).where(channels.c.id == channel.id)
        await transaction.execute(change, {"unsubscribed": unsubscribed})
        if unsubscribed:
            owed = notifications.c.channel_id == channel.id
            await transaction.execute(delete(notifications).where(owed))
        elif channel.unsubscribed:
            await owe_missing_warnings(transaction, channel.user_id)


async def postpone(database: Database, channel_id: int, until: datetime, failures: int) -> None:
    change = update(channels).where(channels.c.id == channel_id)
    await database.execute(change, {"quiet_until": until, "failures": failures})


async def kinds_switched_off(database: Database, user_id: int) -> set[str]:
    query = select(switched_off.c.kind).where(switched_off.c.user_id == user_id)
    return set((await database.execute(query)).scalars())


async def switch_kinds(
    database: Database, user_id: int, kinds: Mapping[NotificationKind, bool]
) -> None:
    """What was owed of a kind that goes off is no longer owed."""
    off = [kind for kind, on in kinds.items() if not on]
    own = select(channels.c.id).where(channels.c.user_id == user_id)
    async with database.transaction() as transaction:
        if not await hold_account(transaction, user_id):
            return
        await transaction.execute(
            delete(switched_off).filter_by(user_id=user_id).where(switched_off.c.kind.in_(kinds))
        )
        for kind in off:
            await transaction.execute(insert(switched_off), {"user_id": user_id, "kind": kind})
        owed = notifications.c.channel_id.in_(own), notifications.c.kind.in_(off)
        await transaction.execute(delete(notifications).where(*owed))
        if kinds.get(NotificationKind.TIME):
            await owe_missing_warnings(transaction, user_id)


async def kept_key(database: Database, name: str, candidate: str) -> str:
    """The server's key of this name, which is `candidate` if it had none."""
    async with database.transaction() as transaction:
        kept: str | None = await transaction.scalar(
            select(server_keys.c.value).where(server_keys.c.name == name)
        )
        if kept is None:
            await transaction.execute(insert(server_keys), {"name": name, "value": candidate})
    return kept or candidate


def _having(columns: Mapping[str, object]) -> list[ColumnElement[bool]]:
    return [channels.c[name] == value for name, value in columns.items()]
