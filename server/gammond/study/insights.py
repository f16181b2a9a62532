"""Where a player loses equity: over time, by cube and checker play, and by kind of game."""

from collections.abc import Iterable, Sequence
from typing import get_args

from pydantic import BaseModel, Field

from gammond.engine.report import Figure
from gammond.engine.situation import Plan
from gammond.rules.performance import performance_rating
from gammond.store.collecting import Tally, tallies_of
from gammond.store.database import Database
from gammond.study.collector import Collector
from gammond.study.problems import Kind


class ErrorRate(BaseModel):
    decisions: int = Field(description="The size of the sample")
    errors: int = Field(description="The decisions that lost 0.03 or more")
    loss: Figure
    pr: Figure | None = Field(description="500 x loss / decisions; null with no decisions")

    @classmethod
    def of(cls, tallies: Sequence[Tally]) -> "ErrorRate":
        decisions, loss = sum(t.decisions for t in tallies), sum(t.loss for t in tallies)
        errors, pr = sum(t.errors for t in tallies), performance_rating(loss, decisions)
        return cls(decisions=decisions, errors=errors, loss=loss, pr=pr)


class Breakdown(BaseModel):
    overall: ErrorRate
    kinds: dict[str, ErrorRate] = Field(description="For `play` and `cube`")
    plans: dict[str, ErrorRate] = Field(description="For `race`, `prime`, `attack` and `anchor`")
    months: dict[str, ErrorRate] = Field(description="By `YYYY-MM` in UTC, oldest first")


class Insights:
    def __init__(self, database: Database, collector: Collector) -> None:
        self._database = database
        self._collector = collector

    async def of(self, user_id: int, viewer_id: int | None) -> Breakdown:
        """Imports are private, so they count only where players look at themselves."""
        await self._collector.catch_up(user_id)
        tallies = await tallies_of(self._database, user_id, with_imports=viewer_id == user_id)

        def by(field: str, values: Iterable[str]) -> dict[str, ErrorRate]:
            return {
                value: ErrorRate.of([each for each in tallies if getattr(each, field) == value])
                for value in values
            }

        return Breakdown(
            overall=ErrorRate.of(tallies),
            kinds=by("kind", get_args(Kind)),
            plans=by("plan", (plan.value for plan in Plan)),
            months=by("month", sorted({each.month for each in tallies})),
        )
