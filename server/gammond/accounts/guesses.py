"""Limits on wrong passwords and codes, which no stranger can turn against an account's owner."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from zlib import crc32

from gammond.accounts.limits import Limits
from gammond.accounts.passwords import Passwords
from gammond.model.accounts import Account
from gammond.model.refusals import Refusal


class Guesses:
    """Each address has a budget of wrong guesses, and so has each account.

    A spent account refuses only the addresses that guessed wrong at it in the last hour, and
    never the one of its last login. So its owner always has a try, from anywhere.
    """

    def __init__(self, limits: Limits, passwords: Passwords, *, hides_names: bool = False) -> None:
        self._hides_names = hides_names
        self._passwords = passwords
        self._limits = limits

    async def judge(
        self,
        account: Account | None,
        address: str | None,
        is_right: Callable[[], Awaitable[bool]],
        name: str = "",
    ) -> bool:
        """Whether the guess is right; refuses one too many without looking at it.

        `name` is what was typed. Where names are hidden, one with no account has a budget too.
        """
        limits = self._limits
        source = limits.source(address)
        limits.logins.spend(source)
        target = account.id if account and not self._is_home(account, source) else None
        if account is None and self._hides_names and source:
            target = -crc32(ascii(name.strip().lower()).encode())  # no account's id is negative
        # In turn, so that every guess sees the count of those before it. Counting guesses in
        # advance would refuse a crowd of honest logins from one address.
        async with (
            self._passwords.turn(source),
            limits.locks.hold("guesses from", source),
            limits.locks.hold("guesses at", target),
        ):
            limits.failed_logins.check(source)
            try:
                limits.failed_logins_to_account.check(target)
            except Refusal:
                limits.suspects.check((target, source))
            if await is_right():
                return True
            if account is None and self._hides_names:
                await self._passwords.hash("")  # as slow as a wrong guess at a member's name
            limits.failed_logins.spend(source)
            with suppress(Refusal):
                limits.failed_logins_to_account.spend(target)
            with suppress(Refusal):
                limits.suspects.spend(target and (target, source))
            return False

    def _is_home(self, account: Account, source: str | None) -> bool:
        return source is None or source == self._limits.source(account.last_address)
