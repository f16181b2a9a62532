"""Taking back what a marked account's wins did to ratings, and putting it back again.

The results stand, and later matches are not rated again.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Row, Select, func, insert, select

from gammond.model.accounts import Account
from gammond.rules.rating import LIVE_POOL, Standing
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.database import Database, Transaction
from gammond.store.matches import SeatResult
from gammond.store.ratings import count_in_pool, set_standing
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.matches import REFUNDED, REINSTATED, matches, rating_changes, seats
from gammond.store.voiding import lock_standings

_Changes: TypeAlias = list[Row[*tuple[Any, ...]]]
"""What one match did to one player's rating, the result first."""


class Correction(NamedTuple):
    matches: int
    points: dict[int, float]
    """By user, over all pools."""


async def refund_wins(transaction: Transaction, user_id: int, since: datetime) -> Correction:
    wins = _wins().where(seats.c.user_id == user_id, matches.c.changed_at >= since)
    due = await _ending_in(transaction, wins, (RATED_RESULT, REINSTATED))
    return await _correct(transaction, due, REFUNDED, sign=-1)


async def reinstate_wins(transaction: Transaction, user_id: int) -> Correction:
    due = await _ending_in(transaction, _wins().where(seats.c.user_id == user_id), (REFUNDED,))
    return await _correct(transaction, due, REINSTATED, sign=1)


async def marked_accounts(database: Database) -> list[Account]:
    """The last to be marked first."""
    query = ACCOUNTS.where(users.c.marked_at.is_not(None)).order_by(users.c.marked_at.desc())
    return [account_of(row) for row in await database.execute(query)]


async def marked_winners(database: Database, since: datetime) -> list[Account]:
    """The marked accounts with a win since then that has not been refunded."""
    change = rating_changes.c
    changes = select(func.count()).where(
        change.match_id == seats.c.match_id, change.user_id == seats.c.user_id
    )
    wins = _wins().where(
        seats.c.user_id == users.c.id, matches.c.changed_at >= since, changes.scalar_subquery() == 1
    )
    query = ACCOUNTS.where(users.c.marked_at.is_not(None), wins.exists())
    return [account_of(row) for row in await database.execute(query)]


def _wins() -> Select[int]:
    won = seats.c.result == SeatResult.WON
    return select(seats.c.match_id).join_from(seats, matches).where(won)


async def _ending_in(
    transaction: Transaction, match_ids: Select[int], reasons: Collection[str]
) -> list[_Changes]:
    query = select(rating_changes).where(rating_changes.c.match_id.in_(match_ids))
    grouped: dict[tuple[int, int], _Changes] = defaultdict(list)
    for row in await transaction.execute(query.order_by(rating_changes.c.id)):
        grouped[row.match_id, row.user_id].append(row)
    return [changes for changes in grouped.values() if changes[-1].reason in reasons]


async def _correct(
    transaction: Transaction, due: list[_Changes], reason: str, sign: int
) -> Correction:
    if not due:
        return Correction(0, {})
    live = await lock_standings(transaction, list({changes[0].user_id for changes in due}))
    standings: dict[tuple[int, str], Standing] = {}
    points: dict[int, float] = defaultdict(float)
    rows = []
    for result, *later in due:
        key = user_id, pool = result.user_id, result.pool
        if key not in standings:
            standings[key] = (
                live[user_id]
                if pool == LIVE_POOL
                else await count_in_pool(transaction, user_id, pool, won=0, lost=0)
            )
        before = standings[key]
        after = standings[key] = Standing(
            before.rating + sign * (result.rating_after - result.rating_before),
            before.experience + sign * (result.experience_after - result.experience_before),
        )
        points[user_id] += after.rating - before.rating
        rows.append(
            {
                "user_id": user_id,
                "match_id": result.match_id,
                "pool": pool,
                "reason": reason,
                "step": len(later) + 1,
                "rating_before": before.rating,
                "rating_after": after.rating,
                "experience_before": before.experience,
                "experience_after": after.experience,
                "at": now(),
            }
        )
    await transaction.execute(insert(rating_changes), rows)
    for (user_id, pool), standing in standings.items():
        await set_standing(transaction, user_id, pool, standing)
    return Correction(len({row["match_id"] for row in rows}), dict(points))
