"""The processes of a site that has several."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "cluster",
        sa.Column("secret", sa.LargeBinary, primary_key=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("epoch", sa.BigInteger, nullable=False),
        sa.Column("members", sa.JSON, nullable=False),
        sa.Column("shards", sa.JSON, nullable=False),
    )
