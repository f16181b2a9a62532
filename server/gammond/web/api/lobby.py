"""The server at a glance: the best players, who is on, and what is being played."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from gammond.protocols.json import wire
from gammond.protocols.json.shapes import status_json
from gammond.rules.rating import LIVE_POOL
from gammond.store.history import page_of
from gammond.store.rankings import Board, Place
from gammond.web.api.listings import MatchHeading, Next, cursor_of
from gammond.web.api.queries import IN_TURN, NEXT_PAGE, Cursor, Limit, Pool
from gammond.web.archives import ThePlayers
from gammond.web.context import TheServices

router = APIRouter(tags=["lobby"])

_PLACE = r"^[0-9]{1,9}_-?[0-9]{1,9}\.[0-9]{1,20}_[0-9]{1,18}$"


class RankedPlayer(BaseModel):
    rank: int
    name: str
    display_name: str | None
    rating: float
    provisional: bool
    experience: int
    wins: int
    losses: int
    bot: bool


class Leaderboard(BaseModel):
    players: list[RankedPlayer]
    next: Next


class Online(BaseModel):
    total: int
    players: list[wire.Player]
    next: Next


class LiveMatch(MatchHeading):
    watchers: int


class LiveMatches(BaseModel):
    matches: list[LiveMatch]
    next: Next


@router.get("/leaderboard", dependencies=[IN_TURN])
async def read_leaderboard(
    players: ThePlayers,
    min_experience: Annotated[int, Query(ge=0, lt=2**31)] = 1,
    cursor: Annotated[str | None, Query(pattern=_PLACE, description=NEXT_PAGE)] = None,
    limit: Limit = 50,
    pool: Pool = LIVE_POOL,
    board: Annotated[Board, Query(description="`people` are the active ones.")] = Board.ALL,
) -> Leaderboard:
    """Players by rating. By default, all who have finished a rated match."""
    after = None
    if cursor:
        rank, rating, user_id = cursor.split("_")
        after = Place(int(rank), float(rating), int(user_id))
    found = await players.best(
        limit + 1, min_experience=min_experience, after=after, pool=pool, board=board
    )
    return Leaderboard(
        players=[RankedPlayer(**player._asdict(), bot=player.is_bot) for player in found[:limit]],
        next="_".join(map(str, found[limit - 1].place)) if len(found) > limit else None,
    )


@router.get("/online")
async def read_online(
    services: TheServices,
    cursor: Annotated[str, Query(description=NEXT_PAGE)] = "",
    limit: Limit = 50,
) -> Online:
    """Who is logged in, over any protocol, by name."""
    found = services.directory.page(cursor, limit + 1)
    return Online(
        total=len(services.directory),
        players=[status_json(status) for status in found[:limit]],
        next=found[limit - 1].name if len(found) > limit else None,
    )


@router.get("/live")
async def read_live_matches(
    services: TheServices, cursor: Cursor = None, limit: Limit = 50
) -> LiveMatches:
    """The matches in play, newest first."""
    found = await services.lobby.live_matches(cursor, limit + 1)
    page = page_of(found, limit, lambda table: table.info.id)
    matches = [
        LiveMatch(
            id=table.info.id,
            players=table.info.players,
            length=table.info.terms.length,
            terms=table.info.terms,
            score=table.score,
            watchers=table.watchers,
        )
        for table in page.items
    ]
    return LiveMatches(matches=matches, next=cursor_of(page.next))
