"""How the API lists matches, and how one page of any list leads to the next."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from gammond.rules.actions import Ending
from gammond.rules.terms import Terms
from gammond.store.matches import MatchStatus, MatchSummary

_AT_REST = (MatchStatus.SETTLED, MatchStatus.IMPORTED)

Next = Annotated[
    str | None,
    Field(description="Send it as `cursor` for the next page. Null on the last page."),
]


def cursor_of(key: int | None) -> str | None:
    return None if key is None else str(key)


class MatchHeading(BaseModel):
    """Pairs are by seat."""

    id: int
    players: tuple[str, str]
    length: int = Field(description="0 for an unlimited session.")
    terms: Terms
    score: tuple[int, int]


class ListedMatch(MatchHeading):
    status: MatchStatus = Field(description="`settled` is an unlimited session left between games.")
    finished: bool = Field(
        description="Whether it has a winner, or is a session that is settled or imported."
    )
    winner: str | None
    voided: bool = Field(
        description="Whether the staff took the result back, so it does not count."
    )
    ending: Ending | None
    started_at: datetime

    @classmethod
    def of(cls, match: MatchSummary, **more: Any) -> Self:
        return cls(
            id=match.id,
            players=match.players,
            length=match.terms.length,
            terms=match.terms,
            score=match.score,
            status=match.status,
            finished=match.status is MatchStatus.FINISHED
            or match.winner is not None
            or (match.terms.unlimited and match.status in _AT_REST),
            winner=None if match.winner is None else match.players[match.winner],
            voided=match.voided,
            ending=match.ending,
            started_at=match.started_at,
            **more,
        )
