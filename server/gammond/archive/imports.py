"""Each player's collection of matches from elsewhere. `Library.add` puts them there."""

from collections import Counter
from collections.abc import Sequence

from gammond.formats.reading.text import MAX_NAME, shortened
from gammond.model.refusals import Reason, Refusal
from gammond.rules.terms import Seat
from gammond.store import accounts, backlog, imports, own_names
from gammond.store.database import Database
from gammond.store.history import Page
from gammond.store.matches import MatchSummary

MOST_NAMES = 30
_NAMES_SUGGESTED = 8
_IMPORTS_FOR_SUGGESTIONS = 500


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

    async def analysis_states(self, owner_id: int) -> dict[str | None, int]:
        """How many of the owner's imports have an analysis in each state, or none."""
        return await backlog.count_imports(self._database, owner_id)

    async def names(self, owner_id: int) -> list[str]:
        """What the owner has said that they are called in their files."""
        return await own_names.names_of(self._database, owner_id)

    async def set_names(self, owner_id: int, names: Sequence[str]) -> None:
        """Names are cleaned as those in a file are, so that the two compare."""
        cleaned = {shortened(name, MAX_NAME) for name in names} - {""}
        if len(cleaned) > MOST_NAMES:
            raise Refusal(Reason.LIST_FULL, number=MOST_NAMES)
        await own_names.set_names(self._database, owner_id, cleaned)

    async def frequent_names(self, owner_id: int) -> list[str]:
        """The names in the owner's latest imports, the commonest first."""
        names = await own_names.players_in_imports(
            self._database, owner_id, _IMPORTS_FOR_SUGGESTIONS
        )
        return [name for name, _ in Counter(names).most_common(_NAMES_SUGGESTED)]

    async def own_seat(self, owner_id: int, players: tuple[str, str]) -> Seat | None:
        """The owner's side in a file: by the names that they gave, or else by their account's."""
        account = await accounts.get_account(self._database, owner_id)
        seats = {name.casefold(): seat for seat, name in enumerate(players)}
        names = [*await self.names(owner_id), *([account.name] if account else [])]
        return next((seats[name.casefold()] for name in names if name.casefold() in seats), None)
