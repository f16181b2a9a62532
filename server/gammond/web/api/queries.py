"""What several routes read from an address: a player, a match, a filter, a place in a list."""

from collections.abc import AsyncIterator
from datetime import date
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import Depends, Query

from gammond.model.accounts import Account
from gammond.model.preferences import timezones
from gammond.model.refusals import Reason, Refusal
from gammond.rules.rating import POOLS
from gammond.store.history import MatchFilter, Result
from gammond.store.matches import MatchSummary
from gammond.store.tables.base import MAX_ID
from gammond.web.archives import TheLibrary, ThePlayers
from gammond.web.context import Viewer

NEXT_PAGE = "The `next` of the page before."
EARLIEST_DAY = date(1970, 1, 1)

Limit = Annotated[int, Query(ge=1, le=100, description="The most entries on a page.")]
Cursor = Annotated[int | None, Query(ge=1, le=MAX_ID, description=NEXT_PAGE)]
_Day = Annotated[date | None, Query(ge=EARLIEST_DAY, description="A day in `tz`, itself included.")]


def find_zone(name: str) -> ZoneInfo | None:
    known = timezones().get(name.lower())
    return ZoneInfo(known) if known else None


async def _browsing(library: TheLibrary) -> AsyncIterator[None]:
    async with library.browsing:
        yield


async def _player(name: str, library: TheLibrary) -> Account:
    return await library.player(name)


async def _match(match_id: int, library: TheLibrary, viewer: Viewer) -> MatchSummary:
    return await library.find(match_id, viewer.id if viewer else None)


async def _filter(
    players: ThePlayers,
    opponent: str | None = None,
    result: Result | None = None,
    since: _Day = None,
    until: _Day = None,
    tz: Annotated[str, Query(description="An IANA time zone, such as `Europe/Berlin`.")] = "UTC",
) -> MatchFilter:
    if (zone := find_zone(tz)) is None:
        raise Refusal(Reason.BAD_REQUEST, "'tz' must be a time zone such as Europe/Berlin")
    name = (opponent or "").strip()
    opponent_id = (await players.opponent(name)).id if name else None
    return MatchFilter(opponent_id, result, since, until, zone)


IN_TURN = Depends(_browsing, scope="function")
"""For a route that reads lists from the database: it waits behind others of its kind."""
ThePlayer = Annotated[Account, Depends(_player)]
TheMatch = Annotated[MatchSummary, Depends(_match)]
Wanted = Annotated[MatchFilter, Depends(_filter)]


Pool = Annotated[
    str, Query(pattern=f"^({'|'.join(POOLS)})$", description="Which rating: each kind has its own.")
]
