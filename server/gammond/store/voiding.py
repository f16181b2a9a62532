"""Taking back what a result did to two players' records. The match itself is not rewritten."""

import asyncio

from sqlalchemy import select, update

from gammond.formats.journal import KINDS
from gammond.rules.actions import Adjourn, Resume
from gammond.rules.rating import LIVE_POOL, RatingChange, Standing
from gammond.store.database import Transaction
from gammond.store.ratings import change_rating, count_in_pool
from gammond.store.recording import RATED_RESULT, is_abandoned
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.matches import REFUNDED, VOIDED_RESULT, journal, matches, rating_changes

_RETRY_SECONDS = 0.01


async def void_result(
    transaction: Transaction, match_id: int, winner_id: int, loser_id: int
) -> dict[int, RatingChange]:
    """The compensating changes by user; none if the match moved no rating or is void already."""
    changes = rating_changes.c
    of_match = select(rating_changes).where(changes.match_id == match_id).order_by(changes.id)
    results = (await transaction.execute(of_match.where(changes.reason == RATED_RESULT))).all()
    standings = await lock_standings(transaction, [winner_id, loser_id])
    voided = of_match.where(changes.reason == VOIDED_RESULT)
    if not results or (await transaction.execute(voided)).first():
        return {}
    if (pool := results[0].pool) != LIVE_POOL:
        standings[winner_id] = await count_in_pool(transaction, winner_id, pool, won=-1, lost=0)
        standings[loser_id] = await count_in_pool(transaction, loser_id, pool, won=0, lost=-1)
    latest = await transaction.scalar(
        select(changes.reason).where(changes.match_id == match_id).order_by(changes.id.desc())
    )
    compensations = {}
    for result in results:
        before = standings[result.user_id]
        after = Standing(
            before.rating - (result.rating_after - result.rating_before),
            before.experience - (result.experience_after - result.experience_before),
        )
        if latest == REFUNDED:  # a mark has taken the points back already
            after = before
        change = compensations[result.user_id] = RatingChange(before, after, k=1)
        await change_rating(
            transaction, result.user_id, match_id, pool, VOIDED_RESULT, change, now()
        )
    await _uncount(transaction, match_id, winner_id, loser_id)
    return compensations


async def _uncount(transaction: Transaction, match_id: int, winner_id: int, loser_id: int) -> None:
    user = users.c
    await transaction.execute(update(users).where(user.id == winner_id).values(wins=user.wins - 1))
    abandoned = user.abandoned - int(await _was_abandoned(transaction, match_id))
    await transaction.execute(
        update(users).where(user.id == loser_id).values(losses=user.losses - 1, abandoned=abandoned)
    )


async def _was_abandoned(transaction: Transaction, match_id: int) -> bool:
    ending = await transaction.scalar(select(matches.c.ending).where(matches.c.id == match_id))
    saved, resumed = KINDS[Adjourn], KINDS[Resume]
    latest_first = (
        select(journal.c.kind)
        .where(journal.c.match_id == match_id, journal.c.kind.in_([saved, resumed]))
        .order_by(journal.c.number.desc())
    )
    return is_abandoned(
        ending, while_saved=await transaction.scalar(latest_first.limit(1)) == saved
    )


async def lock_standings(transaction: Transaction, user_ids: list[int]) -> dict[int, Standing]:
    """The writer locks players in the order of its batch, so waiting for one while holding
    another could deadlock with it. This takes all of them or none.
    """
    players = users.c.id.in_(user_ids)
    if transaction.dialect.name == "postgresql":
        free = select(users.c.id).where(players).with_for_update(skip_locked=True, key_share=True)
        while True:
            async with transaction.begin_nested() as attempt:
                if len((await transaction.execute(free)).all()) == len(user_ids):
                    break
                await attempt.rollback()
            await asyncio.sleep(_RETRY_SECONDS)
    # SQLite has one lock for all, which only a write takes.
    touched = update(users).where(players).values(rating=users.c.rating)
    rows = await transaction.execute(
        touched.returning(users.c.id, users.c.rating, users.c.experience)
    )
    return {row.id: Standing(float(row.rating), row.experience) for row in rows}
