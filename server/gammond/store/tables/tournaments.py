"""Tournaments. Whatever follows from the entries and the pairings, such as a bye, is not stored."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata
from gammond.store.tables.matches import matches

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Id, primary_key=True),
    Column("plan", JSON, nullable=False),
    Column("director_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("key", Text),
    Column("seed", LargeBinary, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("starts_at", Moment),
    Column("created_at", Moment, nullable=False),
    Column("started_at", Moment),
    Column("ended_at", Moment),
    Column("version", Integer, nullable=False),
    Index(None, "status", "id"),
)

entries = Table(
    "tournament_entries",
    metadata,
    Column("tournament_id", Id, ForeignKey(tournaments.c.id), primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True, index=True),
    Column("number", Integer, nullable=False),
    Column("rating", Double, nullable=False),
    Column("nonce", Text, nullable=False),
    Column("seed", Integer),
    Column("late", Boolean, nullable=False),
    Column("withdrawn", Boolean, nullable=False),
    Column("place", Integer),  # kept, so that a change to the tie-breaks cannot rewrite history
    Column("is_champion", Boolean, nullable=False),
)

pairings = Table(
    "tournament_pairings",
    metadata,
    Column("tournament_id", Id, ForeignKey(tournaments.c.id), primary_key=True),
    Column("slot", Text, primary_key=True),
    Column("player0_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("player1_id", Id, ForeignKey(users.c.id)),  # null for a bye in a Swiss
    Column("decision", Text),
    Column("winner_id", Id, ForeignKey(users.c.id)),
    Column("match_id", Id, ForeignKey(matches.c.id), unique=True),
    Column("deadline", Moment, index=True),
    Column("came0", Boolean, nullable=False),
    Column("came1", Boolean, nullable=False),
)

log = Table(
    "tournament_log",
    metadata,
    Column("id", Id, primary_key=True),
    Column("tournament_id", Id, ForeignKey(tournaments.c.id), nullable=False, index=True),
    Column("at", Moment, nullable=False),
    Column("act", Text, nullable=False),
    Column("actor_id", Id, ForeignKey(users.c.id)),
    Column("subject_id", Id, ForeignKey(users.c.id)),
    Column("slot", Text),
    Column("seconds", Integer),
    Column("reason", Text, nullable=False),
)

chat = Table(
    "tournament_chat",
    metadata,
    Column("id", Id, primary_key=True),
    Column("tournament_id", Id, ForeignKey(tournaments.c.id), nullable=False),
    Column("at", Moment, nullable=False),
    Column("user_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Index(None, "tournament_id", "id"),
)
