"""Display names, and the results that a player has yet to see."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("users", sa.Column("display_name", sa.Text))
    op.create_table(
        "unseen_results",
        sa.Column("user_id", ID, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("match_id", ID, sa.ForeignKey("matches.id"), primary_key=True),
    )
