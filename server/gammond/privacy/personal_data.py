"""Exporting an account, and deleting it."""

from collections.abc import Callable
from typing import Any

from gammond.accounts.login import Login
from gammond.lobby.interface import Lobby
from gammond.model.accounts import Account
from gammond.model.phrases import Phrase
from gammond.privacy.erasure import Erasure
from gammond.store import personal_data
from gammond.store.database import Database


class PersonalData:
    def __init__(self, database: Database, login: Login, lobby: Lobby, erasure: Erasure) -> None:
        self._database = database
        self._login = login
        self._lobby = lobby
        self._erasure = erasure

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
        """Returns the name that the account has from now on."""
        name = await self._erasure.erase(account.id, actor_id)
        confirm()
        await self._lobby.remove(account.id, Phrase.ACCOUNT_DELETED())
        return name
