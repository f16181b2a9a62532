"""Getting a recovery code, a copy of one's data, or rid of one's account."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club.deletion import delete_own_account
from gammond.protocols.json.requests import Reply, Request, command

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection


class Confirmed(Request):
    password: str = ""


@command("recovery_code", Confirmed)
async def recovery_code(connection: JsonConnection, request: Confirmed) -> Reply:
    """A code that sets a new password once. It replaces any earlier one."""
    accounts, account = connection.club.accounts, connection.me.account
    return {"code": await accounts.new_recovery_code(account, request.password, connection.address)}


@command("export_account", Request)
async def export_account(connection: JsonConnection, request: Request) -> Reply:
    """What is stored about you, apart from your matches."""
    return {"data": await connection.club.accounts.export(connection.me.account)}


@command("delete_account", Confirmed)
async def delete_account(connection: JsonConnection, request: Confirmed) -> Reply:
    """Concede your unfinished matches, delete your account for good, and close."""
    await delete_own_account(
        connection.club,
        connection.me.account,
        request.password,
        connection.address,
        confirm=lambda: connection.answer(None),
    )
    return None
