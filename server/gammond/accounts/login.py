"""Registering, and proving who you are: passwords, tokens and recovery codes."""

from dataclasses import replace
from datetime import timedelta

from gammond.accounts.accounts import require_voice
from gammond.accounts.bans import Bans
from gammond.accounts.codes import hash_code, new_code
from gammond.accounts.guesses import Guesses
from gammond.accounts.house_rules import HouseRules
from gammond.accounts.limits import Limits
from gammond.accounts.passwords import Passwords
from gammond.accounts.second_factor import SecondFactors
from gammond.model.accounts import Account, Kind
from gammond.model.facts import AccountChanged, TokensRevoked
from gammond.model.names import GUEST_PREFIX, check_name, display_name_from, generated_name
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import SessionId
from gammond.rules.actions import Departure
from gammond.rules.rating import INITIAL_RATING
from gammond.runtime.bus import Bus
from gammond.runtime.settings import Settings
from gammond.store import accounts, house_rules, tokens
from gammond.store.accounts import InvitationGone
from gammond.store.database import Database
from gammond.store.ratings import set_initial_rating

MAX_PASSWORD = 256


class Login:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        bus: Bus,
        limits: Limits,
        bans: Bans,
        rules: HouseRules,
    ) -> None:
        self._settings = settings
        self._database = database
        self._bus = bus
        self._limits = limits
        self._bans = bans
        self._rules = rules
        self.passwords = Passwords(settings.cheap_password_hashes)
        self.second_factors = SecondFactors(database, bus, limits)
        self.guesses = Guesses(limits, self.passwords, hides_names=settings.private)

    async def check_name_is_free(self, name: str) -> None:
        check_name(name)
        if await accounts.find_account(self._database, name):
            raise Refusal(Reason.NAME_TAKEN, name)

    def check_password(self, password: str) -> None:
        shortest = self._settings.min_password_length
        if ":" in password:  # FIBS's `password` command could not carry it
            raise Refusal(Reason.PASSWORD_HAS_COLON)
        if len(password.strip()) < shortest:
            raise Refusal(Reason.PASSWORD_TOO_SHORT, number=shortest)
        if len(password) > MAX_PASSWORD:
            raise Refusal(Reason.PASSWORD_TOO_LONG, number=MAX_PASSWORD)

    async def check_admission(self, address: str, code: str | None = None) -> bytes | None:
        """Refuse someone who may not register now. Returns the invitation that they would use."""
        self._bans.check(None, address)
        if self._rules.registration == "open":
            return None
        if self._rules.registration == "closed":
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
        display_name: str = "",
        guest: Account | None = None,
        admitted: bool = False,
    ) -> Account:
        """The account of a `guest` becomes the registered one, and so keeps its matches.

        Whoever is `admitted` already may register whatever the house rules say.
        """
        name, shown = name.strip(), display_name_from(display_name)
        if shown == name:
            shown = None
        if guest and shown:
            require_voice(guest)
        invitation = None if admitted else await self.check_admission(address, code)
        await self.check_name_is_free(name)
        self.check_password(password)
        await self._limits.spend_in_turn(self._limits.registrations, self._limits.source(address))
        password_hash = await self._hash(password, address)
        try:
            account = await accounts.create_account(
                self._database,
                name,
                Kind.REGISTERED,
                password_hash,
                {"ready": ready},
                invitation,
                display_name=shown,
                guest_id=guest.id if guest else None,
            )
        except InvitationGone:
            raise Refusal(Reason.BAD_INVITATION_CODE) from None
        if account is None:
            raise Refusal(Reason.NAME_TAKEN, name)
        if guest and guest.id == account.id:
            changed = ("name", "display_name", "kind", "password_hash")
            fields = {field: getattr(account, field) for field in changed}
            self._bus.publish(AccountChanged(account.id, fields))
            await self._bus.settle()
        return account

    async def new_guest(self, address: str) -> Account:
        self._bans.check(None, address)
        if self._rules.registration != "open" or self._settings.private:
            raise Refusal(Reason.NO_GUESTS)
        await self._limits.spend_in_turn(self._limits.guests, self._limits.source(address))
        while True:
            name = generated_name(GUEST_PREFIX)
            account = await accounts.create_account(
                self._database, name, Kind.GUEST, preferences={"ready": True}
            )
            if account:
                return account

    async def house_bot(self, name: str, initial_rating: float = INITIAL_RATING) -> Account:
        """The account of a house bot. It has no password, so nobody else can log in as it."""
        account = await accounts.find_account(self._database, name)
        account = account or await accounts.create_account(
            self._database, name, Kind.HOUSE_BOT, preferences={"ready": True}
        )
        assert account is not None, "the name is reserved"
        await set_initial_rating(self._database, account.id, initial_rating)
        return await accounts.get_account(self._database, account.id) or account

    async def authenticate(
        self, name: str, password: str, address: str, *, otp: str = "", despite_ban: bool = False
    ) -> Account:
        account = await accounts.find_account(self._database, name)
        account = await self._prove(account, name, password, otp, address)
        if not despite_ban:
            self._bans.check(account, address)
        return account

    async def authenticate_text(
        self, name: str, password: str, address: str, otp: str = ""
    ) -> tuple[Account, bool]:
        """The text protocol also takes the FIBS password. The flag says that it was that one."""
        account = await accounts.find_account(self._database, name)
        if account and await self.second_factors.is_fibs_password(account, password):
            self._limits.logins.spend(self._limits.source(address))
            by_fibs_password = True
        else:
            account = await self._prove(account, name, password, otp, address)
            by_fibs_password = False
        self._bans.check(account, address)
        return account, by_fibs_password

    async def _prove(
        self, account: Account | None, name: str, password: str, otp: str, address: str
    ) -> Account:
        if not await self._is_password(account, password, address, name) or account is None:
            raise Refusal(Reason.BAD_LOGIN)
        if account.second_factor:
            async with self._database.transaction() as transaction:
                await self.second_factors.prove(transaction, account, otp)
        return account

    async def by_token(self, token: str, address: str) -> Account:
        account = await self.owner_of(token)
        if account.is_guest and self._settings.private:  # from before the site was made private
            raise Refusal(Reason.BAD_TOKEN)
        self._bans.check(account, address)
        return self._rules.acting(account)

    async def guest_with(self, token: str | None, address: str) -> Account | None:
        """The guest whom the token stands for, if any. A banned one is refused."""
        account = await tokens.token_owner(self._database, token) if token else None
        if account is None or not account.is_guest:
            return None
        self._bans.check(account, address)
        return account

    async def owner_of(self, token: str) -> Account:
        """Banned or not: only for what a ban does not take away, such as one's own data."""
        account = await tokens.token_owner(self._database, token)
        if account is None:
            raise Refusal(Reason.BAD_TOKEN)
        return account

    async def issue_token(self, account: Account) -> str:
        lifetime = timedelta(days=self._settings.token_days)
        token = await tokens.issue_token(self._database, account, lifetime)
        if token is None:
            raise Refusal(Reason.BAD_LOGIN)
        return token

    async def note(self, account: Account, address: str | None) -> Account:
        """Record a login. Refuses it if what proved the account no longer would."""
        current = await accounts.note_login(self._database, account, address)
        if current is None:
            raise Refusal(Reason.BAD_LOGIN)
        self._bans.check(current, address)
        return current

    async def note_logouts(self, user_ids: list[int]) -> None:
        await accounts.note_logouts(self._database, user_ids)

    async def revoke_token(self, token: str, spared: SessionId | None = None) -> None:
        """Every connection that logged in with it closes."""
        if user_id := await tokens.revoke_token(self._database, token):
            self._bus.publish(TokensRevoked(user_id, tokens.hash_secret(token), spared))

    async def revoke_all_tokens(self, account: Account, spared: SessionId) -> None:
        await tokens.revoke_all_tokens(self._database, account.id)
        self._bus.publish(TokensRevoked(account.id, spared=spared))

    async def forget_expired_tokens(self) -> None:
        await tokens.forget_expired_tokens(self._database)

    async def confirm_password(self, account: Account, password: str, address: str | None) -> None:
        """Ask again before a change that a borrowed connection should not be able to make."""
        account.require_registered()
        if not await self._is_password(account, password, address):
            raise Refusal(Reason.WRONG_PASSWORD)

    async def change_password(
        self, account: Account, old: str, new: str, address: str, spared: SessionId
    ) -> Account:
        """Also revokes every token and the recovery code, and closes the other connections."""
        await self.confirm_password(account, old, address)
        self.check_password(new)
        password_hash = await self._hash(new, address)
        async with self._database.transaction() as transaction:
            await tokens.replace_secrets(transaction, account.id, password_hash)
        return self._password_changed(account, password_hash, spared)

    async def new_recovery_code(self, account: Account, password: str, address: str | None) -> str:
        """It replaces any earlier one, and cannot be shown again."""
        await self.confirm_password(account, password, address)
        code = new_code()
        await accounts.update_account(self._database, account.id, recovery_hash=hash_code(code))
        return code

    async def recover(
        self, name: str, code: str, password: str, address: str, otp: str = ""
    ) -> Account:
        """Trade a recovery code for a new password. Whoever is in the account is put out."""
        self.check_password(password)
        account = await accounts.find_account(self._database, name)
        password_hash = ""

        async def trade() -> bool:
            nonlocal password_hash
            if account is None:
                return False
            password_hash = await self.passwords.hash(password)
            async with self._database.transaction() as transaction:
                if not await tokens.use_recovery_code(transaction, account.id, hash_code(code)):
                    return False
                self._bans.check(account, address)  # and the code is not spent
                if account.second_factor:
                    await self.second_factors.prove(transaction, account, otp)
                await tokens.replace_secrets(transaction, account.id, password_hash)
            return True

        if not await self.guesses.judge(account, address, trade, name) or account is None:
            raise Refusal(Reason.BAD_RECOVERY_CODE)
        return self._password_changed(account, password_hash)

    def _password_changed(
        self, account: Account, password_hash: str, spared: SessionId | None = None
    ) -> Account:
        self._bus.publish(AccountChanged(account.id, {"password_hash": password_hash}))
        words = Phrase.PASSWORD_CHANGED()
        self._bus.publish(TokensRevoked(account.id, None, spared, Departure.REPLACED, words))
        return replace(account, password_hash=password_hash)

    async def _hash(self, password: str, address: str | None) -> str:
        async with self.passwords.turn(self._limits.source(address)):
            return await self.passwords.hash(password)

    async def _is_password(
        self, account: Account | None, password: str, address: str | None, name: str = ""
    ) -> bool:
        async def verify() -> bool:
            stored = account and account.password_hash
            return await self.passwords.verify(stored, password) if stored else False

        return await self.guesses.judge(account, address, verify, name)
