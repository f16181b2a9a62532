"""Invitations to correspondence matches, open offers and challenge links."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "invitations",
        sa.Column("id", _ID, primary_key=True, autoincrement=False),
        sa.Column("inviter_id", _ID, sa.ForeignKey("users.id"), nullable=False, index=True),
        sa.Column("invitee_id", _ID, sa.ForeignKey("users.id"), nullable=False, index=True),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False, index=True),
    )
    op.create_table(
        "offers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", _ID, sa.ForeignKey("users.id"), nullable=False, index=True),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("min_rating", sa.Double),
        sa.Column("max_rating", sa.Double),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("people_only", sa.Boolean, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
