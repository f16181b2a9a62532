"""What the staff decide, what players report to them, and the record of it."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata, now

# People are named by id only, so that deleting an account renames it here too.
audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Id, primary_key=True),
    Column("at", Moment, nullable=False, default=now),
    Column("actor_id", Id, ForeignKey(users.c.id), index=True),  # null for the operator
    Column("action", Text, nullable=False),
    Column("subject_id", Id, ForeignKey(users.c.id), index=True),
    Column("detail", Text, nullable=False),
)

bans = Table(
    "bans",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), unique=True),
    Column("network", Text, unique=True),  # a ban has either this or a user
    Column("ends_at", Moment, nullable=False),
    Column("reason", Text, nullable=False),
)

reports = Table(
    "reports",
    metadata,
    Column("id", Id, primary_key=True),
    Column("at", Moment, nullable=False, default=now),
    Column("reporter_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("subject_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("text", Text, nullable=False),
    Column("resolved", Boolean, nullable=False, default=False),
    Index(None, "resolved", "id"),
)

staff_notes = Table(
    "staff_notes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("at", Moment, nullable=False, default=now),
    Column("author_id", Id, ForeignKey(users.c.id)),  # null for the operator
    Column("subject_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("text", Text, nullable=False),
)

invitation_codes = Table(
    "invitation_codes",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("uses_left", Integer, nullable=False),
    Column("expires_at", Moment, nullable=False),
)

# What staff set while the server runs, such as the message of the day.
house_rules = Table(
    "house_rules",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# How `gammond user` reaches the process that owns the database. A row lives for a moment only.
errands = Table(
    "errands",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", Moment, nullable=False, default=now),
    Column("name", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("answer", Text),
)
