"""Every rating, computed again from the results in the order of their commits."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.rules.rating import LIVE_POOL, Standing, rate
from gammond.store.maintenance.check_match import AnyRow
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import matches, rating_changes, ratings

_TOLERANCE = 1e-6  # another machine's `pow` may differ in its last digit

_result = rating_changes.alias("result")
_CHANGES = (
    select(
        rating_changes,
        users.c.name,
        matches.c.terms["length"].as_integer().label("length"),
        *matches.c["winner", "player0_id", "player1_id"],
        (_result.c.rating_after - _result.c.rating_before).label("result_points"),
        (_result.c.experience_after - _result.c.experience_before).label("result_experience"),
    )
    .join(users, users.c.id == rating_changes.c.user_id)
    .join(matches, matches.c.id == rating_changes.c.match_id)
    .outerjoin(
        _result,
        (_result.c.match_id == rating_changes.c.match_id)
        & (_result.c.user_id == rating_changes.c.user_id)
        & (_result.c.reason == RATED_RESULT),
    )
    .order_by(rating_changes.c.id)
)


class RatingAudit:
    """After a wrong change it goes on from the stored value, so that one fault is told once."""

    def __init__(self) -> None:
        self._pools: dict[str, dict[int, Standing]] = defaultdict(lambda: defaultdict(Standing))
        self._counts: Counter[tuple[str, int, bool]] = Counter()
        """The results that stand, by pool, user and whether they are wins."""
        self._second_halves: dict[tuple[int, int], Standing] = {}
        """By match and user: what is due to the player whose row of a result is still to come."""

    async def replay(self, connection: AsyncConnection) -> list[str]:
        async with connection.stream(_CHANGES) as changes:
            return [problem async for change in changes for problem in self._follow(change)]

    def account_problems(self, user: AnyRow) -> Iterator[str]:
        stored, due = Standing(user.rating, user.experience), self._pools[LIVE_POOL][user.id]
        yield from _differs(f"Account {user.name}: the rating", stored, due)

    async def pool_problems(self, connection: AsyncConnection) -> list[str]:
        """Of the ratings that are not kept with the accounts."""
        problems: list[str] = []
        missing = {
            (p, user) for p, rated in self._pools.items() if p != LIVE_POOL for user in rated
        }
        for row in await connection.execute(select(ratings, users.c.name).join(users)):
            missing.discard((row.pool, row.user_id))
            whose = f"Account {row.name}: the {row.pool} rating"
            stored = Standing(row.rating, row.experience)
            problems += _differs(whose, stored, self._pools[row.pool][row.user_id])
            due = [self._counts[row.pool, row.user_id, won] for won in (True, False)]
            if [row.wins, row.losses] != due:
                problems.append(f"{whose} counts other wins and losses than its results give.")
        return problems + [f"Account #{user}: the {p} rating is missing." for p, user in missing]

    def _follow(self, change: AnyRow) -> Iterator[str]:
        before = Standing(change.rating_before, change.experience_before)
        after = Standing(change.rating_after, change.experience_after)
        whose = f"Match {change.match_id}: the rating of {change.name}"
        yield from _differs(f"{whose} before it", before, self._pools[change.pool][change.user_id])
        yield from _differs(f"{whose} after it", after, self._due(change))
        self._pools[change.pool][change.user_id] = after
        won = change.user_id == (change.player1_id if change.winner else change.player0_id)
        self._counts[change.pool, change.user_id, won] += 1 if change.reason == RATED_RESULT else -1

    def _due(self, change: AnyRow) -> Standing:
        standings = self._pools[change.pool]
        standing = standings[change.user_id]
        if change.reason != RATED_RESULT:  # it takes a result back
            return Standing(
                standing.rating - (change.result_points or 0),
                standing.experience - (change.result_experience or 0),
            )
        if (change.match_id, change.user_id) not in self._second_halves:
            players = change.player0_id, change.player1_id
            winner, loser = reversed(players) if change.winner else players
            rating = rate(standings[winner], standings[loser], change.length or 0)
            self._second_halves[change.match_id, winner] = rating.winner.after
            self._second_halves[change.match_id, loser] = rating.loser.after
        return self._second_halves.pop((change.match_id, change.user_id), standing)


def _differs(what: str, stored: Standing, due: Standing) -> Iterator[str]:
    is_close = math.isclose(stored.rating, due.rating, rel_tol=0, abs_tol=_TOLERANCE)
    if not is_close or stored.experience != due.experience:
        yield f"{what} is stored as {_shown(stored)}, but the results give {_shown(due)}."


def _shown(standing: Standing) -> str:
    return f"{standing.rating:.6f} with experience {standing.experience}"
