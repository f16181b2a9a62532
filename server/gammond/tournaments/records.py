"""Loading a tournament to change it, and storing the change before anyone hears of it."""

from dataclasses import replace
from datetime import UTC, datetime

from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Plan, Tournament
from gammond.rules.rating import LIVE_POOL, pool_of
from gammond.runtime.bus import Bus
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.tasks import in_slices
from gammond.store.database import Database
from gammond.store.ratings import rating_in_pool
from gammond.store.tournaments import reading, writing
from gammond.tournaments.draft import Draft


class Records:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus
        self.locks = KeyedLocks()
        """By tournament, from `open` to `save`. Taken before the locks of users."""

    async def open(self, tournament_id: int) -> Draft:
        tournament = await reading.load(self._database, tournament_id)
        if tournament is None:
            raise Refusal(Reason.NO_SUCH_TOURNAMENT)
        return draft_of(tournament)

    async def as_rated_in(self, plan: Plan, account: Account) -> Account:
        """With the rating that the tournament's matches would move."""
        if (pool := pool_of(plan.terms)) == LIVE_POOL:
            return account
        return replace(account, rating=await rating_in_pool(self._database, account.id, pool))

    async def save(self, draft: Draft) -> Tournament:
        """Returns the tournament as it is now stored."""
        change = draft.change()
        if change is None:
            return draft.tournament
        await writing.save(self._database, change)
        async for notice in in_slices(draft.notices):
            self._bus.publish(notice)
        return change.after


def draft_of(tournament: Tournament) -> Draft:
    return Draft(tournament, datetime.now(UTC))
