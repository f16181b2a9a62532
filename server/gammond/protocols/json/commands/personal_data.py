"""Getting a recovery code, a copy of one's data, or rid of one's account."""

from typing import Any

from typing_extensions import TypedDict

from gammond.protocols.json.command_table import command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request


class Confirmed(Request):
    password: str = ""


class RecoveryCode(TypedDict):
    code: str


class Exported(TypedDict):
    data: dict[str, Any]


@command("recovery_code", Confirmed)
async def recovery_code(connection: JsonConnection, request: Confirmed) -> RecoveryCode:
    """A code that sets a new password once. It replaces any earlier one."""
    login, account = connection.services.login, connection.me.account
    return {"code": await login.new_recovery_code(account, request.password, connection.address)}


@command("export_account", Request)
async def export_account(connection: JsonConnection, request: Request) -> Exported:
    """What is stored about you, with a list of your matches."""
    return {"data": await connection.services.personal_data.export(connection.me.account)}


@command("delete_account", Confirmed)
async def delete_account(connection: JsonConnection, request: Confirmed) -> None:
    """Concede your unfinished matches, delete your account for good, and close."""
    await connection.services.personal_data.delete_own(
        connection.me.account,
        request.password,
        connection.address,
        confirm=lambda: connection.answer(None),
    )
