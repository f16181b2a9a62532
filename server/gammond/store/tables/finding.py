"""Invitations and offers that outlast their sender's connection."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Table, Text

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata

invitations = Table(
    "invitations",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("inviter_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("invitee_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("terms", JSON, nullable=False),
    Column("expires_at", Moment, nullable=False, index=True),
)

offers = Table(
    "offers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("terms", JSON, nullable=False),
    Column("min_rating", Double),
    Column("max_rating", Double),
    Column("private", Boolean, nullable=False),
    Column("people_only", Boolean, nullable=False),
    Column("expires_at", Moment, nullable=False),
)
