"""What tournaments hold about one person. Entries and results stay: they are the others' too."""

from typing import Any

from sqlalchemy import Select, delete, select, update

from gammond.store.database import Transaction
from gammond.store.tables.tournaments import chat, entries, log, tournaments


def tournament_lists(user_id: int) -> dict[str, Select[*tuple[Any, ...]]]:
    return {
        "tournaments_directed": select(*tournaments.c["id", "plan", "status", "created_at"])
        .where(tournaments.c.director_id == user_id)
        .order_by(tournaments.c.id),
        "tournament_entries": select(*(c for c in entries.c if c.name != "user_id"))
        .where(entries.c.user_id == user_id)
        .order_by(entries.c.tournament_id),
        "tournament_log": select(*log.c["tournament_id", "at", "act", "slot", "reason"])
        .where((log.c.actor_id == user_id) | (log.c.subject_id == user_id))
        .order_by(log.c.id),
        "tournament_chat": select(*chat.c["tournament_id", "at", "text"])
        .where(chat.c.user_id == user_id)
        .order_by(chat.c.id),
    }


async def erase_from_tournaments(transaction: Transaction, user_id: int) -> None:
    logged = (log.c.actor_id == user_id) | (log.c.subject_id == user_id)
    # A new version, so that no page goes on showing the old name.
    named = (
        (tournaments.c.director_id == user_id)
        | tournaments.c.id.in_(select(entries.c.tournament_id).where(entries.c.user_id == user_id))
        | tournaments.c.id.in_(select(log.c.tournament_id).where(logged))
    )
    await transaction.execute(
        update(tournaments).where(named).values(version=tournaments.c.version + 1)
    )
    await transaction.execute(update(log).where(logged).values(reason=""))
    await transaction.execute(delete(chat).where(chat.c.user_id == user_id))
