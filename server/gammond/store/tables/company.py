"""Whom players follow or ignore, and what they have said."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, Text

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata, now
from gammond.store.tables.matches import matches

relations = Table(
    "relations",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("other_id", Id, ForeignKey(users.c.id), primary_key=True, index=True),
    Column("kind", Text, nullable=False),
    Column("since", Moment, nullable=False, default=now),
)

# A line has a recipient (private), a match (at a table) or neither (a shout).
chat_lines = Table(
    "chat_lines",
    metadata,
    Column("id", Id, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("sender_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("recipient_id", Id, ForeignKey(users.c.id)),
    Column("match_id", Id, ForeignKey(matches.c.id)),
    Column("seq", Integer),  # of the match's last action before the line
    Column("text", Text, nullable=False),
    Column("sent_at", Moment, nullable=False),
    Column("unread", Boolean, nullable=False),
    Index(None, "sender_id", "recipient_id", "id"),
    Index(None, "recipient_id", "sender_id"),
    Index(None, "match_id", "id"),
    Index(None, "channel", "sent_at"),
)
