"""Add whom players follow or ignore, and the lines of chat that are kept."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "relations",
        sa.Column("user_id", ID, nullable=False),
        sa.Column("other_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("since", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_relations_user_id"),
        sa.ForeignKeyConstraint(["other_id"], ["users.id"], name="fk_relations_other_id"),
        sa.PrimaryKeyConstraint("user_id", "other_id", name="pk_relations"),
    )
    op.create_index("ix_relations_other_id", "relations", ["other_id"])
    op.create_table(
        "chat_lines",
        sa.Column("id", ID, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("sender_id", ID, nullable=False),
        sa.Column("recipient_id", ID),
        sa.Column("match_id", ID),
        sa.Column("seq", sa.Integer()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("sent_at", MOMENT, nullable=False),
        sa.Column("unread", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["sender_id"], ["users.id"], name="fk_chat_lines_sender_id"),
        sa.ForeignKeyConstraint(["recipient_id"], ["users.id"], name="fk_chat_lines_recipient_id"),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_chat_lines_match_id"),
        sa.PrimaryKeyConstraint("id", name="pk_chat_lines"),
    )
    for columns in (
        ["sender_id", "recipient_id", "id"],
        ["recipient_id", "sender_id"],
        ["match_id", "id"],
        ["channel", "sent_at"],
    ):
        op.create_index(f"ix_chat_lines_{'_'.join(columns)}", "chat_lines", columns)
    # A message that waits is the unread start of a conversation.
    op.execute(
        "INSERT INTO chat_lines (channel, sender_id, recipient_id, text, sent_at, unread) "
        "SELECT 'tell', sender_id, recipient_id, text, sent_at, TRUE FROM messages ORDER BY id"
    )
