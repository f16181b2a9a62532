"""Private mail addresses: confirming one, leaving the list, and resetting a password by one."""

import math
from datetime import UTC, datetime
from hmac import compare_digest

from gammond.accounts.accounts import check_email
from gammond.accounts.codes import hash_code
from gammond.accounts.limits import Limits
from gammond.model.accounts import Account
from gammond.model.notifications import Medium
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.tasks import Tasks
from gammond.store import channels, mailed_codes
from gammond.store.database import Database
from gammond.store.mailed_codes import Purpose
from gammond.store.tokens import hash_secret

_A_DAY_TO_A_MAILBOX = 3
_A_DAY_FROM_AN_ACCOUNT = 5


class Addresses:
    def __init__(
        self, database: Database, limits: Limits, tasks: Tasks, *, available: bool
    ) -> None:
        self._database = database
        self._limits = limits
        self._tasks = tasks
        self.available = available

    async def propose(
        self, account: Account, email: str, address: str | None, *, knows_password: bool
    ) -> None:
        """Mail a code to `email`. Until it is confirmed, any earlier address stays in use.

        Only someone who has shown the password can name an address that resets it.
        """
        account.require_registered()
        email = self._checked(email)
        database, mailbox = self._database, _mailbox_hash(email)
        async with self._limits.locks.hold("mailboxes"):
            await self._check_count(_A_DAY_FROM_AN_ACCOUNT, user_id=account.id)
            await self._check_count(_A_DAY_TO_A_MAILBOX, mailbox_hash=mailbox)
            await self._charge(address)
            purpose = Purpose.CONFIRM_FOR_RESETS if knows_password else Purpose.CONFIRM
            await mailed_codes.ask_for_code(database, account.id, purpose, email, mailbox)

    async def confirm(self, code: str) -> str:
        """Returns the address. The code is proof enough, so its link opens on any device."""
        email = await mailed_codes.confirm_address(self._database, hash_code(code))
        if email is None:
            raise Refusal(Reason.BAD_EMAIL_CODE)
        return email

    async def remove(self, account: Account) -> None:
        async with self._database.transaction() as transaction:
            await channels.hold_account(transaction, account.id)
            await mailed_codes.void_codes(transaction, account.id)
            await channels.remove_channels(transaction, user_id=account.id, medium=Medium.MAIL)

    async def unsubscribe(self, channel_id: int, token: str) -> None:
        """By the link in a mail. The address can still reset the password."""
        found = await channels.find_channels(self._database, id=channel_id, medium=Medium.MAIL)
        if not found or not compare_digest(
            hash_secret(token), hash_secret(found[0].secrets["unsubscribe"])
        ):
            raise Refusal(Reason.BAD_UNSUBSCRIBE_LINK)
        await channels.set_unsubscribed(self._database, found[0], True)

    async def ask_for_reset(self, email: str, address: str | None) -> None:
        """Returns before looking, so neither the answer nor its timing says who is known."""
        email = self._checked(email)
        await self._charge(address)
        self._tasks.spawn(self._queue_resets(email))

    async def _queue_resets(self, email: str) -> None:
        database, mailbox = self._database, _mailbox_hash(email)
        async with self._limits.locks.hold("mailboxes"):
            for user_id, spelling in await mailed_codes.addresses_for_resets(database, email):
                asked = await mailed_codes.times_asked(database, resets=True, user_id=user_id)
                if len(asked) < _A_DAY_TO_A_MAILBOX:
                    await mailed_codes.ask_for_code(
                        database, user_id, Purpose.RESET, spelling, mailbox
                    )

    async def _charge(self, address: str | None) -> None:
        await self._limits.spend_in_turn(self._limits.mailed_codes, self._limits.source(address))

    def _checked(self, email: str) -> str:
        if not self.available:
            raise Refusal(Reason.NO_MAIL)
        check_email(email.strip())
        return email.strip()

    async def _check_count(self, most: int, **columns: object) -> None:
        asked = await mailed_codes.times_asked(self._database, resets=False, **columns)
        if len(asked) >= most:
            wait = asked[-most] + mailed_codes.KEPT - datetime.now(UTC)
            raise Refusal(Reason.RATE_LIMITED, "mails", math.ceil(wait.total_seconds()))


def _mailbox_hash(email: str) -> bytes:
    """The same for the spellings that usually reach one person.

    >>> _mailbox_hash("A.Lice+club@Example.org") == _mailbox_hash("alice@example.org")
    True
    """
    user, _, domain = email.lower().rpartition("@")
    return hash_secret(f"{user.partition('+')[0].replace('.', '')}@{domain}")
