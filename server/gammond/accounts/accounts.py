"""Finding accounts, and changing what one shows and prefers."""

import math
import re

from gammond.model.accounts import Account, Kind
from gammond.model.facts import AccountChanged
from gammond.model.names import display_name_from, login_names_like
from gammond.model.refusals import Reason, Refusal
from gammond.rules.rating import Standing
from gammond.runtime.bus import Bus
from gammond.store import accounts
from gammond.store.database import Database
from gammond.store.ratings import standing_in_pool

_EMAIL = re.compile(r"[\w.%+'-]{1,64}@[\w-]+(\.[\w-]+)+", re.ASCII)
_LONGEST_EMAIL = 254
_LONGEST_PUBLIC_EMAIL = 80


class Accounts:
    """Every change is published as `AccountChanged`, which keeps the copies in memory true."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def named(self, name: str, *, deleted_too: bool = False) -> Account:
        account = await accounts.find_account(self._database, name)
        if account is None or (account.kind is Kind.DELETED and not deleted_too):
            raise Refusal(Reason.UNKNOWN_USER, name)
        return account

    async def with_id(self, user_id: int) -> Account:
        account = await accounts.get_account(self._database, user_id)
        if account is None or account.kind is Kind.DELETED:
            raise Refusal(Reason.UNKNOWN_USER, account.name if account else "")
        return account

    async def standing_in(self, user_id: int, pool: str) -> Standing:
        """Outside the live pool, whose rating is the account's own."""
        return await standing_in_pool(self._database, user_id, pool)

    async def recent_logins(self, limit: int) -> list[Account]:
        return await accounts.recent_logins(self._database, limit)

    async def set_email(self, account: Account, email: str | None) -> None:
        """The address is public, as on FIBS."""
        if email is not None:
            require_voice(account)
            check_email(email, _LONGEST_PUBLIC_EMAIL)
        await self._change(account, email=email)

    async def set_display_name(self, account: Account, text: str) -> str | None:
        """An empty text removes it. Returns it as it is kept."""
        display_name = check_display_name(account, text)
        await self._change(account, display_name=display_name)
        return display_name

    async def suggest_name(self, display_name: str) -> str:
        """A login name that is like it, and free just now."""
        candidates = login_names_like(display_name)
        while await accounts.find_account(self._database, name := next(candidates)):
            pass
        return name

    async def set_bot_flag(self, account: Account, is_bot: bool) -> None:
        await self._change(account, is_bot=is_bot)

    async def set_preferences(self, account: Account, /, **changes: object) -> None:
        """Change and store preferences; with no changes, only store them."""
        stored = account.preferences.changed(**changes).model_dump(exclude_defaults=True)
        await accounts.update_account(self._database, account.id, preferences=stored)
        self._bus.publish(AccountChanged(account.id, preferences=changes))
        await self._bus.settle()

    async def _change(self, account: Account, **fields: object) -> None:
        await accounts.update_account(self._database, account.id, **fields)
        self._bus.publish(AccountChanged(account.id, fields))
        await self._bus.settle()


def check_email(email: str, longest: int = _LONGEST_EMAIL) -> None:
    if len(email) > longest or not _EMAIL.fullmatch(email):
        raise Refusal(Reason.BAD_EMAIL, email)


def check_display_name(account: Account, text: str) -> str | None:
    """The display name as it would be kept, if the account may take it."""
    account.require_registered()
    display_name = display_name_from(text)
    if display_name in (None, account.name):
        return None
    require_voice(account)
    return display_name


def require_voice(account: Account) -> None:
    if seconds := account.muted_seconds:
        raise Refusal(Reason.MUTED, number=math.ceil(seconds / 60))
