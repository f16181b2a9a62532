"""The results that a player has yet to see."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, literal, select

from gammond.model.accounts import Kind
from gammond.store.database import Database
from gammond.store.inserting import insert_if_new
from gammond.store.matches import SUMMARIES, MatchSummary, summary_of
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id
from gammond.store.tables.matches import matches, rating_changes, seats, unseen_results

_MOST_SHOWN = 20


class UnseenResult(NamedTuple):
    match: MatchSummary
    rating: tuple[float, float] | None
    """The player's, before and after; None if the match was not rated."""


async def note_unseen(database: Database, match_id: int, user_ids: Collection[int]) -> None:
    people = select(users.c.id, literal(match_id, Id)).where(
        users.c.id.in_(user_ids), users.c.kind.in_([Kind.REGISTERED, Kind.GUEST])
    )
    async with database.transaction() as connection:  # two lobbies in turn may hear of one result
        noting = insert_if_new(connection, unseen_results)
        await connection.execute(noting.from_select(["user_id", "match_id"], people))


async def unseen_by(database: Database, user_id: int, also: int | None) -> list[UnseenResult]:
    """The latest matches first. `also` is one more of the player's matches, if it has ended."""
    unseen, change = unseen_results.c, rating_changes.c
    latest = select(unseen.match_id).where(unseen.user_id == user_id)
    own = select(seats.c.match_id).where(seats.c.user_id == user_id, seats.c.match_id == also)
    async with database.transaction() as connection:
        ids = [
            *await connection.scalars(latest.order_by(unseen.match_id.desc()).limit(_MOST_SHOWN))
        ]
        ids += await connection.scalars(own) if also else []
        changes = await connection.execute(
            select(change.match_id, change.rating_before, change.rating_after).where(
                change.user_id == user_id, change.match_id.in_(ids), change.reason == RATED_RESULT
            )
        )
        ratings = {match_id: (before, after) for match_id, before, after in changes}
        ended = SUMMARIES.where(matches.c.id.in_(ids), matches.c.ending.is_not(None))
        rows = await connection.execute(ended.order_by(matches.c.id.desc()))
        return [UnseenResult(summary_of(row), ratings.get(row.id)) for row in rows]


async def forget_unseen(database: Database, user_id: int, match_id: int) -> None:
    unseen = unseen_results.c
    await database.execute(
        delete(unseen_results).where(unseen.user_id == user_id, unseen.match_id == match_id)
    )
