"""Looking around."""

from datetime import datetime

from pydantic import Field
from typing_extensions import TypedDict

from gammond.engine.skills import ROSTER
from gammond.protocols.json import shapes, wire
from gammond.protocols.json.command_table import Access, command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request
from gammond.rules.variants.names import Variant

_RESULTS = 8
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


class PlayerPage(TypedDict):
    players: list[wire.Player]
    count: int
    next: str | None


class HouseBot(wire.Player):
    pr: float
    variants: list[Variant]


class HouseBots(TypedDict):
    bots: list[HouseBot]


class MatchPage(TypedDict):
    matches: list[wire.LiveMatch]
    next: int | None


class Profile(TypedDict):
    name: str
    display_name: str | None
    rating: float
    experience: int
    bot: bool
    email: str | None
    address: str | None
    last_login: datetime | None
    last_logout: datetime | None
    completion_rate: float | None
    saved_matches: int
    status: wire.Player | None


class PastLogin(TypedDict):
    name: str
    at: datetime | None


class PastLogins(TypedDict):
    logins: list[PastLogin]


class WonMatch(wire.LiveMatch):
    winner: int


class RecentResults(TypedDict):
    matches: list[WonMatch]


@command("who", Who, Access.ANYONE)
async def who(connection: JsonConnection, request: Who) -> PlayerPage:
    """A page of those logged in, by name."""
    directory, prefix = connection.services.directory, request.prefix.lower()
    page = directory.page(max(request.after.lower(), prefix), request.limit)
    if request.after.lower() < prefix and (namesake := directory.status_of(prefix)):
        page = [namesake, *page][: request.limit]  # a page begins after its cursor
    page = [status for status in page if status.name.lower().startswith(prefix)]
    return {
        "players": [shapes.status_json(status) for status in page],
        "count": len(directory),
        "next": page[-1].name if len(page) == request.limit else None,
    }


@command("bots", Request, Access.ANYONE)
async def bots(connection: JsonConnection, request: Request) -> HouseBots:
    """The house bots that are logged in, weakest first."""
    return {
        "bots": [
            {**shapes.status_json(status), "pr": bot.pr, "variants": [*filter(bot.plays, Variant)]}
            for bot in sorted(ROSTER, key=lambda bot: -bot.pr)
            if (status := connection.services.directory.status_of(bot.name))
        ]
    }


@command("matches", LiveMatches, Access.ANYONE)
async def matches(connection: JsonConnection, request: LiveMatches) -> MatchPage:
    """A page of the matches in play, newest first."""
    tables = await connection.services.lobby.live_matches(request.before, request.limit)
    return {
        "matches": [shapes.live_match_json(table.info, table.score) for table in tables],
        "next": tables[-1].info.id if len(tables) == request.limit else None,
    }


@command("recent_results", Request)
async def recent_results(connection: JsonConnection, request: Request) -> RecentResults:
    """The matches that were won last."""
    return {
        "matches": [
            {
                "match": match.id,
                "players": match.players,
                "terms": shapes.terms_json(match.terms),
                "score": match.score,
                "winner": match.winner,
            }
            for match in await connection.services.history.latest_results(_RESULTS)
            if match.winner is not None
        ]
    }


@command("subscribe", Subscribe)
async def subscribe(connection: JsonConnection, request: Subscribe) -> None:
    """Start or stop the `lobby` messages."""
    connection.listener = connection.listener._replace(wants_lobby=request.lobby)


@command("whois", Named)
async def whois(connection: JsonConnection, request: Named) -> Profile:
    """About any player, logged in or not."""
    services = connection.services
    account = await services.accounts.named(request.name, deleted_too=True)
    found, status = (
        await services.lobby.profile(account),
        services.directory.status_of(account.name),
    )
    return {
        "name": account.name,
        "display_name": account.display_name,
        "rating": account.rating,
        "experience": account.experience,
        "bot": account.is_bot,
        "email": account.email,
        "address": account.last_address
        if connection.me.account.may_see_address(account.name)
        else None,
        "last_login": account.last_login_at,
        "last_logout": account.last_logout_at,
        "completion_rate": found.completion_rate,
        "saved_matches": len(found.saved),
        "status": status and shapes.status_json(status),
    }


@command("last", Request)
async def last(connection: JsonConnection, request: Request) -> PastLogins:
    """The latest logins."""
    accounts = await connection.services.accounts.recent_logins(20)
    return {"logins": [{"name": each.name, "at": each.last_login_at} for each in accounts]}
