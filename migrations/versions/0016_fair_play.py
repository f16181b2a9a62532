"""Marked accounts, refunds that can be undone, samples of hard decisions, and first ratings."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("users", sa.Column("marked_at", sa.DateTime(timezone=True)))
    op.create_index("ix_users_marked_at", "users", ["marked_at"])
    op.add_column(
        "users", sa.Column("initial_rating", sa.Double, nullable=False, server_default="1500")
    )
    with op.batch_alter_table("rating_changes") as changes:
        changes.add_column(sa.Column("step", sa.Integer, nullable=False, server_default="0"))
        changes.drop_constraint("uq_rating_changes_match_id_user_id_reason", type_="unique")
        changes.create_unique_constraint(
            "uq_rating_changes_match_id_user_id_reason_step",
            ["match_id", "user_id", "reason", "step"],
        )
    op.create_table(
        "play_samples",
        sa.Column("user_id", ID, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("match_id", ID, sa.ForeignKey("matches.id"), primary_key=True),
        sa.Column("hard", sa.Integer, nullable=False),
        sa.Column("loss", sa.Double, nullable=False),
        sa.Column("squared_loss", sa.Double, nullable=False),
        sa.Column("hard_timed", sa.Integer, nullable=False),
        sa.Column("hard_ms", sa.Integer, nullable=False),
        sa.Column("easy_timed", sa.Integer, nullable=False),
        sa.Column("easy_ms", sa.Integer, nullable=False),
        sa.Column("last_chance", sa.Double),
    )
    op.create_index("ix_play_samples_match_id", "play_samples", ["match_id"])
