"""Registering, proving who you are, and changing what your account holds."""

from __future__ import annotations

import re
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from gammond.club.chat import require_voice
from gammond.club.codes import hash_code, new_code
from gammond.club.guesses import Guesses
from gammond.club.member import Member
from gammond.club.names import GUEST_PREFIX, check_name, generated_name
from gammond.club.passwords import Passwords
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Departure
from gammond.store import accounts, house_rules, personal_data, tokens
from gammond.store.accounts import Account, InvitationGone, Kind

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
        self.guesses = Guesses(club.limits, self.passwords)

    async def named(self, name: str, *, deleted_too: bool = False) -> Account:
        """Any account, logged in or not."""
        if member := self._club.roster.get(name):
            return member.account
        account = await accounts.find_account(self._database, name)
        if account is None or (account.kind is Kind.DELETED and not deleted_too):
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

    async def check_admission(self, address: str, code: str | None = None) -> bytes | None:
        """Refuse someone who may not register now. Returns the invitation that they would use."""
        moderation = self._club.moderation
        moderation.bans.check(None, address)
        if moderation.registration == "open":
            return None
        if moderation.registration == "closed":
            raise Refusal(Reason.REGISTRATION_CLOSED)
        if not code:
            raise Refusal(Reason.NEEDS_INVITATION_CODE)
        if not await house_rules.is_invitation(self._database, hash_code(code)):
            raise Refusal(Reason.BAD_INVITATION_CODE)
        return hash_code(code)

    async def register(
        self,
        name: str,
        password: str,
        address: str,
        *,
        ready: bool = False,
        code: str | None = None,
    ) -> Account:
        invitation = await self.check_admission(address, code)
        await self.check_name_is_free(name)
        self.check_password(password)
        self._limits.registrations.spend(self._limits.source(address))
        password_hash = await self._hash(password, address)
        try:
            account = await accounts.create_account(
                self._database, name, Kind.REGISTERED, password_hash, {"ready": ready}, invitation
            )
        except InvitationGone:
            raise Refusal(Reason.BAD_INVITATION_CODE) from None
        if account is None:
            raise Refusal(Reason.NAME_TAKEN, name)
        return account

    async def new_guest(self, address: str) -> Account:
        self._club.moderation.bans.check(None, address)
        if self._club.moderation.registration != "open":
            raise Refusal(Reason.NO_GUESTS)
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
        account = await accounts.find_account(self._database, name)
        if not await self._is_password(account, password, address) or account is None:
            raise Refusal(Reason.BAD_LOGIN)
        self._club.moderation.bans.check(account, address)
        return account

    async def by_token(self, token: str, address: str) -> Account:
        account = await tokens.token_owner(self._database, token)
        if account is None:
            raise Refusal(Reason.BAD_TOKEN)
        self._club.moderation.bans.check(account, address)
        return account

    async def issue_token(self, account: Account) -> str:
        lifetime = timedelta(days=self._club.settings.token_days)
        token = await tokens.issue_token(self._database, account, lifetime)
        if token is None:
            raise Refusal(Reason.BAD_LOGIN)
        return token

    async def revoke_token(self, token: str) -> None:
        await tokens.revoke_token(self._database, token)

    async def revoke_all_tokens(self, member: Member) -> None:
        await tokens.revoke_all_tokens(self._database, member.id)

    async def confirm_password(self, account: Account, password: str, address: str | None) -> None:
        """Ask again before a change that a borrowed connection should not be able to make."""
        if account.is_guest:
            raise Refusal(Reason.NEEDS_ACCOUNT)
        if not await self._is_password(account, password, address):
            raise Refusal(Reason.WRONG_PASSWORD)

    async def change_password(self, member: Member, old: str, new: str) -> None:
        """Also revokes every token, and the recovery code."""
        await self.confirm_password(member.account, old, member.arrival.address)
        self.check_password(new)
        password_hash = await self._hash(new, member.arrival.address)
        async with self._database.transaction() as transaction:
            await tokens.replace_secrets(transaction, member.id, password_hash)
        member.account.password_hash = password_hash

    async def new_recovery_code(self, account: Account, password: str, address: str | None) -> str:
        """It replaces any earlier one, and cannot be shown again."""
        await self.confirm_password(account, password, address)
        code = new_code()
        await accounts.update_account(self._database, account.id, recovery_hash=hash_code(code))
        return code

    async def recover(self, name: str, code: str, password: str, address: str) -> Account:
        """Trade a recovery code for a new password. Whoever is in the account is put out."""
        self.check_password(password)
        account = await accounts.find_account(self._database, name)

        async def trade() -> bool:
            if account is None:
                return False
            password_hash = await self.passwords.hash(password)
            async with self._database.transaction() as transaction:
                if not await tokens.use_recovery_code(transaction, account.id, hash_code(code)):
                    return False
                self._club.moderation.bans.check(account, address)  # and the code is not spent
                await tokens.replace_secrets(transaction, account.id, password_hash)
            account.password_hash = password_hash
            return True

        if not await self.guesses.judge(account, address, trade) or account is None:
            raise Refusal(Reason.BAD_RECOVERY_CODE)
        await self._club.door.remove(account.id, Departure.REPLACED, "Your password was changed.")
        return account

    async def export(self, account: Account) -> dict[str, Any]:
        data = await personal_data.read_personal_data(self._database, account.id)
        return data | {"matches": f"/api/v1/users/{account.name}/matches.zip"}

    async def set_email(self, member: Member, email: str | None) -> None:
        """The address is public, as on FIBS."""
        if email is not None:
            require_voice(member)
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

    async def _hash(self, password: str, address: str | None) -> str:
        async with self.passwords.turn(self._limits.source(address)):
            return await self.passwords.hash(password)

    async def _is_password(
        self, account: Account | None, password: str, address: str | None
    ) -> bool:
        async def verify() -> bool:
            stored = account and account.password_hash
            return await self.passwords.verify(stored, password) if stored else False

        return await self.guesses.judge(account, address, verify)
