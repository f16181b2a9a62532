"""Reports, and a command for each of the staff's orders."""

import textwrap

from gammond.moderation.orders import FREE_TEXT, Order
from gammond.moderation.staff import ORDERS
from gammond.protocols.fibs.command_table import command, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection

_IN_FIBS = ("alert", "shutdown")


@command("report", "NAME TEXT", repeatable=False)
async def report(connection: TextConnection, arguments: str) -> Reply:
    """Tell the staff about a player who cheats or is abusive."""
    name, text = split_word(arguments)
    if not text:
        return "** usage: report NAME TEXT"
    number = await connection.services.reporting.file(connection.me.account, name, text)
    return f"Thank you. The staff have your report, #{number}."


def _declare(order: Order) -> None:
    fields = order.arguments.model_fields
    usage = " ".join(
        name.upper() if field.is_required() else f"[{name.upper()}]"
        for name, field in fields.items()
    )
    required = sum(field.is_required() for field in fields.values())

    async def give(connection: TextConnection, arguments: str) -> Reply:
        services, account = connection.services, connection.me.account
        services.staff.check_role(order.name, account)  # before any word about usage
        given = {}
        for name in fields:
            value, arguments = (arguments, "") if name in FREE_TEXT else split_word(arguments)
            if value:
                given[name] = value
        if arguments or len(given) < required:
            return f"** usage: {order.name} {usage}"
        answer = await services.staff.give(order.name, account, given)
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
