"""Reports, and a request for each of the staff's orders."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import create_model

from gammond.club.moderation import ORDERS, reporting
from gammond.club.moderation.orders import Order
from gammond.protocols.json.commands.company import TextTo
from gammond.protocols.json.requests import Reply, Request, command

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection


@command("report", TextTo)
async def report(connection: JsonConnection, request: TextTo) -> Reply:
    """Tell the staff about a player."""
    club, account = connection.club, connection.me.account
    return {"report": await reporting.report(club, account, request.name, request.text)}


def _declare(order: Order) -> None:
    async def give(connection: JsonConnection, request: Request) -> Reply:
        arguments = request.model_dump(exclude=set(Request.model_fields))
        answer = await order.give(connection.club, connection.me.account, arguments)
        return {"message": answer.text, **answer.data}

    give.__doc__ = order.help
    fields: dict[str, Any] = {
        name: (field.annotation, field) for name, field in order.arguments.model_fields.items()
    }
    command(order.name, create_model(order.name, __base__=Request, **fields))(give)


for each in ORDERS.values():
    if each.role:
        _declare(each)
