"""Reports, one's own data, and a command for each of the staff's orders."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from pydantic_core import to_json

from gammond.club.deletion import delete_own_account
from gammond.club.moderation import ORDERS, reporting
from gammond.club.moderation.desk import Desk
from gammond.club.moderation.orders import FREE_TEXT, Order
from gammond.club.refusals import Reason
from gammond.fibs.command_table import Reply, Wordings, command, split_word
from gammond.fibs.password_prompt import HOW_TO_CANCEL, ask_password, can_ask

if TYPE_CHECKING:
    from gammond.fibs.connection import TextConnection

_IN_FIBS = ("alert", "shutdown")
_CONFIRMING: Wordings = {Reason.WRONG_PASSWORD: f"** {Reason.WRONG_PASSWORD.template}"}


@command("report", "NAME TEXT", repeatable=False)
async def report(connection: TextConnection, arguments: str) -> Reply:
    """Tell the staff about a player who cheats or is abusive."""
    name, text = split_word(arguments)
    if not text:
        return "** usage: report NAME TEXT"
    number = await reporting.report(connection.club, connection.me.account, name, text)
    return f"Thank you. The staff have your report, #{number}."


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
    code = await connection.club.accounts.new_recovery_code(
        me.account, arguments, connection.address
    )
    return [
        f"Your recovery code is {code}",
        f"Keep it safe. To use it, answer the first prompt with: recover {me.name} {code}",
    ]


@command("exportaccount")
async def export_account(connection: TextConnection, arguments: str) -> Reply:
    """Print what is stored about you, as JSON."""
    data = await connection.club.accounts.export(connection.me.account)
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
    await delete_own_account(connection.club, connection.me.account, arguments, connection.address)
    return None


def _declare(order: Order) -> None:
    fields = order.arguments.model_fields
    usage = " ".join(
        name.upper() if field.is_required() else f"[{name.upper()}]"
        for name, field in fields.items()
    )
    required = sum(field.is_required() for field in fields.values())

    async def give(connection: TextConnection, arguments: str) -> Reply:
        club, account = connection.club, connection.me.account
        Desk(club, account, order.name).require(order.role)  # before any word about usage
        given = {}
        for name in fields:
            value, arguments = (arguments, "") if name in FREE_TEXT else split_word(arguments)
            if value:
                given[name] = value
        if arguments or len(given) < required:
            return f"** usage: {order.name} {usage}"
        answer = await order.give(club, account, given)
        if order.name == "alert" and connection.is_clip:  # FIBS confirms it as it does a `tell`
            return "16 {to} {text}".format_map(answer.data)
        return [f"** {line}" for line in answer.text.split("\n")]

    summary, _, details = order.help.partition("\n\n")
    more = textwrap.fill(f"{details} For {order.role}s.".strip(), 76)
    give.__doc__ = f"{summary}\n\n{more}"
    command(order.name, usage, in_fibs=order.name in _IN_FIBS, repeatable=False)(give)


for each in ORDERS.values():
    if each.role:
        _declare(each)
