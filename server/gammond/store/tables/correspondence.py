"""Correspondence matches. Times here are of the server's uptime, so downtime moves no row."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, Table

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, metadata
from gammond.store.tables.matches import matches

# One row for each unfinished match, written together with its journal.
turns = Table(
    "turns",
    metadata,
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("awaited_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("seq", Integer, nullable=False),
    # The end of a holiday moves both of these on.
    Column("since_ms", BigInteger, nullable=False),
    Column("due_ms", BigInteger, nullable=False, index=True),
    Column("glance", JSON, nullable=False),  # so that a list of boards replays no journal
)

# An unfinished match between two of its games, so that loading it replays only its end.
checkpoints = Table(
    "checkpoints",
    metadata,
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("state", JSON, nullable=False),
)

holidays = Table(
    "holidays",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("year", Integer, nullable=False),
    Column("used_ms", BigInteger, nullable=False),  # by the year's holidays that are over
    Column("began_ms", BigInteger),  # null, like the next, unless the player is on holiday
    Column("ends_ms", BigInteger, index=True),
)

# At most one row.
uptime = Table(
    "uptime",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("ms", BigInteger, nullable=False),
)
