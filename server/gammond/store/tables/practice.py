"""Practice: each player's cards and error counts, and the problem of each day."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata
from gammond.store.tables.matches import matches

cards = Table(
    "cards",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("source", Text, nullable=False),
    Column("xgid", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("plan", Text),
    Column("match_id", Id, ForeignKey(matches.c.id, ondelete="CASCADE")),
    Column("cost", Double),  # what the error lost in its match
    Column("note", Text, nullable=False),
    Column("solution", Text),  # a `Decision` as JSON; null until the engine has been asked
    Column("due", Moment),  # null for a saved position in which there is nothing to decide
    Column("answers", Integer, nullable=False),
    Column("memory", JSON(none_as_null=True)),  # the scheduler's state
    UniqueConstraint("user_id", "source", "xgid"),
    Index(None, "user_id", "due"),
    Index(None, "match_id"),
    sqlite_autoincrement=True,  # or a late answer to a deleted card would go to the next one
)

# A player's decisions of one sort in one analysed match, so that insights read no report.
tallies = Table(
    "tallies",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("match_id", Id, ForeignKey(matches.c.id, ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("plan", Text, primary_key=True),
    Column("month", Text, nullable=False),
    Column("imported", Boolean, nullable=False),
    Column("decisions", Integer, nullable=False),
    Column("errors", Integer, nullable=False),
    Column("loss", Double, nullable=False),
    Index(None, "match_id"),
)

# What a player is called in the files that they import.
own_names = Table(
    "own_names",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("name", Text, primary_key=True),
)

daily_problems = Table(
    "daily_problems",
    metadata,
    Column("day", Text, primary_key=True),
    Column("xgid", Text, nullable=False),
    Column("match_id", Id, ForeignKey(matches.c.id, ondelete="SET NULL")),
    Column("solution", Text, nullable=False),
)

daily_answers = Table(
    "daily_answers",
    metadata,
    Column("day", Text, ForeignKey(daily_problems.c.day), primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("answer", Text, nullable=False),
    Column("loss", Double, nullable=False),
    Index(None, "user_id"),
)
