"""Analysis: one row a match, first as a job and then as its result."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, Table, Text

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata
from gammond.store.tables.matches import matches

analyses = Table(
    "analyses",
    metadata,
    Column("match_id", Id, ForeignKey(matches.c.id, ondelete="CASCADE"), primary_key=True),
    Column("requested_by", Id, ForeignKey(users.c.id, ondelete="SET NULL")),
    Column("requested_at", Moment, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("lease", Text),  # a token that only the worker on the job knows
    Column("free_at", Moment, nullable=False),  # when a worker may take the job, or take it over
    Column("progress", Double, nullable=False),
    Column("error", Text),
    Column("report", Text),  # see engine/archive.py
    Column("collected_at", Moment),  # when the report was turned into cards and tallies
    Index(None, "state", "free_at"),
    Index(None, "collected_at", "state"),
    Index(None, "requested_by", "requested_at"),
)

# Each account's share of an analysed match, so that a career PR reads no report.
performances = Table(
    "performances",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id, ondelete="CASCADE"), primary_key=True),
    Column("match_id", Id, ForeignKey(matches.c.id, ondelete="CASCADE"), primary_key=True),
    Column("loss", Double, nullable=False),
    Column("decisions", Integer, nullable=False),
    Index(None, "match_id"),
)
