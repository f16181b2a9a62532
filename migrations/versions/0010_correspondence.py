"""Add correspondence matches' turns, holidays, the server's uptime, and rating pools."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "matches",
        sa.Column("correspondence", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_index(
        "ix_matches_correspondence_status_id", "matches", ["correspondence", "status", "id"]
    )
    op.add_column(
        "rating_changes", sa.Column("pool", sa.Text(), nullable=False, server_default="live")
    )
    op.create_table(
        "ratings",
        sa.Column("user_id", ID, nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("experience", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_ratings_user_id"),
        sa.PrimaryKeyConstraint("user_id", "pool", name="pk_ratings"),
    )
    op.create_index("ix_ratings_pool_rating_user_id", "ratings", ["pool", "rating", "user_id"])
    op.create_table(
        "turns",
        sa.Column("match_id", ID, nullable=False),
        sa.Column("awaited_id", ID, nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("since_ms", sa.BigInteger(), nullable=False),
        sa.Column("due_ms", sa.BigInteger(), nullable=False),
        sa.Column("glance", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_turns_match_id"),
        sa.ForeignKeyConstraint(["awaited_id"], ["users.id"], name="fk_turns_awaited_id"),
        sa.PrimaryKeyConstraint("match_id", name="pk_turns"),
    )
    op.create_index("ix_turns_awaited_id", "turns", ["awaited_id"])
    op.create_index("ix_turns_due_ms", "turns", ["due_ms"])
    op.create_table(
        "holidays",
        sa.Column("user_id", ID, nullable=False),
        sa.Column("year", sa.Integer(), nullable=False),
        sa.Column("used_ms", sa.BigInteger(), nullable=False),
        sa.Column("began_ms", sa.BigInteger()),
        sa.Column("ends_ms", sa.BigInteger()),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_holidays_user_id"),
        sa.PrimaryKeyConstraint("user_id", name="pk_holidays"),
    )
    op.create_index("ix_holidays_ends_ms", "holidays", ["ends_ms"])
    op.create_table(
        "uptime",
        sa.Column("id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_uptime"),
    )
