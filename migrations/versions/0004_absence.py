"""The date from which a saved match's days are counted, which a call to resume does not move."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("matches", sa.Column("absent_since", sa.DateTime(timezone=True)))
    op.execute("UPDATE matches SET absent_since = changed_at WHERE status = 'saved'")
