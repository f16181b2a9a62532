"""Writing ratings. Each pool rates its own kind of match; the live one is kept with the account."""

from datetime import datetime

from sqlalchemy import bindparam, insert, select, update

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
    query = select(ratings.c.rating).where(ratings.c.user_id == user_id, ratings.c.pool == pool)
    return float((await database.execute(query)).scalar() or Standing().rating)


async def count_in_pool(
    transaction: Transaction, user_id: int, pool: str, won: int, lost: int
) -> Standing:
    """Count a rated result outside the live pool. The caller has locked the user's row."""
    values = {"user": user_id, "of": pool, "won": won, "lost": lost}
    if row := (await transaction.execute(_COUNT_IN_POOL, values)).first():
        return Standing(float(row.rating), row.experience)
    first = {"user_id": user_id, "pool": pool, "wins": won, "losses": lost}
    await transaction.execute(insert(ratings), first | Standing()._asdict())
    return Standing()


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
    after = {"user": user_id, **change.after._asdict()}
    if pool == LIVE_POOL:
        await transaction.execute(_UPDATE_USER, after)
    else:
        await transaction.execute(_UPDATE_POOL, after | {"of": pool})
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
