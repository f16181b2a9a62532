"""One's own account and connection."""

from functools import partial

from pydantic_core import to_json

from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.password_prompt import HOW_TO_CANCEL, ask_password, can_ask
from gammond.protocols.fibs.refusals import Wordings
from gammond.rules.actions import Departure

_NOT_TWICE = "** Please give your new password twice."
_CONFIRMING: Wordings = {Reason.WRONG_PASSWORD: f"** {Reason.WRONG_PASSWORD.template}"}


@command("bye", aliases=("adios", "ciao", "end", "exit", "logout", "quit", "tschoe"), in_fibs=True)
async def bye(connection: TextConnection, arguments: str) -> Reply:
    """Log out. A match in play is saved."""
    connection.dismiss(Departure.LOGGED_OUT)
    return None


@command("address", "EMAIL|none", in_fibs=True)
async def address(connection: TextConnection, arguments: str) -> Reply:
    """Set the email address that everyone can see, or remove it."""
    if not arguments:
        return "** You didn't give your address."
    email = None if arguments.lower() in ("none", "-") else arguments
    connection.hold_events()
    await connection.services.accounts.set_email(connection.me.account, email)
    return f"Your email address is '{email}'." if email else "You have no email address now."


@command("password", "[OLD:NEW:NEW]", in_fibs=True, repeatable=False)
async def password(connection: TextConnection, arguments: str) -> Reply:
    """Change your password. Browsers and programs must then log in again.

    Type the command alone to keep the passwords off your screen.
    """
    if not arguments and can_ask(connection):
        ask_password(connection, "Old password: ", _ask_for_new)
        return HOW_TO_CANCEL
    old, *new = (part.strip() for part in arguments.split(":"))
    if not 1 <= len(new) <= 2:
        return "** usage: password <old password>:<new password>:<new password>"
    if len(new) == 1:
        return _NOT_TWICE
    return await _change_password(connection, new[1], old=old, new=new[0])


async def _ask_for_new(connection: TextConnection, old: str) -> Reply:
    ask_password(connection, "New password: ", partial(_ask_to_retype, old=old))
    return None


async def _ask_to_retype(connection: TextConnection, new: str, *, old: str) -> Reply:
    ask_password(connection, "New password again: ", partial(_change_password, old=old, new=new))
    return None


async def _change_password(
    connection: TextConnection, retyped: str, *, old: str, new: str
) -> Reply:
    if retyped != new:
        return _NOT_TWICE
    me = connection.me
    await connection.services.login.change_password(
        me.account, old, new, connection.address, me.key
    )
    return "Password changed."


@command("bot", "on|off")
async def bot(connection: TextConnection, arguments: str) -> Reply:
    """Tell other players whether a program plays on this account."""
    if arguments.lower() in ("on", "off"):
        connection.hold_events()
        await connection.services.accounts.set_bot_flag(
            connection.me.account, arguments.lower() == "on"
        )
    elif arguments:
        return "** Type 'bot on' or 'bot off'."
    return f"** Your account is {'' if connection.me.account.is_bot else 'not '}marked as a bot."


@command("recoverycode", "[PASSWORD]", repeatable=False, refusals=_CONFIRMING)
async def recovery_code(connection: TextConnection, arguments: str) -> Reply:
    """Get a code that lets you set a new password if you forget yours.

    It works once. A newer code or a change of password cancels it.
    Type the command alone to keep your password off your screen.
    """
    if not arguments and can_ask(connection):
        ask_password(connection, "Password: ", recovery_code)
        return HOW_TO_CANCEL
    if not arguments:
        return "** usage: recoverycode PASSWORD"
    me = connection.me
    code = await connection.services.login.new_recovery_code(
        me.account, arguments, connection.address
    )
    return [
        f"Your recovery code is {code}",
        "Keep it safe. To use it, answer the first prompt with:",
        f"  recover {me.name} {code}",
    ]


@command("exportaccount")
async def export_account(connection: TextConnection, arguments: str) -> Reply:
    """Print what is stored about you, as JSON."""
    data = await connection.services.personal_data.export(connection.me.account)
    return to_json(data, indent=2, ensure_ascii=True).decode().split("\n")


@command("deleteaccount", "[PASSWORD]", repeatable=False, refusals=_CONFIRMING)
async def delete_account(connection: TextConnection, arguments: str) -> Reply:
    """Delete your account for good.

    You lose your unfinished matches. Old ones stay in your opponents'
    histories, without your name.
    Type the command alone to keep your password off your screen.
    """
    if not arguments and can_ask(connection):
        ask_password(connection, "Password: ", delete_account)
        return ["This deletes your account for good.", HOW_TO_CANCEL]
    if not arguments:
        return "** usage: deleteaccount PASSWORD"
    await connection.services.personal_data.delete_own(
        connection.me.account, arguments, connection.address
    )
    return None
