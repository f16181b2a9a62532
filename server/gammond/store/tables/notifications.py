"""Where players can be reached while away, and what they have yet to be told."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata, now
from gammond.store.tables.matches import matches

# A confirmed mail address, or one browser's push subscription.
channels = Table(
    "notification_channels",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("medium", Text, nullable=False),
    Column("address", Text, nullable=False, index=True),
    Column("secrets", JSON, nullable=False),  # a push's keys, or the unsubscribe link's token
    Column("unsubscribed", Boolean, nullable=False, default=False),
    Column("resets_password", Boolean, nullable=False, default=False),
    Column("created_at", Moment, nullable=False, default=now),
    Column("quiet_until", Moment),  # while the player is on, or after a failure
    Column("failures", Integer, nullable=False, default=0),  # in a row
    sqlite_autoincrement=True,  # an unsubscribe link names the id
)

# A row for each channel, so that one that fails is tried again without the others.
notifications = Table(
    "notifications",
    metadata,
    Column("id", Id, primary_key=True),
    Column("channel_id", Id, ForeignKey(channels.c.id, ondelete="CASCADE"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("other_id", Id, ForeignKey(users.c.id)),
    Column("match_id", Id, ForeignKey(matches.c.id, ondelete="CASCADE"), index=True),
    Column("tournament_id", Id),
    Column("tournament_name", Text),
    Column("due_at", Moment, nullable=False, index=True),
    Index(None, "channel_id"),
    sqlite_autoincrement=True,  # or the sender could strike off a newer row than it sent
)

switched_off = Table(
    "notifications_off",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("kind", Text, primary_key=True),
)

# Mails that confirm an address or reset a password. A used row stays, to count against the limits.
mailed_codes = Table(
    "mailed_codes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), index=True),  # null once the account is deleted
    Column("purpose", Text, nullable=False),
    Column("address", Text),  # null once the code is used or withdrawn
    Column("code_hash", LargeBinary, index=True),  # the code is made as it is sent
    Column("mailbox_hash", LargeBinary, nullable=False, index=True),
    Column("asked_at", Moment, nullable=False),
    Column("send_at", Moment, index=True),  # null once sent
    sqlite_autoincrement=True,  # or the sender could mark a newer row than it sent
)

# Invitations to join, for people who have no account yet. A row goes once its mail is sent.
invitation_mails = Table(
    "invitation_mails",
    metadata,
    Column("id", Id, primary_key=True),
    Column("address", Text, nullable=False),
    Column("code_hash", LargeBinary),  # of the latest try; the code is made as it is sent
    Column("asked_at", Moment, nullable=False),
    Column("send_at", Moment, nullable=False),
    Column("expires_at", Moment, nullable=False),
    sqlite_autoincrement=True,  # or the sender could strike off a newer row than it sent
)

server_keys = Table(
    "server_keys",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
