"""Users and what belongs to them."""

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
    Table,
    Text,
    false,
)

from gammond.rules.rating import INITIAL_RATING
from gammond.store.tables.base import Id, Moment, metadata, now

users = Table(
    "users",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("role", Text, nullable=False, default="player"),
    Column("is_bot", Boolean, nullable=False, default=False),
    Column("password_hash", Text),
    Column("recovery_hash", LargeBinary),
    Column("email", Text),
    Column("preferences", JSON, nullable=False, default=dict),
    Column("rating", Double, nullable=False, default=INITIAL_RATING),
    Column("experience", Integer, nullable=False, default=0),
    # Running counts, so that a profile never reads a whole history.
    Column("wins", Integer, nullable=False, default=0),
    Column("losses", Integer, nullable=False, default=0),
    Column("abandoned", Integer, nullable=False, default=0),
    Column("created_at", Moment, nullable=False, default=now),
    Column("last_login_at", Moment),
    Column("last_logout_at", Moment),
    Column("last_address", Text),
    Column("muted_until", Moment),
    Column("display_name", Text),
    Column("second_factor", Boolean, nullable=False, server_default=false()),
    Column("marked_at", Moment, index=True),
    Column("initial_rating", Double, nullable=False, server_default=f"{INITIAL_RATING:.0f}"),
    Index(None, "rating", "id"),
    Index(None, "last_login_at"),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("user_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("expires_at", Moment, nullable=False, index=True),
)

second_factors = Table(
    "second_factors",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("secret", Text, nullable=False),
    Column("last_step", BigInteger, nullable=False, default=0),  # so that no code works twice
    Column("fibs_hash", LargeBinary),
)

backup_codes = Table(
    "backup_codes",
    metadata,
    Column("user_id", Id, ForeignKey(users.c.id), primary_key=True),
    Column("hash", LargeBinary, primary_key=True),
)

messages = Table(
    "messages",
    metadata,
    Column("id", Id, primary_key=True),
    Column("recipient_id", Id, ForeignKey(users.c.id), nullable=False, index=True),
    Column("sender_id", Id, ForeignKey(users.c.id), nullable=False),
    Column("text", Text, nullable=False),
    Column("sent_at", Moment, nullable=False, default=now),
)
