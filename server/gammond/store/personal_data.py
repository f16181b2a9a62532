"""All that is stored about one person: reading it out, and erasing it."""

from typing import Any

from sqlalchemy import Select, delete, select, update

from gammond.model.accounts import Kind, Role
from gammond.store.audit import ABOUT_REPORTS
from gammond.store.database import Database, Transaction
from gammond.store.mailed_codes import disown_codes
from gammond.store.second_factors import remove_factor
from gammond.store.tables.accounts import messages, tokens, users
from gammond.store.tables.company import chat_lines, relations
from gammond.store.tables.correspondence import holidays
from gammond.store.tables.fair_play import play_samples
from gammond.store.tables.finding import invitations, offers
from gammond.store.tables.matches import imports, rating_changes, ratings, seats, unseen_results
from gammond.store.tables.moderation import audit_log, reports, staff_notes
from gammond.store.tables.notifications import channels, mailed_codes, notifications, switched_off
from gammond.store.tables.practice import cards, daily_answers, own_names, tallies
from gammond.store.tables.rollouts import rollouts
from gammond.store.tournaments.personal import erase_from_tournaments, tournament_lists

_NOT_EXPORTED = ("id", "name_key", "password_hash", "recovery_hash")
_ERASED = (
    "password_hash",
    "recovery_hash",
    "email",
    "display_name",
    "last_address",
    "last_login_at",
    "last_logout_at",
    "muted_until",
    "marked_at",
)


async def read_personal_data(database: Database, user_id: int) -> dict[str, Any]:
    """Holds no secret, and nothing that would tell who reported the user."""
    account = select(*(column for column in users.c if column.name not in _NOT_EXPORTED))
    async with database.transaction() as connection:
        row = (await connection.execute(account.where(users.c.id == user_id))).one()
        data: dict[str, Any] = {"account": row._asdict()}
        for name, query in _lists(user_id).items():
            data[name] = [row._asdict() for row in await connection.execute(query)]
    return data


def _lists(user_id: int) -> dict[str, Select[*tuple[Any, ...]]]:
    changes, log = rating_changes.c, audit_log.c
    mail = select(users.c.name, messages.c.text, messages.c.sent_at).order_by(messages.c.id)
    line = chat_lines.c
    said = select(line.channel, line.match_id, line.text, line.sent_at).order_by(line.id)
    invited = select(users.c.name, invitations.c.terms, invitations.c.expires_at).order_by(
        invitations.c.expires_at
    )
    return {
        "logins": select(tokens.c.expires_at).where(tokens.c.user_id == user_id),
        "messages_waiting": mail.where(
            messages.c.recipient_id == user_id, messages.c.sender_id == users.c.id
        ),
        "messages_undelivered": mail.where(
            messages.c.sender_id == user_id, messages.c.recipient_id == users.c.id
        ),
        "chat_sent": said.add_columns(users.c.name.label("to"))
        .outerjoin(users, users.c.id == line.recipient_id)
        .where(line.sender_id == user_id),
        "chat_received": said.add_columns(users.c.name.label("from"))
        .join(users, users.c.id == line.sender_id)
        .where(line.recipient_id == user_id),
        "relations": select(relations.c.kind, users.c.name, relations.c.since)
        .where(relations.c.user_id == user_id, relations.c.other_id == users.c.id)
        .order_by(users.c.name_key),
        "invitations_sent": invited.where(
            invitations.c.inviter_id == user_id, invitations.c.invitee_id == users.c.id
        ),
        "invitations_received": invited.where(
            invitations.c.invitee_id == user_id, invitations.c.inviter_id == users.c.id
        ),
        "offers": select(*(c for c in offers.c if c.name != "owner_id"))
        .where(offers.c.owner_id == user_id)
        .order_by(offers.c.expires_at),
        "notification_channels": select(
            *channels.c["medium", "address", "unsubscribed", "resets_password", "created_at"]
        ).where(channels.c.user_id == user_id),
        "notifications_off": select(switched_off.c.kind).where(switched_off.c.user_id == user_id),
        "notifications_owed": select(
            channels.c.medium, *notifications.c["kind", "match_id", "due_at"]
        )
        .join(notifications)
        .where(channels.c.user_id == user_id),
        "mailed_codes": select(*mailed_codes.c["purpose", "address", "asked_at"]).where(
            mailed_codes.c.user_id == user_id
        ),
        "rating_changes": select(*(c for c in changes if c.name not in ("id", "user_id")))
        .where(changes.user_id == user_id)
        .order_by(changes.id),
        "matches_played": select(
            seats.c.match_id, users.c.name.label("opponent"), seats.c.result, seats.c.started_at
        )
        .where(seats.c.user_id == user_id, seats.c.opponent_id == users.c.id)
        .order_by(seats.c.match_id),
        "unseen_results": select(unseen_results.c.match_id)
        .where(unseen_results.c.user_id == user_id)
        .order_by(unseen_results.c.match_id),
        "ratings": select(*ratings.c["pool", "rating", "experience", "wins", "losses"]).where(
            ratings.c.user_id == user_id
        ),
        "holidays": select(
            holidays.c.year, holidays.c.used_ms, holidays.c.began_ms.is_not(None).label("under_way")
        ).where(holidays.c.user_id == user_id),
        "imports": select(imports.c.match_id, imports.c.players, imports.c.shared)
        .where(imports.c.owner_id == user_id)
        .order_by(imports.c.match_id),
        "own_names": select(own_names.c.name).where(own_names.c.user_id == user_id),
        "cards": select(*(c for c in cards.c if c.name not in ("user_id", "solution")))
        .where(cards.c.user_id == user_id)
        .order_by(cards.c.id),
        "tallies": select(*(c for c in tallies.c if c.name != "user_id"))
        .where(tallies.c.user_id == user_id)
        .order_by(tallies.c.match_id),
        "play_samples": select(*(c for c in play_samples.c if c.name != "user_id"))
        .where(play_samples.c.user_id == user_id)
        .order_by(play_samples.c.match_id),
        "daily_answers": select(daily_answers.c.day, daily_answers.c.answer, daily_answers.c.loss)
        .where(daily_answers.c.user_id == user_id)
        .order_by(daily_answers.c.day),
        **tournament_lists(user_id),
        "rollouts": select(*(c for c in rollouts.c if c.name not in ("user_id", "free_at")))
        .where(rollouts.c.user_id == user_id)
        .order_by(rollouts.c.id),
        "reports": select(reports.c.at, users.c.name, reports.c.text, reports.c.resolved)
        .where(reports.c.reporter_id == user_id, reports.c.subject_id == users.c.id)
        .order_by(reports.c.id),
        "staff_notes": select(staff_notes.c.at, staff_notes.c.text)
        .where(staff_notes.c.subject_id == user_id)
        .order_by(staff_notes.c.id),
        "moderation": select(log.at, log.action, log.detail)
        .where(log.subject_id == user_id, log.action.not_in(ABOUT_REPORTS))
        .order_by(log.id),
    }


async def erase_account(transaction: Transaction, user_id: int, new_name: str) -> None:
    """The row stays under `new_name`, with its matches and ratings: they are the opponents' too."""
    blank = dict.fromkeys(_ERASED) | {"kind": Kind.DELETED, "role": Role.PLAYER, "preferences": {}}
    renamed = {"name": new_name, "name_key": new_name.lower()}
    await remove_factor(transaction, user_id)
    await transaction.execute(update(users).where(users.c.id == user_id), blank | renamed)
    await disown_codes(transaction, user_id)
    await erase_from_tournaments(transaction, user_id)
    for column in (
        tokens.c.user_id,
        holidays.c.user_id,
        channels.c.user_id,
        switched_off.c.user_id,
        messages.c.sender_id,
        messages.c.recipient_id,
        chat_lines.c.sender_id,
        chat_lines.c.recipient_id,
        relations.c.user_id,
        relations.c.other_id,
        invitations.c.inviter_id,
        invitations.c.invitee_id,
        offers.c.owner_id,
        reports.c.reporter_id,
        rollouts.c.user_id,
        staff_notes.c.subject_id,
        unseen_results.c.user_id,
        own_names.c.user_id,
        cards.c.user_id,
        tallies.c.user_id,
        play_samples.c.user_id,
        daily_answers.c.user_id,
    ):
        await transaction.execute(delete(column.table).where(column == user_id))
