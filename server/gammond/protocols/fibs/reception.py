"""The conversation before login: the banner, the three ways in, and registration.

No command can be reached from here, which is what keeps a private site private.
"""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from gammond.model.accounts import Account
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import one_word
from gammond.model.views import Arrival
from gammond.protocols.fibs import greeting
from gammond.protocols.fibs.command_table import find_command, split_word
from gammond.protocols.fibs.connection import TextConnection
from gammond.protocols.fibs.habits import USUAL, Habits, habits_of
from gammond.protocols.fibs.terminal import PROMPT, Mode
from gammond.rules.actions import Departure

Step: TypeAlias = Callable[[str], Awaitable[None]]

_MOST_FAILURES = 3  # some clients send the same wrong password at every prompt
# Early versions of Gibbon give 9999 as their version of CLIP.
_CLIP_LOGIN = re.compile(r"login +(\S.{0,99}?) +(1[0-9]{3}|9999) +(\S+) +(.+)", re.IGNORECASE)
_AUTOLOGIN = re.compile(r"connect +(\S+) +(.+)", re.IGNORECASE)
_RECOVERY = re.compile(r"recover +(\S+) +(.+)", re.IGNORECASE)
_RESET = re.compile(r"recover +(\S+@\S+)", re.IGNORECASE)
_ABOUT_THE_CODE = (Reason.NEEDS_OTP, Reason.BAD_OTP)
_NEEDS_FIBS_PASSWORD = (
    "You have a second factor, so give this client your password for FIBS clients."
)
_PROMPT_WORD = re.compile(r"(login|password):", re.IGNORECASE)  # a client would answer it
_MISMATCH = "** The two passwords were not identical. Please give them again. Password: "

# Clients wait for the last line of the banner, and for the first and last of the guest's welcome.
_TITLE = "   {site}: backgammon, in the manner of FIBS"
_BANNER = (
    "",
    "   New here? Type guest to register.",
    "   One account per person only!",
    "",
)
_GUEST_WELCOME = (
    "Welcome to FIBS. You just logged in as guest.",
    "This server is gammond, which speaks the language of FIBS.",
    "To register, type 'name' and the name that you want, as in 'name alice'.",
    "A name is made of up to 20 letters or underscores. Type 'bye' to leave.",
    "ONE USERNAME PER PERSON ONLY!!!",
)


class Reception:
    """Each step takes one line, and first sets the step to fall back on if it is refused."""

    def __init__(self, connection: TextConnection) -> None:
        self._connection = connection
        self._accounts = connection.services.login
        self._failures = 0
        self.step: Step = self._login
        self.cancel: Callable[[], None] = self._ask_for_login
        """Go back to the last open prompt, as Ctrl-C does."""

    def open(self) -> None:
        title = _TITLE.format(site=self._connection.services.house_rules.site.name)
        self._connection.say("", _PROMPT_WORD.sub(r"\1 -", title), *_BANNER)
        self._ask_for_login()

    def _ask(self, prompt: str, step: Step, *, secret: bool = False) -> None:
        self.step = step
        self._connection.terminal.ask(prompt, secret=secret)

    def _ask_for_login(self) -> None:
        self._ask("login: ", self._login)

    async def _login(self, line: str) -> None:
        if line.lower() == "guest":
            self._connection.terminal.new_line()
            self._connection.say(*_GUEST_WELCOME)
            self.cancel = self._ask_for_name
            self._ask_for_name()
        elif " " in line:
            self._connection.terminal.new_line()
            await self._login_in_one_line(line)
        elif line:
            self._ask("password: ", partial(self._password, line), secret=True)

    async def _login_in_one_line(self, line: str) -> None:
        """A client takes the repeated prompt for the refusal, and expects no other."""
        if login := _CLIP_LOGIN.fullmatch(line):
            client, version, name, password = login.groups()
            if proof := await self._authenticate(name, password):
                habits = habits_of(f"login {client}")
                await self._enter(*proof, Mode.CLIP, habits, one_word(client), int(version))
        elif login := _AUTOLOGIN.fullmatch(line):
            if proof := await self._authenticate(*login.groups()):
                await self._enter(*proof, Mode.AUTOLOGIN, habits_of(f"connect {proof[0].name}"))
        elif reset := _RESET.fullmatch(line):
            addresses = self._connection.services.notifications.addresses
            await addresses.ask_for_reset(reset[1], self._connection.address)
            self._connection.say(Phrase.RESET_ASKED().in_english())
        elif recovery := _RECOVERY.fullmatch(line):
            self._connection.say("Choose a new password.")
            self._ask_for_password(partial(self._recover, *recovery.groups()))
        else:
            self._count_failure()

    async def _recover(self, name: str, code: str, password: str, otp: str = "") -> None:
        address = self._connection.address
        try:
            account = await self._accounts.recover(name, code, password, address, otp)
        except Refusal as refusal:
            self._refuse(refusal, partial(self._recover, name, code, password))
        else:
            await self._enter(account, False, Mode.TELNET)

    async def _password(self, name: str, password: str, otp: str = "") -> None:
        self._ask_for_login()
        address = self._connection.address
        try:
            proof = await self._accounts.authenticate_text(name, password, address, otp)
        except Refusal as refusal:
            if refusal.reason is Reason.BAD_LOGIN:
                self._count_failure()
                self._connection.say("** Wrong name or password. If you are new here, type guest.")
            elif refusal.reason in _ABOUT_THE_CODE:
                self._refuse(refusal, partial(self._password, name, password))
            else:
                self._connection.dismiss(Departure.REMOVED, str(refusal))
        else:
            await self._enter(*proof, Mode.TELNET)

    def _refuse(self, refusal: Refusal, with_code: Step) -> None:
        """Say why and, if a code from the second factor would help, ask for one."""

        async def take_code(otp: str) -> None:
            self._ask_for_login()
            if otp:
                await with_code(otp)

        self._connection.say(f"** {refusal}")
        if refusal.reason in _ABOUT_THE_CODE:
            self._ask("code: ", take_code, secret=True)
        if refusal.reason is not Reason.NEEDS_OTP:
            self._count_failure()

    async def _authenticate(self, name: str, password: str) -> tuple[Account, bool] | None:
        try:
            return await self._accounts.authenticate_text(name, password, self._connection.address)
        except Refusal as refusal:
            if refusal.reason is Reason.BAD_LOGIN:
                self._count_failure()
            elif refusal.reason is Reason.NEEDS_OTP:
                self._connection.dismiss(Departure.REMOVED, _NEEDS_FIBS_PASSWORD)
            else:
                self._connection.dismiss(Departure.REMOVED, str(refusal))
            return None

    def _count_failure(self, last_words: str = "Too many failed logins.") -> None:
        self._failures += 1
        if self._failures >= _MOST_FAILURES:
            self._connection.dismiss(Departure.REMOVED, last_words)

    async def _enter(
        self,
        account: Account,
        by_fibs_password: bool,
        mode: Mode,
        habits: Habits = USUAL,
        client: str | None = None,
        clip_version: int = 0,
    ) -> None:
        connection = self._connection
        arrival = Arrival(connection.address, client, by_fibs_password=by_fibs_password)
        welcome = await connection.enter(account, arrival, mode, clip_version, habits)
        await greeting.greet(connection, account, welcome.replaced_another)
        await connection.settle_in()

    def _ask_for_name(self) -> None:
        self._ask(PROMPT, self._name)

    async def _name(self, line: str) -> None:
        word, wish = split_word(line)
        if word.lower() == "name" and wish:
            await self._choose_name(wish)
        elif word and (command := find_command(word)) and command.name == "bye":
            self._connection.dismiss(Departure.LOGGED_OUT)
        elif line:
            self._connection.say("** Type 'name' and the name that you want, or 'bye' to leave.")

    async def _choose_name(self, wish: str) -> None:
        connection = self._connection
        by_invitation = connection.services.house_rules.registration == "invitation"
        name, code = split_word(wish) if by_invitation else (wish, "")
        await self._accounts.check_admission(connection.address, code or None)
        try:
            await self._accounts.check_name_is_free(name)
        except Refusal:
            connection.terminal.new_line()  # KBackgammon misses a refusal that follows `> `
            raise
        self._ask_for_password(partial(self._register, name, code or None))
        connection.terminal.hide_typing()  # Gibbon strips a code only at the start of a read
        connection.say(
            f"Your name will be {name}",
            "Type in no password and hit Enter/Return if you want to change it now.",
        )

    def _ask_for_password(self, then: Step, prompt: str = "Please give your password: ") -> None:
        self.step = partial(self._new_password, then)
        self._connection.terminal.ask(prompt, secret=True, twice=True)

    async def _new_password(self, then: Step, password: str) -> None:
        if not password:
            self._connection.say("** No password given. Please choose a new name")
            self.cancel()
            return
        self._ask_for_password(then)
        try:
            self._accounts.check_password(password)
        except Refusal as refusal:
            self._count_failure(str(refusal))  # KBackgammon would repeat it for ever
            raise
        retyped = partial(self._retyped_password, then, password)
        self._ask("Please retype your password: ", retyped, secret=True)

    async def _retyped_password(self, then: Step, password: str, retyped: str) -> None:
        if retyped == password:
            self.cancel()
            await then(password)
        else:
            self._ask_for_password(then, _MISMATCH)

    async def _register(self, name: str, code: str | None, password: str) -> None:
        connection = self._connection
        account = await self._accounts.register(name, password, connection.address, code=code)
        await connection.enter(account, Arrival(connection.address), Mode.TELNET)
        connection.say("You are registered.", "Type 'help beginner' to get started.")
        await connection.settle_in()
