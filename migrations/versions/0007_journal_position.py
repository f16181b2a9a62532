"""The key of the position after each action. The server fills in those that it needs."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("journal", sa.Column("position_key", sa.BigInteger()))
