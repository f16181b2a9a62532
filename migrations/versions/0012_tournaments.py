"""Add tournaments, with their entries, pairings, log and chat."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("matches", sa.Column("tournament_id", ID))
    op.create_index("ix_matches_tournament_id", "matches", ["tournament_id"])
    op.create_table(
        "tournaments",
        sa.Column("id", ID, nullable=False),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.Column("director_id", ID, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("seed", sa.LargeBinary(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("starts_at", MOMENT, nullable=True),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("started_at", MOMENT, nullable=True),
        sa.Column("ended_at", MOMENT, nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["director_id"], ["users.id"], name="fk_tournaments_director_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tournaments"),
    )
    op.create_index("ix_tournaments_director_id", "tournaments", ["director_id"])
    op.create_index("ix_tournaments_status_id", "tournaments", ["status", "id"])
    op.create_table(
        "tournament_entries",
        sa.Column("tournament_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=True),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=True),
        sa.Column("is_champion", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name="fk_tournament_entries_tournament_id"
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_tournament_entries_user_id"),
        sa.PrimaryKeyConstraint("tournament_id", "user_id", name="pk_tournament_entries"),
    )
    op.create_index("ix_tournament_entries_user_id", "tournament_entries", ["user_id"])
    op.create_table(
        "tournament_pairings",
        sa.Column("tournament_id", ID, nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("player0_id", ID, nullable=False),
        sa.Column("player1_id", ID, nullable=True),
        sa.Column("decision", sa.Text(), nullable=True),
        sa.Column("winner_id", ID, nullable=True),
        sa.Column("match_id", ID, nullable=True),
        sa.Column("deadline", MOMENT, nullable=True),
        sa.Column("came0", sa.Boolean(), nullable=False),
        sa.Column("came1", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name="fk_tournament_pairings_match_id"
        ),
        sa.ForeignKeyConstraint(
            ["player0_id"], ["users.id"], name="fk_tournament_pairings_player0_id"
        ),
        sa.ForeignKeyConstraint(
            ["player1_id"], ["users.id"], name="fk_tournament_pairings_player1_id"
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name="fk_tournament_pairings_tournament_id"
        ),
        sa.ForeignKeyConstraint(
            ["winner_id"], ["users.id"], name="fk_tournament_pairings_winner_id"
        ),
        sa.PrimaryKeyConstraint("tournament_id", "slot", name="pk_tournament_pairings"),
        sa.UniqueConstraint("match_id", name="uq_tournament_pairings_match_id"),
    )
    op.create_index("ix_tournament_pairings_deadline", "tournament_pairings", ["deadline"])
    op.create_table(
        "tournament_log",
        sa.Column("id", ID, nullable=False),
        sa.Column("tournament_id", ID, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("act", sa.Text(), nullable=False),
        sa.Column("actor_id", ID, nullable=True),
        sa.Column("subject_id", ID, nullable=True),
        sa.Column("slot", sa.Text(), nullable=True),
        sa.Column("seconds", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["actor_id"], ["users.id"], name="fk_tournament_log_actor_id"),
        sa.ForeignKeyConstraint(["subject_id"], ["users.id"], name="fk_tournament_log_subject_id"),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name="fk_tournament_log_tournament_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_tournament_log"),
    )
    op.create_index("ix_tournament_log_tournament_id", "tournament_log", ["tournament_id"])
    op.create_table(
        "tournament_chat",
        sa.Column("id", ID, nullable=False),
        sa.Column("tournament_id", ID, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name="fk_tournament_chat_tournament_id"
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_tournament_chat_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tournament_chat"),
    )
    op.create_index(
        "ix_tournament_chat_tournament_id_id", "tournament_chat", ["tournament_id", "id"]
    )
    op.create_index("ix_tournament_chat_user_id", "tournament_chat", ["user_id"])
