"""Exporting an account, and deleting it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gammond.accounts.login import Login
from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.model.accounts import Account, Kind
from gammond.model.commands import Concede
from gammond.model.facts import AccountChanged
from gammond.model.names import DELETED_PREFIX, generated_name
from gammond.model.phrases import Phrase
from gammond.model.views import AuditNote
from gammond.rules.errors import IllegalAction
from gammond.runtime.bus import Bus
from gammond.runtime.locks import KeyedLocks
from gammond.store import accounts, audit, imports, personal_data
from gammond.store.database import Database
from gammond.store.matches import unfinished_matches


class PersonalData:
    def __init__(
        self,
        database: Database,
        login: Login,
        lobby: Lobby,
        matches: Matches,
        user_locks: KeyedLocks,
        bus: Bus,
    ) -> None:
        self._database = database
        self._login = login
        self._lobby = lobby
        self._matches = matches
        self._user_locks = user_locks
        self._bus = bus

    async def export(self, account: Account) -> dict[str, Any]:
        data = await personal_data.read_personal_data(self._database, account.id)
        return data | {"matches": f"/api/v1/users/{account.name}/matches.zip"}

    async def delete_own(
        self,
        account: Account,
        password: str,
        address: str | None,
        confirm: Callable[[], None] = lambda: None,
    ) -> None:
        """`confirm` is called once the account is gone, before its connections are closed."""
        if not account.is_guest:
            await self._login.confirm_password(account, password, address)
        await self.delete(account, account.id, confirm)

    async def delete(
        self, account: Account, actor_id: int | None, confirm: Callable[[], None] = lambda: None
    ) -> str:
        """Unfinished matches are conceded first, so nobody escapes a loss. Returns the new name."""
        database = self._database
        async with self._user_locks.hold(account.id):  # no login and no new match meanwhile
            for summary in await unfinished_matches(database, account.id):
                if summary.is_unfinished:
                    with suppress(IllegalAction):  # it has just ended by itself
                        await self._matches.play(summary.id, account.id, Concede())
            await self._delete_imports(account.id)
            name = generated_name(DELETED_PREFIX)
            while await accounts.find_account(database, name):
                name = generated_name(DELETED_PREFIX)
            async with database.transaction() as transaction:
                await personal_data.erase_account(transaction, account.id, name)
                await audit.add_entry(transaction, AuditNote(actor_id, "delete", account.id, ""))
            self._bus.publish(AccountChanged(account.id, {"kind": Kind.DELETED}))
        confirm()
        await self._lobby.remove(account.id, Phrase.ACCOUNT_DELETED())
        return name

    async def _delete_imports(self, owner_id: int) -> None:
        while found := (await imports.imports_of(self._database, owner_id))[0]:
            for match in found:
                await imports.delete_import(self._database, owner_id, match.id)
