"""Matches: the journal that defines each, and the summaries that make them quick to find."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from gammond.rules.rating import LIVE_POOL
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, metadata

matches = Table(
    "matches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("format_version", SmallInteger, nullable=False),
    Column("terms", JSON, nullable=False),
    Column("first_o", SmallInteger, nullable=False),  # the seat that plays O in game 1
    Column("player0_id", Id, ForeignKey(users.c.id)),
    Column("player1_id", Id, ForeignKey(users.c.id)),
    Column("status", Text, nullable=False),
    Column("score0", Integer, nullable=False, default=0),
    Column("score1", Integer, nullable=False, default=0),
    Column("winner", SmallInteger),
    Column("ending", Text),
    Column("blamed", SmallInteger),
    Column("saved_why", Text),
    Column("started_at", Moment, nullable=False),
    Column("changed_at", Moment, nullable=False),  # when the status, score or blame last changed
    Column("absent_since", Moment),  # from when the days of a saved match are counted
    Column("correspondence", Boolean, nullable=False, server_default=false()),  # as in the terms
    Column("tournament_id", Id, index=True),
    Index(None, "status", "changed_at"),
    Index(None, "correspondence", "status", "id"),
    sqlite_autoincrement=True,  # or a deleted import's link would lead to the next match
)

# An imported match names no account: its players are only text.
imports = Table(
    "imports",
    metadata,
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("owner_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("shared", Boolean, nullable=False, default=False),
    Column("players", JSON, nullable=False),
    Column("tags", JSON, nullable=False),
    UniqueConstraint("owner_id", "fingerprint"),
    Index(None, "owner_id", "match_id"),
)

# One row for each player of a match, so that any page of a history is one index scan.
seats = Table(
    "seats",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("opponent_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("result", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Index(None, "user_id", "result", "match_id"),
    Index(None, "user_id", "opponent_id", "match_id"),
    Index(None, "user_id", "started_at"),
)

# Matches that ended while the player was not at the table, until they dismiss the news.
unseen_results = Table(
    "unseen_results",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
)

journal = Table(
    "journal",
    metadata,
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("seat", SmallInteger),
    Column("detail", Text, nullable=False),
    Column("automatic", Text),
    Column("at_ms", BigInteger, nullable=False),
    Column("charged_ms", BigInteger, nullable=False),
    # See store/live_positions.py. It has no index, which every turn would pay for.
    Column("position_key", BigInteger),
)

# Results are kept beside the journal so that a fix to the rules cannot rewrite history.
games = Table(
    "games",
    metadata,
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("seed", LargeBinary),  # secret while `ending` is null
    Column("winner", SmallInteger),
    Column("points", Integer),
    Column("level", SmallInteger),
    Column("ending", Text),
)

VOIDED_RESULT = "voided"
"""The reason of the rating changes that cancel those of a match's result."""
REFUNDED, REINSTATED = "refunded", "reinstated"
"""Those of marking its winner, and of lifting the mark. They may alternate any number of times."""

rating_changes = Table(
    "rating_changes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("match_id", Id, ForeignKey(matches.c.id), nullable=False),
    Column("reason", Text, nullable=False),
    Column("rating_before", Double, nullable=False),
    Column("rating_after", Double, nullable=False),
    Column("experience_before", Integer, nullable=False),
    Column("experience_after", Integer, nullable=False),
    Column("at", Moment, nullable=False),
    Column("pool", Text, nullable=False, server_default=LIVE_POOL),
    Column("step", Integer, nullable=False, server_default="0"),  # tells repeated refunds apart
    UniqueConstraint("match_id", "user_id", "reason", "step"),
    Index(None, "user_id", "id"),
)

# Every pool but the live one, whose ratings are in `users`. A row comes with the first result.
ratings = Table(
    "ratings",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("pool", Text, primary_key=True),
    Column("rating", Double, nullable=False),
    Column("experience", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
    Index(None, "pool", "rating", "user_id"),
)

ownership = Table(
    "ownership",
    metadata,
    Column("epoch", Id, primary_key=True, autoincrement=False),
    Column("owner", Text, nullable=False),
)
