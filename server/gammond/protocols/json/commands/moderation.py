"""Reports, and a request for each of the staff's orders."""

from typing import Any

from pydantic import create_model
from typing_extensions import TypedDict

from gammond.moderation.orders import Order
from gammond.moderation.staff import ORDERS
from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.company import TextTo
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Reply, Request


class Filed(TypedDict):
    report: int


class Answered(TypedDict, extra_items=Any):  # type: ignore[call-arg]
    """Each order adds fields of its own."""

    message: str


@command("report", TextTo)
async def report(connection: JsonConnection, request: TextTo) -> Filed:
    """Tell the staff about a player."""
    services, account = connection.services, connection.me.account
    return {"report": await services.reporting.file(account, request.name, request.text)}


def _declare(order: Order) -> None:
    async def give(connection: JsonConnection, request: Request) -> Reply:
        arguments = request.model_dump(exclude=set(Request.model_fields))
        answer = await connection.services.staff.give(order.name, connection.me.account, arguments)
        return {"message": answer.text, **answer.data}

    give.__doc__ = order.help
    fields: dict[str, Any] = {
        name: (field.annotation, field) for name, field in order.arguments.model_fields.items()
    }
    command(order.name, create_model(order.name, __base__=Request, **fields), reply=Answered)(give)


for each in ORDERS.values():
    if each.role:
        _declare(each)
