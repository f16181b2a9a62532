"""A player's profile and history. Nothing private is here, so none of it needs a login."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from gammond.formats.writing import Format
from gammond.model.accounts import Kind
from gammond.rules.rating import LIVE_POOL
from gammond.web.api.downloads import ZIP, answers_with, as_download
from gammond.web.api.listings import ListedMatch, Next, cursor_of
from gammond.web.api.queries import IN_TURN, Cursor, Limit, Pool, ThePlayer, Wanted
from gammond.web.archives import TheHistory, TheLibrary, ThePlayers
from gammond.web.context import TheServices
from gammond.web.reader import TheReader

router = APIRouter(prefix="/users/{name}", tags=["players"], dependencies=[IN_TURN])


class PoolRating(BaseModel):
    pool: str
    rating: float
    experience: int
    wins: int
    losses: int


class User(BaseModel):
    name: str
    display_name: str | None = Field(description="Not unique: show it only beside `name`.")
    rating: float
    provisional: bool = Field(description="Whether the rating rests on too few matches as yet.")
    experience: int
    wins: int
    losses: int
    other_ratings: list[PoolRating] = Field(description="Such as that of correspondence matches.")
    completion_rate: float | None = Field(
        description="The share of their matches that they did not desert, from 0 to 1."
    )
    saved_matches: int = Field(description="How many of their matches can be resumed.")
    blamed_matches: int = Field(description="How many of those wait for this player.")
    pr: float | None = Field(description="Performance rating over all analysed matches.")
    analysed_matches: int
    guest: bool
    bot: bool
    house_bot: bool
    online: bool
    created_at: datetime
    last_login_at: datetime | None


class History(BaseModel):
    matches: list[ListedMatch]
    next: Next


class RatingChange(BaseModel):
    match: int
    opponent: str
    reason: str = Field(description="`result`, unless a moderator made the change.")
    before: float
    after: float
    experience: int = Field(description="After the change.")
    at: datetime


class RatingHistory(BaseModel):
    changes: list[RatingChange]
    next: Next


class HeadToHead(BaseModel):
    name: str
    opponent: str
    matches: int = Field(description="All that the two have begun.")
    wins: int
    losses: int


@router.get("")
async def read_user(
    player: ThePlayer, services: TheServices, history: TheHistory, players: ThePlayers
) -> User:
    """A player's profile. Names are found in any letter case."""
    found = await services.lobby.profile(player)
    career = await history.career(player.id)
    return User(
        name=player.name,
        display_name=player.display_name,
        rating=player.rating,
        provisional=player.is_provisional,
        experience=player.experience,
        wins=player.wins,
        losses=player.losses,
        other_ratings=[
            PoolRating(**each._asdict()) for each in await players.ratings_of(player.id)
        ],
        completion_rate=found.completion_rate,
        saved_matches=len(found.saved),
        blamed_matches=found.blamed,
        pr=career.pr,
        analysed_matches=career.matches,
        guest=player.is_guest,
        bot=player.is_bot,
        house_bot=player.kind is Kind.HOUSE_BOT,
        online=services.directory.with_id(player.id) is not None,
        created_at=player.created_at,
        last_login_at=player.last_login_at,
    )


@router.get("/matches")
async def read_history(
    player: ThePlayer, wanted: Wanted, history: TheHistory, cursor: Cursor = None, limit: Limit = 20
) -> History:
    """The matches that a player began here, newest first."""
    page = await history.matches(player.id, wanted, before=cursor, limit=limit)
    return History(matches=list(map(ListedMatch.of, page.items)), next=cursor_of(page.next))


@router.get("/matches.zip", **answers_with(ZIP))
async def export_history(
    player: ThePlayer,
    wanted: Wanted,
    library: TheLibrary,
    reader: TheReader,
    to: Annotated[Format, Query(alias="format")] = Format.MAT,
) -> StreamingResponse:
    """The same matches, a file for each, in one zip that is sent as it is made."""
    pieces = library.zip(library.all_of(player.id, wanted), to, pay=reader.pay)
    return StreamingResponse(pieces, media_type=ZIP, headers=as_download(f"{player.name}.zip"))


@router.get("/ratings")
async def read_rating_history(
    player: ThePlayer,
    history: TheHistory,
    cursor: Cursor = None,
    limit: Limit = 100,
    pool: Pool = LIVE_POOL,
) -> RatingHistory:
    """The changes of a player's rating, newest first."""
    page = await history.ratings(player.id, before=cursor, limit=limit, pool=pool)
    changes = [RatingChange(**point._asdict(), match=point.match_id) for point in page.items]
    return RatingHistory(changes=changes, next=cursor_of(page.next))


@router.get("/versus/{opponent}")
async def read_head_to_head(
    player: ThePlayer, opponent: str, players: ThePlayers, history: TheHistory
) -> HeadToHead:
    """How a player has done against one opponent."""
    other = await players.opponent(opponent)
    tally = await history.head_to_head(player.id, other.id)
    return HeadToHead(name=player.name, opponent=other.name, **tally._asdict())
