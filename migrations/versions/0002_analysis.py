"""Analysis jobs, their reports, and each player's share of them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column(
            "match_id", ID, sa.ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("requested_by", ID, sa.ForeignKey("users.id", ondelete="SET NULL")),
        sa.Column("requested_at", MOMENT, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("lease", sa.Text()),
        sa.Column("free_at", MOMENT, nullable=False),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("report", sa.Text()),
    )
    op.create_index("ix_analyses_state_free_at", "analyses", ["state", "free_at"])
    op.create_index(
        "ix_analyses_requested_by_requested_at", "analyses", ["requested_by", "requested_at"]
    )
    op.create_table(
        "performances",
        sa.Column("user_id", ID, sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
        sa.Column(
            "match_id", ID, sa.ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("loss", sa.Double(), nullable=False),
        sa.Column("decisions", sa.Integer(), nullable=False),
    )
    op.create_index("ix_performances_match_id", "performances", ["match_id"])
