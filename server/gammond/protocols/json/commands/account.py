"""One's own account."""

from typing import Any

from pydantic import Field
from typing_extensions import TypedDict

from gammond.accounts.accounts import check_display_name
from gammond.model.preferences import Preferences
from gammond.protocols.json import shapes, wire
from gammond.protocols.json.command_table import command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request


class SetPreferences(Request):
    set: dict[str, Any] = Field(default_factory=dict)


class ChangeAccount(Request):
    email: str | None = None
    bot: bool | None = None
    display_name: str | None = None


class ChangePassword(Request):
    old: str
    new: str


class AllPreferences(TypedDict):
    preferences: Preferences


class OwnAccount(TypedDict):
    you: wire.You


class NewToken(TypedDict):
    token: str


@command("preferences", SetPreferences)
async def preferences(connection: JsonConnection, request: SetPreferences) -> AllPreferences:
    """Change any toggles and variables, and get them all."""
    if request.set:
        await connection.services.accounts.set_preferences(connection.me.account, **request.set)
    return {"preferences": connection.me.preferences}


@command("account", ChangeAccount)
async def account(connection: JsonConnection, request: ChangeAccount) -> OwnAccount:
    """Set or clear the display name or the public email address, or flag the account as a bot."""
    accounts, member = connection.services.accounts, connection.me
    renames = "display_name" in request.model_fields_set
    if renames:  # first, since a refused request changes nothing
        check_display_name(member.account, request.display_name or "")
    if "email" in request.model_fields_set:
        await accounts.set_email(member.account, request.email or None)
    if renames:
        await accounts.set_display_name(member.account, request.display_name or "")
    if request.bot is not None:
        await accounts.set_bot_flag(member.account, request.bot)
    return {"you": shapes.account_json(member)}


@command("password", ChangePassword)
async def password(connection: JsonConnection, request: ChangePassword) -> NewToken:
    """Change the password. Other connections close, and the reply has the one valid token."""
    services, me = connection.services, connection.me
    account = await services.login.change_password(
        me.account, request.old, request.new, connection.address, spared=me.key
    )
    token = connection.token = await services.login.issue_token(account)
    services.sessions.rely_on(me, connection.token)
    return {"token": token}
