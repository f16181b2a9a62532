"""What a write at a table makes owed, and no longer owed."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete

from gammond.model.notifications import Notification, NotificationKind, low_time_ms
from gammond.rules.journal import Transition
from gammond.rules.terms import SEATS
from gammond.store.database import Transaction
from gammond.store.notifications import owe
from gammond.store.tables.base import Id, now
from gammond.store.tables.notifications import notifications

_WITHDRAW = delete(notifications).where(
    notifications.c.match_id == bindparam("match", type_=Id),
    notifications.c.kind.in_(bindparam("kinds", expanding=True)),
)


async def record_notifications(
    transaction: Transaction,
    match_id: int,
    player_ids: tuple[int, int],
    transitions: Sequence[Transition],
) -> None:
    """A live match in play has its players at the table, and costs no statement here."""
    match = transitions[-1].after

    def about(kind: NotificationKind, seat: int) -> Notification:
        return Notification(kind, player_ids[seat], player_ids[1 - seat], match_id)

    if match.terms.correspondence:
        is_new_turn = any(each.before.awaited != match.awaited for each in transitions)
        kinds = [NotificationKind.TIME, *([NotificationKind.TURN] if is_new_turn else [])]
        await transaction.execute(_WITHDRAW, {"match": match_id, "kinds": kinds})
        if match.game_in_play and (flag := match.next_flag()):
            left_ms, awaited = flag
            if is_new_turn:
                await owe(transaction, about(NotificationKind.TURN, awaited))
            low_at = now() + timedelta(milliseconds=left_ms - low_time_ms(left_ms))
            await owe(transaction, about(NotificationKind.TIME, awaited), low_at)
    if match.outcome and (match.terms.correspondence or transitions[0].before.adjournment):
        for seat in SEATS:
            await owe(transaction, about(NotificationKind.RESULT, seat))
