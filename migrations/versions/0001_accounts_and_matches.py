"""Accounts, matches and their journals."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "ownership",
        sa.Column("epoch", ID, autoincrement=False, nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("epoch", name="pk_ownership"),
    )
    op.create_table(
        "users",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("is_bot", sa.Boolean(), nullable=False),
        sa.Column("password_hash", sa.Text()),
        sa.Column("recovery_hash", sa.LargeBinary()),
        sa.Column("email", sa.Text()),
        sa.Column("preferences", sa.JSON(), nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("experience", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.Column("abandoned", sa.Integer(), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("last_login_at", MOMENT),
        sa.Column("last_logout_at", MOMENT),
        sa.Column("last_address", sa.Text()),
        sa.Column("muted_until", MOMENT),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
        sa.UniqueConstraint("name_key", name="uq_users_name_key"),
    )
    op.create_index("ix_users_last_login_at", "users", ["last_login_at"])
    op.create_index("ix_users_rating_id", "users", ["rating", "id"])
    op.create_table(
        "matches",
        sa.Column("id", ID, nullable=False),
        sa.Column("format_version", sa.SmallInteger(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("first_o", sa.SmallInteger(), nullable=False),
        sa.Column("player0_id", ID),
        sa.Column("player1_id", ID),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("score0", sa.Integer(), nullable=False),
        sa.Column("score1", sa.Integer(), nullable=False),
        sa.Column("winner", sa.SmallInteger()),
        sa.Column("ending", sa.Text()),
        sa.Column("blamed", sa.SmallInteger()),
        sa.Column("saved_why", sa.Text()),
        sa.Column("started_at", MOMENT, nullable=False),
        sa.Column("changed_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["player0_id"], ["users.id"], name="fk_matches_player0_id"),
        sa.ForeignKeyConstraint(["player1_id"], ["users.id"], name="fk_matches_player1_id"),
        sa.PrimaryKeyConstraint("id", name="pk_matches"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_matches_status_changed_at", "matches", ["status", "changed_at"])
    op.create_table(
        "messages",
        sa.Column("id", ID, nullable=False),
        sa.Column("recipient_id", ID, nullable=False),
        sa.Column("sender_id", ID, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("sent_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["recipient_id"], ["users.id"], name="fk_messages_recipient_id"),
        sa.ForeignKeyConstraint(["sender_id"], ["users.id"], name="fk_messages_sender_id"),
        sa.PrimaryKeyConstraint("id", name="pk_messages"),
    )
    op.create_index("ix_messages_recipient_id", "messages", ["recipient_id"])
    op.create_table(
        "tokens",
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("expires_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_tokens_user_id"),
        sa.PrimaryKeyConstraint("hash", name="pk_tokens"),
    )
    op.create_index("ix_tokens_expires_at", "tokens", ["expires_at"])
    op.create_index("ix_tokens_user_id", "tokens", ["user_id"])
    op.create_table(
        "games",
        sa.Column("match_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("seed", sa.LargeBinary()),
        sa.Column("winner", sa.SmallInteger()),
        sa.Column("points", sa.Integer()),
        sa.Column("level", sa.SmallInteger()),
        sa.Column("ending", sa.Text()),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_games_match_id"),
        sa.PrimaryKeyConstraint("match_id", "number", name="pk_games"),
    )
    op.create_table(
        "imports",
        sa.Column("match_id", ID, nullable=False),
        sa.Column("owner_id", ID, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("players", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_imports_match_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_imports_owner_id"),
        sa.PrimaryKeyConstraint("match_id", name="pk_imports"),
        sa.UniqueConstraint("owner_id", "fingerprint", name="uq_imports_owner_id_fingerprint"),
    )
    op.create_index("ix_imports_owner_id_match_id", "imports", ["owner_id", "match_id"])
    op.create_table(
        "journal",
        sa.Column("match_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("seat", sa.SmallInteger()),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("automatic", sa.Text()),
        sa.Column("at_ms", sa.BigInteger(), nullable=False),
        sa.Column("charged_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_journal_match_id"),
        sa.PrimaryKeyConstraint("match_id", "number", name="pk_journal"),
    )
    op.create_table(
        "rating_changes",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("match_id", ID, nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("rating_before", sa.Double(), nullable=False),
        sa.Column("rating_after", sa.Double(), nullable=False),
        sa.Column("experience_before", sa.Integer(), nullable=False),
        sa.Column("experience_after", sa.Integer(), nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_rating_changes_match_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_rating_changes_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_rating_changes"),
        sa.UniqueConstraint(
            "match_id", "user_id", "reason", name="uq_rating_changes_match_id_user_id_reason"
        ),
    )
    op.create_index("ix_rating_changes_user_id_id", "rating_changes", ["user_id", "id"])
    op.create_table(
        "seats",
        sa.Column("user_id", ID, nullable=False),
        sa.Column("match_id", ID, nullable=False),
        sa.Column("opponent_id", ID, nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("started_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_seats_match_id"),
        sa.ForeignKeyConstraint(["opponent_id"], ["users.id"], name="fk_seats_opponent_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_seats_user_id"),
        sa.PrimaryKeyConstraint("user_id", "match_id", name="pk_seats"),
    )
    op.create_index(
        "ix_seats_user_id_opponent_id_match_id", "seats", ["user_id", "opponent_id", "match_id"]
    )
    op.create_index("ix_seats_user_id_result_match_id", "seats", ["user_id", "result", "match_id"])
    op.create_index("ix_seats_user_id_started_at", "seats", ["user_id", "started_at"])
