"""The players as the public sees them: by name, and by rating."""

from collections.abc import Collection

from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.rules.rating import LIVE_POOL
from gammond.store import accounts, rankings
from gammond.store.database import Database
from gammond.store.rankings import Board, Place, PoolRating, Ranked

_LONGEST_QUOTED_NAME = 40


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, name: str) -> Account | None:
        """In any letter case. A deleted account is found by the name that its matches show."""
        return await accounts.find_account(self._database, name)

    async def opponent(self, name: str) -> Account:
        """As `find`, but an unknown name is refused."""
        if (account := await self.find(name)) is None:
            raise Refusal(Reason.UNKNOWN_USER, name[:_LONGEST_QUOTED_NAME])
        return account

    async def display_names(self, user_ids: Collection[int]) -> dict[str, str]:
        """By login name, of those who have one."""
        return await accounts.display_names(self._database, user_ids)

    async def search(self, prefix: str, limit: int) -> list[Account]:
        """Those whose names begin with `prefix`, by name."""
        return await rankings.search(self._database, prefix, limit)

    async def best(
        self,
        count: int,
        *,
        min_experience: int,
        after: Place | None = None,
        pool: str = LIVE_POOL,
        board: Board = Board.ALL,
    ) -> list[Ranked]:
        """The top of the ranking, or those who follow `after`."""
        return await rankings.top(
            self._database,
            count,
            min_experience=min_experience,
            after=after,
            pool=pool,
            board=board,
        )

    async def ranks(
        self,
        first: int,
        last: int,
        *,
        min_experience: int = 1,
        pool: str = LIVE_POOL,
        board: Board = Board.ALL,
    ) -> list[Ranked]:
        """By default among all who have finished a rated match. `last` is included."""
        return await rankings.ranks(
            self._database, first, last, min_experience=min_experience, pool=pool, board=board
        )

    async def ratings_of(self, user_id: int) -> list[PoolRating]:
        """Those other than the live one, which comes with the account."""
        return await rankings.ratings_of(self._database, user_id)

    async def rank_of(self, user_id: int, *, min_experience: int) -> Ranked | None:
        return await rankings.rank_of(self._database, user_id, min_experience=min_experience)
