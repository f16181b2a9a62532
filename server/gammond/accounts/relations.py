"""Following and ignoring, which stay with the account until they are undone."""

from gammond.model.accounts import Account
from gammond.model.chat import Relation
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.locks import KeyedLocks
from gammond.store import relations
from gammond.store.database import Database

MOST_OF_A_KIND = 200


class Relations:
    """Who ignores whom is kept in memory, so asking costs no query, whoever is logged in."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._ignoring: set[tuple[int, int]] = set()
        self._changing = KeyedLocks()

    async def load(self) -> None:
        self._ignoring = set(await relations.all_ignoring(self._database))

    def ignores(self, user_id: int, other_id: int) -> bool:
        return (user_id, other_id) in self._ignoring

    def require_willing(self, user_id: int, other_id: int, other_name: str) -> None:
        """Refuse a new match, in words for the user, if either ignores the other."""
        if self.ignores(user_id, other_id):
            raise Refusal(Reason.IGNORING, other_name)
        if self.ignores(other_id, user_id):
            raise Refusal(Reason.OPPONENT_NOT_READY, other_name)

    async def listed(self, user_id: int, kind: Relation) -> list[Account]:
        return await relations.related_accounts(self._database, user_id, kind)

    async def change(self, user_id: int, kind: Relation, other_id: int, on: bool) -> None:
        """To follow someone ends ignoring them, and the reverse."""
        if user_id == other_id:
            raise Refusal(Reason.YOURSELF)
        database = self._database
        async with self._changing.hold(user_id):
            if not on:
                await relations.remove_relation(database, user_id, kind, other_id)
            elif not await relations.add_relation(
                database, user_id, kind, other_id, MOST_OF_A_KIND
            ):
                raise Refusal(Reason.LIST_FULL, number=MOST_OF_A_KIND)
            if on and kind is Relation.IGNORES:
                self._ignoring.add((user_id, other_id))
            elif on or kind is Relation.IGNORES:
                self._ignoring.discard((user_id, other_id))
