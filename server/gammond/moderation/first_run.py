"""The one-time link that gives a new server its first administrator."""

from gammond.accounts.codes import hash_code, new_code
from gammond.accounts.house_rules import SETUP_CODE
from gammond.accounts.login import Login
from gammond.model.accounts import Account, Role
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.moderation.staff import ORDERS, Staff
from gammond.runtime.locks import SiteLocks
from gammond.runtime.settings import LONGEST_SITE_NAME
from gammond.store import accounts, house_rules
from gammond.store.database import Database


class FirstRun:
    """The code ends with the first `grant` of an administrator, however that is given."""

    def __init__(self, database: Database, login: Login, staff: Staff, locks: SiteLocks) -> None:
        self._database = database
        self._login = login
        self._staff = staff
        self._locks = locks

    async def new_code(self) -> str | None:
        """In place of any earlier one. None if the server has an administrator."""
        if any(each.role is Role.ADMINISTRATOR for each in await accounts.staff(self._database)):
            return None
        code = new_code()
        async with self._database.transaction() as transaction:
            await house_rules.set_rule(transaction, SETUP_CODE, hash_code(code).hex())
        return code

    async def check(self, code: str) -> None:
        rules = await house_rules.load_rules(self._database)
        if rules.get(SETUP_CODE) != hash_code(code).hex():
            raise Refusal(Reason.BAD_SETUP_LINK)

    async def finish(
        self,
        code: str,
        address: str,
        *,
        name: str,
        password: str,
        otp: str,
        site_name: str,
        registration: str,
    ) -> Account:
        """The account may be new, or one that the operator has already played with."""
        async with self._locks.hold("first run"):
            await self.check(code)
            site_name = printable(site_name).strip()
            if len(site_name) > LONGEST_SITE_NAME:
                raise Refusal(Reason.NAME_TOO_LONG, number=LONGEST_SITE_NAME)
            ORDERS["registration"].check({"mode": registration})
            if await accounts.find_account(self._database, name):
                account = await self._login.authenticate(name, password, address, otp=otp)
            else:
                account = await self._login.register(
                    name, password, address, ready=True, admitted=True
                )
            if site_name:
                await self._staff.give("sitename", None, {"text": site_name})
            await self._staff.give("registration", None, {"mode": registration})
            await self._staff.give("grant", None, {"name": account.name})
        return account
