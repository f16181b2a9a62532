"""Adding a second factor, and looking after it."""

from functools import partial

from gammond.accounts.second_factor import Asker
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.password_prompt import HOW_TO_CANCEL, ask_password, can_ask


@command(
    "secondfactor",
    "[on|off|codes|password]",
    repeatable=False,
    refusals={Reason.WRONG_PASSWORD: f"** {Reason.WRONG_PASSWORD.template}"},
)
async def second_factor(connection: TextConnection, arguments: str) -> Reply:
    """Have your logins ask for a code from an authenticator app.

    'codes' gives new backup codes, and 'password' a new password for
    FIBS clients, which cannot ask for a code.
    """
    action = arguments.lower()
    if action not in ("on", "off", "codes", "password"):
        if connection.me.account.second_factor:
            return "** You have a second factor. Type 'help secondfactor' to change it."
        return "** You have no second factor. Type 'secondfactor on' to add one."
    if not can_ask(connection):
        return "** Do this in a browser, or at a terminal with the 'telnet' toggle on."
    ask_password(connection, "Password: ", partial(_ask_for_code, action=action))
    return HOW_TO_CANCEL


async def _ask_for_code(connection: TextConnection, password: str, *, action: str) -> Reply:
    services, account = connection.services, connection.me.account
    await services.login.confirm_password(account, password, connection.address)
    lines = []
    if action == "on":
        site_name = services.notifications.site.name
        proposal = await services.login.second_factors.begin(account, site_name)
        lines = ["Give your authenticator app this key, and type its code:", f"  {proposal.secret}"]
    ask_password(connection, "Code: ", partial(_change, action=action))
    return lines


async def _change(connection: TextConnection, otp: str, *, action: str) -> Reply:
    factors, account = connection.services.login.second_factors, connection.me.account
    asker = Asker(connection.me.key)
    if action == "on":
        codes, password = await factors.confirm(account, otp, asker)
        return ["Your second factor is on.", *_backup_codes(codes), _fibs_password(password)]
    if action == "codes":
        return _backup_codes(await factors.new_backup_codes(account, otp))
    if action == "password":
        return _fibs_password(await factors.new_fibs_password(account, otp, asker))
    await factors.remove(account, otp)
    return "Your second factor is off."


def _backup_codes(codes: list[str]) -> list[str]:
    advice = "Keep these backup codes safe. Each works once, in place of the app's code:"
    return [advice, *(f"  {code}" for code in codes)]


def _fibs_password(password: str) -> str:
    return f"Your password for FIBS clients is {password}"
