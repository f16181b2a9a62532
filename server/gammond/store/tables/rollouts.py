"""Rollouts: each is a job, and its results so far."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata

rollouts = Table(
    "rollouts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("requested_at", Moment, nullable=False),
    Column("xgid", Text, nullable=False),
    Column("plays", JSON, nullable=False),
    Column("truncated", Boolean, nullable=False),
    Column("trials", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("trials_done", Integer, nullable=False),
    Column("tallies", JSON, nullable=False),
    Column("free_at", Moment, nullable=False),  # when a worker may take its next round
    Column("error", Text),
    Index(None, "state", "free_at"),
    Index(None, "user_id", "id"),
    sqlite_autoincrement=True,
)
