"""Changing a tournament. Each change is one transaction, built on a known version."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, update

from gammond.model.notifications import Notification
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Heading, LogLine, Tournament
from gammond.model.views import Accepted
from gammond.store.database import Database, Transaction
from gammond.store.errors import StoreError
from gammond.store.notifications import owe
from gammond.store.tables.tournaments import entries, log, pairings, tournaments
from gammond.store.tournaments.rows import heading_row, meeting_row


class Change(NamedTuple):
    before: Tournament
    after: Tournament
    log: Sequence[LogLine] = ()
    notifications: Sequence[Notification] = ()
    sequel: Heading | None = None
    """The next of a series, which opens with this change."""


async def create(database: Database, heading: Heading) -> int:
    inserted = insert(tournaments).returning(tournaments.c.id)
    tournament_id: int = (await database.execute(inserted, heading_row(heading))).scalar_one()
    return tournament_id


async def save(database: Database, change: Change) -> None:
    """Raises `Refusal` if the tournament is no longer as `change.before` has it."""
    before, after = change.before, change.after
    this = {"tournament_id": before.heading.id}
    async with database.transaction() as transaction:
        unchanged = update(tournaments).where(
            tournaments.c.id == before.heading.id, tournaments.c.version == before.heading.version
        )
        if not (await transaction.execute(unchanged, heading_row(after.heading))).rowcount:
            raise Refusal(Reason.BUSY)
        await _save_entrants(transaction, before, after)
        await _save_meetings(transaction, before, after)
        for line in change.log:
            slot = line.slot and str(line.slot)
            await transaction.execute(insert(log), line._asdict() | this | {"slot": slot})
        for notification in change.notifications:
            await owe(transaction, notification)
        if change.sequel:
            await transaction.execute(insert(tournaments), heading_row(change.sequel))


async def attach_match(
    transaction: Transaction,
    accepted: Accepted,
    player_ids: tuple[int, int],
    match_id: int,
) -> None:
    """In the transaction that creates the match, which fails if the pairing has one already."""
    waiting = update(pairings).where(
        pairings.c.tournament_id == accepted.tournament_id,
        pairings.c.slot == str(accepted.slot),
        pairings.c.player0_id == player_ids[0],
        pairings.c.player1_id == player_ids[1],
        pairings.c.match_id.is_(None),
        pairings.c.decision.is_(None),
    )
    begun = waiting.values(match_id=match_id, deadline=None)
    if not (await transaction.execute(begun)).rowcount:
        raise StoreError(
            f"pairing {accepted.slot} of tournament {accepted.tournament_id} has begun"
        )


async def _save_entrants(transaction: Transaction, before: Tournament, after: Tournament) -> None:
    this = before.heading.id
    if stale := [key for key, old in before.entrants.items() if after.entrants.get(key) != old]:
        await transaction.execute(
            delete(entries).where(entries.c.tournament_id == this, entries.c.user_id.in_(stale))
        )
    if fresh := [new for key, new in after.entrants.items() if before.entrants.get(key) != new]:
        rows = [entrant._asdict() | {"tournament_id": this} for entrant in fresh]
        await transaction.execute(insert(entries), rows)


async def _save_meetings(transaction: Transaction, before: Tournament, after: Tournament) -> None:
    this = before.heading.id
    if stale := [
        str(key) for key, old in before.meetings.items() if after.meetings.get(key) != old
    ]:
        await transaction.execute(
            delete(pairings).where(pairings.c.tournament_id == this, pairings.c.slot.in_(stale))
        )
    if fresh := [new for key, new in after.meetings.items() if before.meetings.get(key) != new]:
        rows = [meeting_row(meeting) | {"tournament_id": this} for meeting in fresh]
        await transaction.execute(insert(pairings), rows)
