"""The results of matches that ended while their player was not at the table."""

from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from gammond.store.tables.base import MAX_ID
from gammond.web.api.listings import ListedMatch
from gammond.web.archives import TheHistory
from gammond.web.context import Caller

router = APIRouter(prefix="/account/results", tags=["account"])


class OwnRating(BaseModel):
    before: float
    after: float


class UnseenResult(ListedMatch):
    rating: OwnRating | None = Field(description="Yours; null if the match was not rated.")


class UnseenResults(BaseModel):
    results: list[UnseenResult]


@router.get("")
async def read_unseen_results(
    me: Caller,
    history: TheHistory,
    also: Annotated[
        int | None, Query(ge=1, le=MAX_ID, description="One more of your matches, if it has ended.")
    ] = None,
) -> UnseenResults:
    """The latest 20 that you have not dismissed, newest first."""
    return UnseenResults(
        results=[
            UnseenResult.of(match, rating=rating and OwnRating(before=rating[0], after=rating[1]))
            for match, rating in await history.unseen_results(me.id, also)
        ]
    )


@router.delete("/{match}", status_code=204)
async def dismiss_result(
    match: Annotated[int, Path(ge=1, le=MAX_ID)], me: Caller, history: TheHistory
) -> None:
    """Take a match off that list."""
    await history.dismiss_result(me.id, match)
