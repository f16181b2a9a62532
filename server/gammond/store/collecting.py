"""What finished analyses give to their players: cards, and tallies of their decisions."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, update

from gammond.model.accounts import Kind
from gammond.model.fair_play import Sample
from gammond.store.cards import Card
from gammond.store.database import Database
from gammond.store.inserting import insert_if_new
from gammond.store.jobs import JobState
from gammond.store.tables.accounts import users
from gammond.store.tables.analysis import analyses
from gammond.store.tables.base import now
from gammond.store.tables.fair_play import play_samples
from gammond.store.tables.matches import imports, matches
from gammond.store.tables.practice import cards, tallies

_CARDS_PER_WRITE = 100


class Uncollected(NamedTuple):
    match_id: int
    requested_at: datetime
    """Tells this analysis from a later one of the same match."""


class Tally(NamedTuple):
    """A player's decisions of one kind, under one game plan, in one month."""

    kind: str
    plan: str
    month: str
    decisions: int
    errors: int
    loss: float


class Share(NamedTuple):
    """One player's part of an analysis."""

    user_id: int
    imported: bool
    tallies: list[Tally]
    cards: list[Card]
    sample: Sample | None = None
    """For a rated match."""


async def uncollected(database: Database, user_id: int | None, limit: int) -> list[Uncollected]:
    """The newest analyses that have not been collected: one player's, or anyone's."""
    query = select(analyses.c.match_id, analyses.c.requested_at).where(
        analyses.c.collected_at.is_(None), analyses.c.state == JobState.DONE
    )
    if user_id is not None:
        query = query.select_from(analyses.join(matches).outerjoin(imports)).where(
            (matches.c.player0_id == user_id)
            | (matches.c.player1_id == user_id)
            | (imports.c.owner_id == user_id)
        )
    async with database.transaction() as connection:
        rows = await connection.execute(query.order_by(analyses.c.match_id.desc()).limit(limit))
        return [Uncollected(*row) for row in rows]


async def collect(database: Database, analysis: Uncollected, shares: Sequence[Share]) -> None:
    """In place of what the match gave before. A card that stays keeps its schedule."""
    match_id = analysis.match_id
    still_waits = update(analyses).where(
        analyses.c.match_id == match_id,
        analyses.c.requested_at == analysis.requested_at,
        analyses.c.collected_at.is_(None),
    )
    kept = [card.xgid for share in shares for card in share.cards]
    async with database.transaction() as connection:
        if not (await connection.execute(still_waits.values(collected_at=now()))).rowcount:
            return
        for table in (tallies, play_samples):
            await connection.execute(delete(table).where(table.c.match_id == match_id))
        await connection.execute(
            delete(cards).where(cards.c.match_id == match_id, cards.c.xgid.not_in(kept))
        )
        for share in shares:
            kind = await connection.scalar(select(users.c.kind).where(users.c.id == share.user_id))
            key = {"user_id": share.user_id, "match_id": match_id, "imported": share.imported}
            if share.tallies and kind != Kind.DELETED:
                await connection.execute(
                    insert(tallies), [t._asdict() | key for t in share.tallies]
                )
            if share.sample and kind == Kind.REGISTERED:
                whose = {"user_id": share.user_id, "match_id": match_id}
                await connection.execute(insert(play_samples), share.sample._asdict() | whose)
            if kind in (Kind.REGISTERED, Kind.GUEST):
                for start in range(0, len(share.cards), _CARDS_PER_WRITE):
                    rows = [card.as_new_row() for card in share.cards[start:][:_CARDS_PER_WRITE]]
                    await connection.execute(insert_if_new(connection, cards), rows)


async def tallies_of(database: Database, user_id: int, *, with_imports: bool) -> list[Tally]:
    groups = tallies.c.kind, tallies.c.plan, tallies.c.month
    sums = (func.sum(tallies.c[name]) for name in ("decisions", "errors", "loss"))
    query = select(*groups, *sums).where(tallies.c.user_id == user_id).group_by(*groups)
    if not with_imports:
        query = query.where(~tallies.c.imported)
    async with database.transaction() as connection:
        return [Tally(*row) for row in await connection.execute(query)]
