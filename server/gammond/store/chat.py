"""Kept chat: private conversations, each match's chat, and the lobby's shouts."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Delete,
    case,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from gammond.model.accounts import Kind
from gammond.model.chat import Conversation, Line
from gammond.model.events import Channel
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.company import chat_lines
from gammond.store.tables.matches import seats

MOST_LINES = 500
"""Of one conversation, of the lobby, and of each channel of a match. Older ones are dropped."""
KEPT_FOR = {Channel.TELL: timedelta(days=365), Channel.SHOUT: timedelta(days=7)}
"""A match's chat stays as long as the match."""

_line = chat_lines.c
_LINES = select(
    _line.channel,
    _line.sender_id,
    users.c.name,
    _line.text,
    _line.sent_at,
    _line.match_id,
    _line.seq,
).join(users, users.c.id == _line.sender_id)


class NewLine(NamedTuple):
    channel: Channel
    sender_id: int
    text: str
    sent_at: datetime
    recipient_id: int | None = None
    unread: bool = False
    match_id: int | None = None
    seq: int | None = None


async def add_lines(database: Database, lines: Sequence[NewLine]) -> None:
    """Leaves out those from or to an account that has been deleted meanwhile."""
    named = {each for line in lines for each in (line.sender_id, line.recipient_id) if each}
    deleted = select(users.c.id).where(users.c.id.in_(named), users.c.kind == Kind.DELETED)
    async with database.transaction() as connection:
        # Writing comes first: a deletion then has either ended or waits for this transaction.
        await connection.execute(insert(chat_lines), [line._asdict() for line in lines])
        if gone := list(await connection.scalars(deleted)):
            theirs = _line.sender_id.in_(gone) | _line.recipient_id.in_(gone)
            await connection.execute(delete(chat_lines).where(theirs))
        for line in {_place_of(line): line for line in lines}.values():
            await connection.execute(_trim(_beside(line)))


async def forget_old_lines(database: Database) -> None:
    for channel, span in KEPT_FOR.items():
        old = _line.channel == channel, _line.sent_at < now() - span
        await database.execute(delete(chat_lines).where(*old))


async def conversations_of(database: Database, user_id: int, most: int) -> list[Conversation]:
    """Those with something unread first, and then the latest."""
    other = case((_line.sender_id == user_id, _line.recipient_id), else_=_line.sender_id)
    is_unread = case((_line.unread & (_line.recipient_id == user_id), 1), else_=0)
    sent = (_line.sender_id == user_id) & _line.recipient_id.is_not(None)
    own = (
        select(_line.id, other.label("other_id"), is_unread.label("unread"))
        .where(sent | (_line.recipient_id == user_id))
        .subquery()
    )
    totals = (
        select(
            own.c.other_id, func.max(own.c.id).label("last"), func.sum(own.c.unread).label("new")
        )
        .group_by(own.c.other_id)
        .subquery()
    )
    others = users.alias()
    query = (
        _LINES.add_columns(others.c.name, totals.c.new)
        .join(totals, totals.c.last == _line.id)
        .join(others, others.c.id == totals.c.other_id)
        .order_by(totals.c.new == 0, _line.id.desc())
        .limit(most)
    )
    rows = await database.execute(query)
    return [Conversation(name, int(unread), Line(*line)) for *line, name, unread in rows]


async def conversation(database: Database, user_id: int, other_id: int) -> list[Line]:
    return await _latest(database, _between(user_id, other_id))


async def mark_read(database: Database, user_id: int, other_id: int) -> bool:
    """Whether anything was unread."""
    unread = update(chat_lines).filter_by(recipient_id=user_id, sender_id=other_id, unread=True)
    return (await database.execute(unread.values(unread=False))).rowcount > 0


async def match_chat(
    database: Database, match_id: int, channels: Collection[Channel]
) -> list[Line]:
    return await _latest(database, (_line.match_id == match_id) & _line.channel.in_(channels))


async def last_shouts(database: Database, most: int) -> list[Line]:
    return await _latest(database, _line.channel == Channel.SHOUT, most)


async def said_between(
    database: Database, user_id: int, other_id: int, around: datetime, margin: timedelta
) -> list[Line]:
    """For the staff: what two players wrote to each other, privately or in their matches."""
    theirs = select(seats.c.match_id).filter_by(user_id=user_id, opponent_id=other_id)
    at_table = _line.match_id.in_(theirs) & _line.sender_id.in_([user_id, other_id])
    said = or_(_between(user_id, other_id), at_table)
    return await _latest(database, said & _near(around, margin))


async def said_in_match(
    database: Database, match_id: int, around: datetime, margin: timedelta
) -> list[Line]:
    """For the staff: every channel, so never to be shown to a player of the match."""
    return await _latest(database, (_line.match_id == match_id) & _near(around, margin))


async def shouted_by(
    database: Database, user_id: int, around: datetime, margin: timedelta
) -> list[Line]:
    shouted = (_line.channel == Channel.SHOUT) & (_line.sender_id == user_id)
    return await _latest(database, shouted & _near(around, margin))


async def _latest(
    database: Database, wanted: ColumnElement[bool], most: int = MOST_LINES
) -> list[Line]:
    """Oldest first."""
    rows = await database.execute(_LINES.where(wanted).order_by(_line.id.desc()).limit(most))
    return [Line(*row) for row in reversed(rows.all())]


def _between(user_id: int, other_id: int) -> ColumnElement[bool]:
    return or_(
        (_line.sender_id == user_id) & (_line.recipient_id == other_id),
        (_line.sender_id == other_id) & (_line.recipient_id == user_id),
    )


def _near(moment: datetime, margin: timedelta) -> ColumnElement[bool]:
    return _line.sent_at.between(moment - margin, moment + margin)


def _place_of(line: NewLine) -> tuple[object, ...]:
    return line.channel, line.match_id, line.recipient_id and (line.sender_id, line.recipient_id)


def _beside(line: NewLine) -> ColumnElement[bool]:
    """The lines with which this one shares its limit."""
    if line.recipient_id:
        return _between(line.sender_id, line.recipient_id)
    same_channel = _line.channel == line.channel
    return same_channel & (_line.match_id == line.match_id) if line.match_id else same_channel


def _trim(place: ColumnElement[bool]) -> Delete:
    surplus = select(_line.id).where(place).order_by(_line.id.desc()).offset(MOST_LINES)
    return delete(chat_lines).where(_line.id.in_(surplus))
