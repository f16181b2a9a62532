"""Each player's collection of matches from elsewhere. `Library.add` puts them there."""

from gammond.model.refusals import Reason, Refusal
from gammond.store import imports
from gammond.store.database import Database
from gammond.store.history import Page
from gammond.store.matches import MatchSummary


class Imports:
    """Whoever is not its owner is told that there is no such match."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, owner_id: int, *, before: int | None, limit: int = 20) -> Page[MatchSummary]:
        """The last to be imported comes first."""
        return await imports.imports_of(self._database, owner_id, before=before, limit=limit)

    async def set_shared(self, owner_id: int, match_id: int, shared: bool) -> None:
        if not await imports.set_shared(self._database, owner_id, match_id, shared):
            raise Refusal(Reason.NO_SUCH_MATCH)

    async def delete(self, owner_id: int, match_id: int) -> None:
        """With its analysis."""
        if not await imports.delete_import(self._database, owner_id, match_id):
            raise Refusal(Reason.NO_SUCH_MATCH)
