"""One's own account."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from gammond.protocols.json import shapes
from gammond.protocols.json.requests import Reply, Request, command

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection


class SetPreferences(Request):
    set: dict[str, Any] = Field(default_factory=dict)


class ChangeAccount(Request):
    email: str | None = None
    bot: bool | None = None


class ChangePassword(Request):
    old: str
    new: str


@command("preferences", SetPreferences)
async def preferences(connection: JsonConnection, request: SetPreferences) -> Reply:
    """Change any toggles and variables, and get them all."""
    if request.set:
        await connection.club.accounts.set_preferences(connection.me, **request.set)
    return {"preferences": connection.me.preferences}


@command("account", ChangeAccount)
async def account(connection: JsonConnection, request: ChangeAccount) -> Reply:
    """Set or clear the public email address, or flag the account as a bot."""
    accounts, member = connection.club.accounts, connection.me
    if "email" in request.model_fields_set:
        await accounts.set_email(member, request.email or None)
    if request.bot is not None:
        await accounts.set_bot_flag(member, request.bot)
    return {"you": shapes.account_json(member)}


@command("password", ChangePassword)
async def password(connection: JsonConnection, request: ChangePassword) -> Reply:
    """Change the password. Every token is revoked, and the reply has a new one."""
    accounts, member = connection.club.accounts, connection.me
    await accounts.change_password(member, request.old, request.new)
    connection.token = await accounts.issue_token(member.account)
    return {"token": connection.token}
