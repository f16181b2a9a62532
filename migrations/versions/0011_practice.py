"""Practice cards, error counts, a player's names in imports, and the daily problem."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def _user(**options: Any) -> sa.Column[int]:
    return sa.Column("user_id", ID, sa.ForeignKey("users.id"), nullable=False, **options)


def _match(ondelete: str, **options: Any) -> sa.Column[int]:
    return sa.Column("match_id", ID, sa.ForeignKey("matches.id", ondelete=ondelete), **options)


def upgrade() -> None:
    op.add_column("analyses", sa.Column("collected_at", MOMENT))
    op.create_index("ix_analyses_collected_at_state", "analyses", ["collected_at", "state"])
    op.create_table(
        "cards",
        sa.Column("id", ID, primary_key=True),
        _user(),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("xgid", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("plan", sa.Text()),
        _match("CASCADE"),
        sa.Column("cost", sa.Double()),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text()),
        sa.Column("due", MOMENT),
        sa.Column("answers", sa.Integer(), nullable=False),
        sa.Column("memory", sa.JSON()),
        sa.UniqueConstraint("user_id", "source", "xgid"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_cards_user_id_due", "cards", ["user_id", "due"])
    op.create_index("ix_cards_match_id", "cards", ["match_id"])
    op.create_table(
        "tallies",
        _user(primary_key=True),
        _match("CASCADE", primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("plan", sa.Text(), primary_key=True),
        sa.Column("month", sa.Text(), nullable=False),
        sa.Column("imported", sa.Boolean(), nullable=False),
        sa.Column("decisions", sa.Integer(), nullable=False),
        sa.Column("errors", sa.Integer(), nullable=False),
        sa.Column("loss", sa.Double(), nullable=False),
    )
    op.create_index("ix_tallies_match_id", "tallies", ["match_id"])
    op.create_table(
        "own_names", _user(primary_key=True), sa.Column("name", sa.Text(), primary_key=True)
    )
    op.create_table(
        "daily_problems",
        sa.Column("day", sa.Text(), primary_key=True),
        sa.Column("xgid", sa.Text(), nullable=False),
        _match("SET NULL"),
        sa.Column("solution", sa.Text(), nullable=False),
    )
    op.create_table(
        "daily_answers",
        sa.Column("day", sa.Text(), sa.ForeignKey("daily_problems.day"), primary_key=True),
        _user(primary_key=True),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("loss", sa.Double(), nullable=False),
    )
    op.create_index("ix_daily_answers_user_id", "daily_answers", ["user_id"])
