"""Erasing an account. It happens in the lobby's process, which has the users' locks."""

from contextlib import suppress

from gammond.matches.interface import Matches
from gammond.model.accounts import Kind
from gammond.model.commands import Concede
from gammond.model.facts import AccountChanged
from gammond.model.names import DELETED_PREFIX, generated_name
from gammond.model.views import AuditNote
from gammond.rules.errors import IllegalAction
from gammond.runtime.bus import Bus
from gammond.runtime.locks import KeyedLocks
from gammond.store import accounts, audit, imports, personal_data
from gammond.store.database import Database
from gammond.store.matches import unfinished_matches


class Erasure:
    def __init__(
        self, database: Database, matches: Matches, user_locks: KeyedLocks, bus: Bus
    ) -> None:
        self._database = database
        self._matches = matches
        self._user_locks = user_locks
        self._bus = bus

    async def erase(self, user_id: int, actor_id: int | None) -> str:
        """Unfinished matches are conceded first, so nobody escapes a loss. Returns the new name."""
        database = self._database
        async with self._user_locks.hold(user_id):  # no login and no new match meanwhile
            for summary in await unfinished_matches(database, user_id):
                if summary.is_unfinished:
                    with suppress(IllegalAction):  # it has just ended by itself
                        await self._matches.play(summary.id, user_id, Concede())
            await self._delete_imports(user_id)
            name = generated_name(DELETED_PREFIX)
            while await accounts.find_account(database, name):
                name = generated_name(DELETED_PREFIX)
            async with database.transaction() as transaction:
                await personal_data.erase_account(transaction, user_id, name)
                await audit.add_entry(transaction, AuditNote(actor_id, "delete", user_id, ""))
            self._bus.publish(AccountChanged(user_id, {"kind": Kind.DELETED}))
        return name

    async def _delete_imports(self, owner_id: int) -> None:
        while found := (await imports.imports_of(self._database, owner_id))[0]:
            for match in found:
                await imports.delete_import(self._database, owner_id, match.id)
