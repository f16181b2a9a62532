"""Every rating, computed again from the results in the order of their commits."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.model.accounts import Kind
from gammond.rules.rating import INITIAL_RATING, LIVE_POOL, Standing, rate
from gammond.store.maintenance.check_match import AnyRow
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import REINSTATED, VOIDED_RESULT, matches, rating_changes, ratings

_COUNTS = {RATED_RESULT: 1, VOIDED_RESULT: -1}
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
        self._initial: dict[int, float] = {}
        """The first ratings of the house bots. Everyone else's is the usual one."""
        self._pools: dict[str, dict[int, Standing]] = defaultdict(dict)
        self._taken_back: set[tuple[int, int]] = set()
        """By match and user: the results whose points have been refunded or made void."""
        self._counts: Counter[tuple[str, int, bool]] = Counter()
        """The results that stand, by pool, user and whether they are wins."""
        self._second_halves: dict[tuple[int, int], Standing] = {}
        """By match and user: what is due to the player whose row of a result is still to come."""

    async def replay(self, connection: AsyncConnection) -> list[str]:
        bots = select(users.c.id, users.c.initial_rating).where(users.c.kind == Kind.HOUSE_BOT)
        self._initial = {bot.id: bot.initial_rating for bot in await connection.execute(bots)}
        async with connection.stream(_CHANGES) as changes:
            return [problem async for change in changes for problem in self._follow(change)]

    def account_problems(self, user: AnyRow) -> Iterator[str]:
        stored, due = Standing(user.rating, user.experience), self._standing(LIVE_POOL, user.id)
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
            problems += _differs(whose, stored, self._standing(row.pool, row.user_id))
            due = [self._counts[row.pool, row.user_id, won] for won in (True, False)]
            if [row.wins, row.losses] != due:
                problems.append(f"{whose} counts other wins and losses than its results give.")
        return problems + [f"Account #{user}: the {p} rating is missing." for p, user in missing]

    def _follow(self, change: AnyRow) -> Iterator[str]:
        before = Standing(change.rating_before, change.experience_before)
        after = Standing(change.rating_after, change.experience_after)
        whose = f"Match {change.match_id}: the rating of {change.name}"
        yield from _differs(
            f"{whose} before it", before, self._standing(change.pool, change.user_id)
        )
        yield from _differs(f"{whose} after it", after, self._due(change))
        self._pools[change.pool][change.user_id] = after
        won = change.user_id == (change.player1_id if change.winner else change.player0_id)
        self._counts[change.pool, change.user_id, won] += _COUNTS.get(change.reason, 0)

    def _standing(self, pool: str, user_id: int) -> Standing:
        return self._pools[pool].get(user_id, Standing(self._initial.get(user_id, INITIAL_RATING)))

    def _corrected(self, standing: Standing, change: AnyRow) -> Standing:
        """A result's points are taken back only if they stand, and put back only if they do not."""
        key = change.match_id, change.user_id
        if change.reason == REINSTATED:
            sign = 1 if key in self._taken_back else 0
            self._taken_back.discard(key)
        else:
            sign = 0 if key in self._taken_back else -1
            self._taken_back.add(key)
        return Standing(
            standing.rating + sign * (change.result_points or 0),
            standing.experience + sign * (change.result_experience or 0),
        )

    def _due(self, change: AnyRow) -> Standing:
        standing = self._standing(change.pool, change.user_id)
        if change.reason != RATED_RESULT:
            return self._corrected(standing, change)
        if (change.match_id, change.user_id) not in self._second_halves:
            players = change.player0_id, change.player1_id
            winner, loser = reversed(players) if change.winner else players
            won, lost = (self._standing(change.pool, each) for each in (winner, loser))
            rating = rate(won, lost, change.length or 0)
            self._second_halves[change.match_id, winner] = rating.winner.after
            self._second_halves[change.match_id, loser] = rating.loser.after
        return self._second_halves.pop((change.match_id, change.user_id), standing)


def _differs(what: str, stored: Standing, due: Standing) -> Iterator[str]:
    is_close = math.isclose(stored.rating, due.rating, rel_tol=0, abs_tol=_TOLERANCE)
    if not is_close or stored.experience != due.experience:
        yield f"{what} is stored as {_shown(stored)}, but the results give {_shown(due)}."


def _shown(standing: Standing) -> str:
    return f"{standing.rating:.6f} with experience {standing.experience}"
