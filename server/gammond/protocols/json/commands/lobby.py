"""Looking around."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from gammond.club.profiles import profile
from gammond.engine.skills import ROSTER
from gammond.protocols.json import shapes
from gammond.protocols.json.requests import Access, Reply, Request, command
from gammond.store.accounts import recent_logins

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection

_PAGE = Field(default=100, ge=1, le=200)


class Who(Request):
    after: str = ""
    prefix: str = ""
    limit: int = _PAGE


class LiveMatches(Request):
    before: int | None = None
    limit: int = _PAGE


class Subscribe(Request):
    lobby: bool = True


class Named(Request):
    name: str


@command("who", Who, Access.ANYONE)
async def who(connection: JsonConnection, request: Who) -> Reply:
    """A page of those logged in, by name."""
    roster, prefix = connection.club.roster, request.prefix.lower()
    members = roster.page(max(request.after.lower(), prefix), request.limit)
    if request.after.lower() < prefix and (namesake := roster.get(prefix)):
        members = [namesake, *members][: request.limit]  # a page begins after its cursor
    members = [member for member in members if member.name.lower().startswith(prefix)]
    return {
        "players": [shapes.status_json(member.status()) for member in members],
        "count": len(roster),
        "next": members[-1].name if len(members) == request.limit else None,
    }


@command("bots", Request, Access.ANYONE)
async def bots(connection: JsonConnection, request: Request) -> Reply:
    """The house bots that are logged in, weakest first."""
    return {
        "bots": [
            shapes.status_json(member.status()) | {"pr": bot.pr}
            for bot in sorted(ROSTER, key=lambda bot: -bot.pr)
            if (member := connection.club.roster.get(bot.name))
        ]
    }


@command("matches", LiveMatches, Access.ANYONE)
async def matches(connection: JsonConnection, request: LiveMatches) -> Reply:
    """A page of the matches in play, newest first."""
    tables = connection.club.hall.page(request.before, request.limit)
    return {
        "matches": [shapes.live_match_json(table.info, table.match) for table in tables],
        "next": tables[-1].info.id if len(tables) == request.limit else None,
    }


@command("subscribe", Subscribe)
async def subscribe(connection: JsonConnection, request: Subscribe) -> Reply:
    """Start or stop the `lobby` messages."""
    connection.listener = connection.listener._replace(wants_lobby=request.lobby)
    return None


@command("whois", Named)
async def whois(connection: JsonConnection, request: Named) -> Reply:
    """About any player, logged in or not."""
    found = await profile(connection.club, request.name)
    account = found.account
    return {
        "name": account.name,
        "rating": account.rating,
        "experience": account.experience,
        "bot": account.is_bot,
        "email": account.email,
        "address": account.last_address if connection.me.may_see_address(account.name) else None,
        "last_login": account.last_login_at,
        "last_logout": account.last_logout_at,
        "completion_rate": found.completion_rate,
        "saved_matches": len(found.saved),
        "status": found.status and shapes.status_json(found.status),
    }


@command("last", Request)
async def last(connection: JsonConnection, request: Request) -> Reply:
    """The latest logins."""
    accounts = await recent_logins(connection.club.database, 20)
    return {"logins": [{"name": each.name, "at": each.last_login_at} for each in accounts]}
