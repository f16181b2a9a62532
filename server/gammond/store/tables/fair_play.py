"""Evidence about fair play."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, Table

from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, metadata
from gammond.store.tables.matches import matches

# A `Sample` for each player of an analysed rated match, so that the evidence reads no report.
play_samples = Table(
    "play_samples",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("match_id", Id, ForeignKey(matches.c.id), primary_key=True),
    Column("hard", Integer, nullable=False),
    Column("loss", Double, nullable=False),
    Column("squared_loss", Double, nullable=False),
    Column("hard_timed", Integer, nullable=False),
    Column("hard_ms", Integer, nullable=False),
    Column("easy_timed", Integer, nullable=False),
    Column("easy_ms", Integer, nullable=False),
    Column("last_chance", Double),
    Index(None, "match_id"),
)
