"""Add notifications, the channels that they go by, mailed codes and the server's keys."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)
INDEXED = {
    "notification_channels": ("user_id", "address"),
    "notifications": ("channel_id", "match_id", "due_at"),
    "mailed_codes": ("user_id", "code_hash", "mailbox_hash", "send_at"),
}


def upgrade() -> None:
    op.create_table(
        "notification_channels",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("medium", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("secrets", sa.JSON(), nullable=False),
        sa.Column("unsubscribed", sa.Boolean(), nullable=False),
        sa.Column("resets_password", sa.Boolean(), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("quiet_until", MOMENT),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_notification_channels_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_notification_channels"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "notifications",
        sa.Column("id", ID, nullable=False),
        sa.Column("channel_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("other_id", ID),
        sa.Column("match_id", ID),
        sa.Column("tournament_id", ID),
        sa.Column("tournament_name", sa.Text()),
        sa.Column("due_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"],
            ["notification_channels.id"],
            name="fk_notifications_channel_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["other_id"], ["users.id"], name="fk_notifications_other_id"),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name="fk_notifications_match_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_notifications"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "notifications_off",
        sa.Column("user_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_notifications_off_user_id"),
        sa.PrimaryKeyConstraint("user_id", "kind", name="pk_notifications_off"),
    )
    op.create_table(
        "mailed_codes",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("address", sa.Text()),
        sa.Column("code_hash", sa.LargeBinary()),
        sa.Column("mailbox_hash", sa.LargeBinary(), nullable=False),
        sa.Column("asked_at", MOMENT, nullable=False),
        sa.Column("send_at", MOMENT),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_mailed_codes_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_mailed_codes"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "server_keys",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_server_keys"),
    )
    for table, columns in INDEXED.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
