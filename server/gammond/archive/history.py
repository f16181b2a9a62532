"""What a player has done here: matches, ratings and performance."""

from collections import Counter
from collections.abc import Sequence

from gammond.rules.position import Dice
from gammond.rules.rating import LIVE_POOL
from gammond.store import careers, history, unseen_results
from gammond.store.careers import Career, MatchPerformance
from gammond.store.database import Database
from gammond.store.dice_statistics import count_rolls
from gammond.store.history import HeadToHead, MatchFilter, Page, RatingPoint
from gammond.store.matches import MatchSummary
from gammond.store.unseen_results import UnseenResult


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def matches(
        self, user_id: int, wanted: MatchFilter, *, before: int | None, limit: int = 20
    ) -> Page[MatchSummary]:
        """Newest first."""
        return await history.matches_of(self._database, user_id, wanted, before=before, limit=limit)

    async def latest_results(self, limit: int) -> list[MatchSummary]:
        """Of everyone, the last to end first."""
        return await history.latest_results(self._database, limit)

    async def ratings(
        self, user_id: int, *, before: int | None = None, limit: int = 100, pool: str = LIVE_POOL
    ) -> Page[RatingPoint]:
        """The changes of the player's rating, newest first."""
        return await history.rating_history(
            self._database, user_id, before=before, limit=limit, pool=pool
        )

    async def rating_gains(self, user_id: int, matches: Sequence[MatchSummary]) -> dict[int, float]:
        """By match id; unrated matches are left out."""
        return await history.rating_gains(self._database, user_id, [match.id for match in matches])

    async def unseen_results(self, user_id: int, also: int | None = None) -> list[UnseenResult]:
        """Of the matches that ended without the player at the table, and of the match `also`."""
        return await unseen_results.unseen_by(self._database, user_id, also)

    async def dismiss_result(self, user_id: int, match_id: int) -> None:
        await unseen_results.forget_unseen(self._database, user_id, match_id)

    async def head_to_head(self, user_id: int, opponent_id: int) -> HeadToHead:
        return await history.head_to_head(self._database, user_id, opponent_id)

    async def career(self, user_id: int) -> Career:
        """The player's performance over all analysed matches."""
        return await careers.career(self._database, user_id)

    async def performances(self, user_id: int) -> list[MatchPerformance]:
        """The latest analysed matches, oldest first."""
        return await careers.pr_history(self._database, user_id)

    async def recent_rolls(self) -> Counter[Dice]:
        """How often each roll has fallen in everyone's latest matches."""
        return await count_rolls(self._database)
