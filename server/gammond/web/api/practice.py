"""Practice cards, saved positions, the daily problem and a player's insights."""

from datetime import datetime
from http import HTTPStatus
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gammond.engine.situation import Plan
from gammond.store.cards import Card, Deck, Source
from gammond.study.daily import Standing
from gammond.study.examiner import Verdict
from gammond.study.insights import Breakdown
from gammond.study.problems import Kind
from gammond.web.api.listings import Next, cursor_of
from gammond.web.api.problems import Answer, Diagram
from gammond.web.api.queries import IN_TURN, Cursor, Limit, ThePlayer
from gammond.web.context import Caller, TheServices, TheVisitor, Viewer

router = APIRouter(tags=["practice"])


class NextCard(BaseModel):
    id: int | None = Field(None, description="Null, as is all about the card, if none is due")
    xgid: str | None = None
    kind: str | None = Field(None, description="`play` or `cube`")
    source: str | None = Field(None, description="`error`, `saved` or `opening`")
    diagram: Diagram | None = None
    cards: int = Field(description="How many cards the filter lets through")
    due: int = Field(description="How many of them are due, this one included")
    next_due: datetime | None = Field(description="When the first of the others will be")


class CardVerdict(Verdict):
    due: datetime = Field(description="When the card comes back")
    note: str
    match: int | None = Field(description="Where the error was made, at entry `solution.number`")


class PositionToSave(BaseModel):
    xgid: str = Field(max_length=200)
    note: str = ""


class SavedPosition(BaseModel):
    id: int = Field(description="That of its card")
    xgid: str
    note: str
    due: datetime | None = Field(description="Null if the position holds no decision to practise")

    @classmethod
    def of(cls, card: Card) -> Self:
        return cls(id=card.id, xgid=card.xgid, note=card.note, due=card.due)


class SavedPositions(BaseModel):
    positions: list[SavedPosition]
    next: Next


class DailyAnswer(Answer):
    day: str | None = Field(None, max_length=10, description="Refused if it is no longer this day")


class AnswerCount(BaseModel):
    answer: str
    loss: float
    players: int


class ProblemOfTheDay(BaseModel):
    day: str = Field(description="`YYYY-MM-DD` in UTC")
    xgid: str
    diagram: Diagram
    answered: int = Field(description="How many players have answered")
    verdict: Verdict | None = Field(description="Null until you have answered")
    match: int | None = Field(description="Where it arose; null until you have answered")
    answers: list[AnswerCount] = Field(description="Empty until you have answered")

    @classmethod
    def of(cls, standing: Standing) -> Self:
        problem = standing.problem
        return cls(
            day=problem.day,
            xgid=problem.xgid,
            diagram=Diagram.of(problem.xgid),
            answered=standing.answered,
            verdict=standing.verdict,
            match=problem.match_id if standing.verdict else None,
            answers=[AnswerCount(**answer._asdict()) for answer in standing.answers],
        )


@router.get("/practice/next")
async def read_next_card(
    services: TheServices,
    caller: Caller,
    kind: Kind | None = None,
    plan: Plan | None = None,
    source: Source | None = None,
) -> NextCard:
    """The card that you should answer now. It stays the next until you do."""
    card, counts = await services.coaching.practice.next(Deck(caller.id, kind, plan, source))
    if card is None:
        return NextCard(**counts._asdict())
    return NextCard(
        id=card.id,
        xgid=card.xgid,
        kind=card.kind,
        source=card.source,
        diagram=Diagram.of(card.xgid),
        **counts._asdict(),
    )


@router.post("/practice/positions", status_code=HTTPStatus.CREATED)
async def save_position(
    position: PositionToSave, services: TheServices, caller: Caller, visitor: TheVisitor
) -> SavedPosition:
    """Keep a position with a note, and practise it. Saving it again changes the note."""
    practice = services.coaching.practice
    card = await practice.save(caller.id, visitor.address, position.xgid, position.note)
    return SavedPosition.of(card)


@router.get("/practice/positions")
async def read_saved_positions(
    services: TheServices, caller: Caller, cursor: Cursor = None, limit: Limit = 20
) -> SavedPositions:
    """The positions that you have saved, the latest first."""
    page = await services.coaching.practice.saved(caller.id, cursor, limit)
    positions = [SavedPosition.of(card) for card in page.items]
    return SavedPositions(positions=positions, next=cursor_of(page.next))


@router.post("/practice/{card_id}")
async def answer_card(
    card_id: int, answer: Answer, services: TheServices, caller: Caller, visitor: TheVisitor
) -> CardVerdict:
    """Answer one of your cards, with `notation` or `cube` as it asks."""
    practice = services.coaching.practice
    card, verdict, due = await practice.answer(caller.id, visitor.address, card_id, answer.attempt)
    return CardVerdict(**dict(verdict), due=due, note=card.note, match=card.match_id)


@router.delete("/practice/{card_id}", status_code=HTTPStatus.NO_CONTENT)
async def delete_card(card_id: int, services: TheServices, caller: Caller) -> None:
    """Delete one of your cards or saved positions."""
    await services.coaching.practice.remove(caller.id, card_id)


@router.get("/daily")
async def read_daily_problem(services: TheServices, viewer: Viewer) -> ProblemOfTheDay:
    """Today's problem and, once you have answered, its solution and everyone's answers."""
    return ProblemOfTheDay.of(await services.coaching.daily.standing(viewer.id if viewer else None))


@router.post("/daily")
async def answer_daily_problem(
    answer: DailyAnswer, services: TheServices, caller: Caller
) -> ProblemOfTheDay:
    """Answer today's problem. Only your first answer counts."""
    daily = services.coaching.daily
    return ProblemOfTheDay.of(await daily.answer(caller.id, answer.attempt, answer.day))


@router.get("/users/{name}/insights", dependencies=[IN_TURN])
async def read_insights(player: ThePlayer, services: TheServices, viewer: Viewer) -> Breakdown:
    """Where a player loses equity. Your own include your imports."""
    return await services.coaching.insights.of(player.id, viewer.id if viewer else None)
