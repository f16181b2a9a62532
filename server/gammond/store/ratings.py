"""Writing ratings. Each pool rates its own kind of match; the live one is kept with the account."""

from datetime import datetime

from sqlalchemy import Select, bindparam, exists, func, insert, select, update

from gammond.rules.rating import LIVE_POOL, RatingChange, Standing
from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id
from gammond.store.tables.matches import rating_changes, ratings

_USER = bindparam("user", type_=Id)
_UPDATE_USER = update(users).where(users.c.id == _USER)
_UPDATE_POOL = update(ratings).where(ratings.c.user_id == _USER, ratings.c.pool == bindparam("of"))
_COUNT_IN_POOL = _UPDATE_POOL.values(
    wins=ratings.c.wins + bindparam("won"), losses=ratings.c.losses + bindparam("lost")
).returning(ratings.c.rating, ratings.c.experience)
_INSERT_CHANGE = insert(rating_changes)


async def rating_in_pool(database: Database, user_id: int, pool: str) -> float:
    """Outside the live pool."""
    return (await standing_in_pool(database, user_id, pool)).rating


async def standing_in_pool(database: Database, user_id: int, pool: str) -> Standing:
    """Outside the live pool."""
    own = (ratings.c.user_id == users.c.id) & (ratings.c.pool == pool)
    query = select(func.coalesce(ratings.c.rating, users.c.initial_rating), ratings.c.experience)
    query = query.select_from(users.outerjoin(ratings, own)).where(users.c.id == user_id)
    rating, experience = (await database.execute(query)).one()
    return Standing(float(rating), experience or 0)


async def set_initial_rating(database: Database, user_id: int, rating: float) -> None:
    """Unless the account has a rated result, from which its ratings have gone on."""
    has_played = exists().where(rating_changes.c.user_id == user_id)
    unplayed = update(users).where(users.c.id == user_id, ~has_played)
    await database.execute(unplayed.values(rating=rating, initial_rating=rating))


async def count_in_pool(
    transaction: Transaction, user_id: int, pool: str, won: int, lost: int
) -> Standing:
    """Count a rated result outside the live pool. The caller has locked the user's row."""
    values = {"user": user_id, "of": pool, "won": won, "lost": lost}
    if row := (await transaction.execute(_COUNT_IN_POOL, values)).first():
        return Standing(float(row.rating), row.experience)
    standing = Standing((await transaction.execute(_initial(user_id))).scalar_one())
    first = {"user_id": user_id, "pool": pool, "wins": won, "losses": lost}
    await transaction.execute(insert(ratings), first | standing._asdict())
    return standing


async def set_standing(
    transaction: Transaction, user_id: int, pool: str, standing: Standing
) -> None:
    """The caller has locked the user's row, and logs the change."""
    values = {"user": user_id, **standing._asdict()}
    if pool == LIVE_POOL:
        await transaction.execute(_UPDATE_USER, values)
    else:
        await transaction.execute(_UPDATE_POOL, values | {"of": pool})


async def change_rating(
    transaction: Transaction,
    user_id: int,
    match_id: int,
    pool: str,
    reason: str,
    change: RatingChange,
    at: datetime,
) -> None:
    """The caller has locked the user's row. A second change for the same reason is refused."""
    await set_standing(transaction, user_id, pool, change.after)
    await transaction.execute(
        _INSERT_CHANGE,
        {
            "user_id": user_id,
            "match_id": match_id,
            "pool": pool,
            "reason": reason,
            "rating_before": change.before.rating,
            "rating_after": change.after.rating,
            "experience_before": change.before.experience,
            "experience_after": change.after.experience,
            "at": at,
        },
    )


def _initial(user_id: int) -> Select[float]:
    return select(users.c.initial_rating).where(users.c.id == user_id)
