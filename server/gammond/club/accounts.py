"""Registering, proving who you are, and changing what your account holds."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import TYPE_CHECKING

from gammond.club.member import Member
from gammond.club.names import GUEST_PREFIX, check_name, generated_name
from gammond.club.passwords import Passwords
from gammond.club.refusals import Reason, Refusal
from gammond.store import accounts, tokens
from gammond.store.accounts import Account, Kind

if TYPE_CHECKING:
    from gammond.club.club import Club

MAX_PASSWORD = 256
_EMAIL = re.compile(r"[\w.%+'-]{1,64}@[\w-]+(\.[\w-]+)+", re.ASCII)
_MAX_EMAIL = 80


class Accounts:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._database = club.database
        self._limits = club.limits
        self.passwords = Passwords(club.settings.cheap_password_hashes)

    async def named(self, name: str) -> Account:
        """Any account, logged in or not."""
        if member := self._club.roster.get(name):
            return member.account
        account = await accounts.find_account(self._database, name)
        if account is None:
            raise Refusal(Reason.UNKNOWN_USER, name)
        return account

    async def check_name_is_free(self, name: str) -> None:
        check_name(name)
        if await accounts.find_account(self._database, name):
            raise Refusal(Reason.NAME_TAKEN, name)

    def check_password(self, password: str) -> None:
        shortest = self._club.settings.min_password_length
        if ":" in password:  # FIBS's `password` command could not carry it
            raise Refusal(Reason.PASSWORD_HAS_COLON)
        if len(password.strip()) < shortest:
            raise Refusal(Reason.PASSWORD_TOO_SHORT, number=shortest)
        if len(password) > MAX_PASSWORD:
            raise Refusal(Reason.PASSWORD_TOO_LONG, number=MAX_PASSWORD)

    async def register(
        self, name: str, password: str, address: str, *, ready: bool = False
    ) -> Account:
        await self.check_name_is_free(name)
        self.check_password(password)
        self._limits.registrations.spend(self._limits.source(address))
        password_hash = await self.passwords.hash(password)
        account = await accounts.create_account(
            self._database, name, Kind.REGISTERED, password_hash, {"ready": ready}
        )
        if account is None:
            raise Refusal(Reason.NAME_TAKEN, name)
        return account

    async def new_guest(self, address: str) -> Account:
        self._limits.guests.spend(self._limits.source(address))
        while True:
            name = generated_name(GUEST_PREFIX)
            account = await accounts.create_account(
                self._database, name, Kind.GUEST, preferences={"ready": True}
            )
            if account:
                return account

    async def house_bot(self, name: str) -> Account:
        """The account of a house bot. It has no password, so nobody else can log in as it."""
        account = await accounts.find_account(self._database, name)
        account = account or await accounts.create_account(
            self._database, name, Kind.HOUSE_BOT, preferences={"ready": True}
        )
        assert account is not None, "the name is reserved"
        return account

    async def authenticate(self, name: str, password: str, address: str) -> Account:
        limits = self._limits
        source = limits.source(address)
        limits.logins.spend(source)
        limits.failed_logins.check(source)
        account = await accounts.find_account(self._database, name)
        if account is None or account.password_hash is None:
            limits.failed_logins.spend(source)
            raise Refusal(Reason.BAD_LOGIN)
        # Strangers share one budget of guesses, which cannot lock the owner out at home.
        at_home = source is None or source == limits.source(account.last_address)
        target = None if at_home else account.id
        limits.failed_logins_to_account.check(target)
        if not await self.passwords.verify(account.password_hash, password):
            limits.failed_logins.spend(source)
            limits.failed_logins_to_account.spend(target)
            raise Refusal(Reason.BAD_LOGIN)
        return account

    async def by_token(self, token: str) -> Account:
        account = await tokens.token_owner(self._database, token)
        if account is None:
            raise Refusal(Reason.BAD_TOKEN)
        return account

    async def issue_token(self, account: Account) -> str:
        lifetime = timedelta(days=self._club.settings.token_days)
        return await tokens.issue_token(self._database, account.id, lifetime)

    async def revoke_token(self, token: str) -> None:
        await tokens.revoke_token(self._database, token)

    async def revoke_all_tokens(self, member: Member) -> None:
        await tokens.revoke_all_tokens(self._database, member.id)

    async def confirm_password(self, member: Member, password: str) -> None:
        """Ask again before a change that a borrowed connection should not be able to make."""
        stored_hash = member.account.password_hash
        if stored_hash is None:
            raise Refusal(Reason.NEEDS_ACCOUNT)
        source = self._limits.source(member.arrival.address)
        self._limits.failed_logins.check(source)
        if not await self.passwords.verify(stored_hash, password):
            self._limits.failed_logins.spend(source)
            raise Refusal(Reason.WRONG_PASSWORD)

    async def change_password(self, member: Member, old: str, new: str) -> None:
        """Also revokes every token."""
        await self.confirm_password(member, old)
        self.check_password(new)
        password_hash = await self.passwords.hash(new)
        await self.revoke_all_tokens(member)
        await accounts.update_account(self._database, member.id, password_hash=password_hash)
        member.account.password_hash = password_hash

    async def set_email(self, member: Member, email: str | None) -> None:
        """The address is public, as on FIBS."""
        if email is not None and (len(email) > _MAX_EMAIL or not _EMAIL.fullmatch(email)):
            raise Refusal(Reason.BAD_EMAIL, email)
        await accounts.update_account(self._database, member.id, email=email)
        member.account.email = email
        self._club.news.status_changed(member)

    async def set_bot_flag(self, member: Member, is_bot: bool) -> None:
        await accounts.update_account(self._database, member.id, is_bot=is_bot)
        member.account.is_bot = is_bot
        self._club.news.status_changed(member)

    async def set_preferences(self, member: Member, /, **changes: object) -> None:
        """Change and store preferences; with no changes, only store them."""
        stored = member.preferences.changed(**changes).model_dump(exclude_defaults=True)
        await accounts.update_account(self._database, member.id, preferences=stored)
        before, member.preferences = member.preferences, member.preferences.changed(**changes)
        if member.preferences.ready != before.ready:
            self._club.news.status_changed(member)
