"""A second factor: codes from an authenticator app (RFC 6238), with backup codes for a lost one.

A FIBS client cannot ask for a code, so it gets a password of its own, without staff powers.
"""

import re
import time
from typing import NamedTuple

import pyotp
from pyotp.utils import strings_equal

from gammond.accounts.codes import hash_code, new_code
from gammond.accounts.limits import Limits
from gammond.model.accounts import Account
from gammond.model.facts import AccountChanged, TokensRevoked
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import SessionId
from gammond.rules.actions import Departure
from gammond.runtime.bus import Bus
from gammond.store import accounts, second_factors, tokens
from gammond.store.database import Database, Transaction

STEP_SECONDS = 30
_BACKUP_CODES = 8
_FIBS_PASSWORD_LENGTH = 16  # 79 bits


class Proposal(NamedTuple):
    secret: str
    uri: str
    """What an authenticator app reads from a QR code."""


class Asker(NamedTuple):
    """The one login that outlasts a change."""

    session: SessionId
    token: str | None = None


class SecondFactors:
    """Whoever calls a method that changes something has confirmed the account's password."""

    def __init__(self, database: Database, bus: Bus, limits: Limits) -> None:
        self._database = database
        self._bus = bus
        self._limits = limits

    async def prove(self, transaction: Transaction, account: Account, otp: str) -> None:
        """Spend a code from the app or a backup code, or refuse."""
        typed = re.sub(r"[\W_]", "", otp)
        if not typed:
            raise Refusal(Reason.NEEDS_OTP)
        if typed.isdecimal():
            step = await self._step_of(transaction, account, typed)
            is_right = await second_factors.use_step(transaction, account.id, step)
        else:
            is_right = await second_factors.use_backup_code(transaction, account.id, hash_code(otp))
        if not is_right:
            raise Refusal(Reason.BAD_OTP)

    async def is_fibs_password(self, account: Account, password: str) -> bool:
        return account.second_factor and await second_factors.is_fibs_password(
            self._database, account.id, hash_code(password)
        )

    async def begin(self, account: Account, site_name: str) -> Proposal:
        """Nothing changes for the account until `confirm` shows that the app has the secret."""
        _require(account, has_one=False)
        secret = pyotp.random_base32()
        async with self._database.transaction() as transaction:
            await second_factors.propose_secret(transaction, account.id, secret)
        app = pyotp.TOTP(secret, name=account.name, issuer=site_name)
        return Proposal(secret, app.provisioning_uri())

    async def confirm(self, account: Account, otp: str, asker: Asker) -> tuple[list[str], str]:
        """Returns the backup codes and the FIBS password. Every other login ends."""
        _require(account, has_one=False)
        async with self._database.transaction() as transaction:
            await self.prove(transaction, account, otp)
            await accounts.change_account(transaction, account.id, {"second_factor": True})
            codes = await _new_backup_codes(transaction, account)
            password = await _new_fibs_password(transaction, account, asker)
        self._bus.publish(AccountChanged(account.id, {"second_factor": True}))
        self._close_others(account, asker)
        return codes, password

    async def new_backup_codes(self, account: Account, otp: str) -> list[str]:
        _require(account, has_one=True)
        async with self._database.transaction() as transaction:
            await self.prove(transaction, account, otp)
            return await _new_backup_codes(transaction, account)

    async def new_fibs_password(self, account: Account, otp: str, asker: Asker) -> str:
        """Every other login ends."""
        _require(account, has_one=True)
        async with self._database.transaction() as transaction:
            await self.prove(transaction, account, otp)
            password = await _new_fibs_password(transaction, account, asker)
        self._close_others(account, asker)
        return password

    async def remove(self, account: Account, otp: str) -> None:
        _require(account, has_one=True)
        async with self._database.transaction() as transaction:
            await self.prove(transaction, account, otp)
            await second_factors.remove_factor(transaction, account.id)
        self._bus.publish(AccountChanged(account.id, {"second_factor": False}))

    async def _step_of(self, transaction: Transaction, account: Account, digits: str) -> int:
        """The half minute that the code belongs to. The phone's clock may be one off."""
        secret = await second_factors.secret_of(transaction, account.id)
        async with self._limits.locks.hold("codes", account.id):
            self._limits.wrong_codes.check(account.id)
            present = int(time.time()) // STEP_SECONDS
            for step in (present - 1, present, present + 1):
                if secret and strings_equal(pyotp.HOTP(secret).at(step), digits):
                    return step
            self._limits.wrong_codes.spend(account.id)
        raise Refusal(Reason.BAD_OTP)

    def _close_others(self, account: Account, asker: Asker) -> None:
        words = Phrase.SECOND_FACTOR_CHANGED()
        self._bus.publish(TokensRevoked(account.id, None, asker.session, Departure.REPLACED, words))


def _require(account: Account, *, has_one: bool) -> None:
    if account.second_factor != has_one:
        raise Refusal(
            Reason.NO_SECOND_FACTOR if has_one else Reason.HAS_SECOND_FACTOR, account.name
        )


async def _new_backup_codes(transaction: Transaction, account: Account) -> list[str]:
    codes = [new_code() for _ in range(_BACKUP_CODES)]
    await second_factors.replace_backup_codes(transaction, account.id, map(hash_code, codes))
    return codes


async def _new_fibs_password(transaction: Transaction, account: Account, asker: Asker) -> str:
    password = new_code().replace("-", "")[:_FIBS_PASSWORD_LENGTH]
    await second_factors.set_fibs_password(transaction, account.id, hash_code(password))
    await tokens.forget_devices(transaction, account.id, spared=asker.token)
    return password
