"""The analysis of a match, as it is stored and served.

Equities are normalised (a single win at the present cube is 1), and like chances they are those of
the player who decides. A depth is the number of rolls looked ahead.
"""

from enum import StrEnum
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gammond.engine.situation import CubeAction, Plan
from gammond.rules.position import Dice, Play
from gammond.rules.terms import Seat

Figure: TypeAlias = Annotated[float, AfterValidator(lambda value: round(value, 4) + 0.0)]


class Mark(StrEnum):
    DOUBTFUL = "doubtful"
    BAD = "bad"
    VERY_BAD = "very_bad"


_THRESHOLDS = {Mark.VERY_BAD: 0.12, Mark.BAD: 0.06, Mark.DOUBTFUL: 0.03}


def mark_for(loss: float) -> Mark | None:
    return next((mark for mark, least in _THRESHOLDS.items() if round(loss, 4) >= least), None)


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class Outlook(_Model):
    """Chances from 0 to 1. Wins include gammons, and gammons include backgammons."""

    win: Figure
    win_gammon: Figure
    win_backgammon: Figure
    lose_gammon: Figure
    lose_backgammon: Figure


class PlayOption(_Model):
    notation: str
    steps: Play = Field(description="(from, to) for each die, from the mover's side: 25 bar, 0 off")
    equity: Figure
    loss: Figure
    chances: Outlook
    depth: int
    chosen: bool


class CubeOption(_Model):
    action: CubeAction
    equity: Figure
    loss: Figure
    chosen: bool


class _Decision(_Model):
    number: int = Field(description="The journal entry that made it; for no double, the roll")
    game: int
    seat: Seat
    xgid: str = Field(description="The position before the decision")
    pips: tuple[int, int] = Field(description="By seat, before the decision")
    plan: Plan
    chances: Outlook = Field(description="After the decision")
    chosen: str = Field(description="What was done, in words or move notation; empty in a hint")
    best: str
    loss: Figure
    mark: Mark | None
    counted: bool = Field(description="Whether it counts in the PR: not if forced or obvious")


class PlayDecision(_Decision):
    kind: Literal["play"] = "play"
    dice: Dice
    luck: Figure = Field(description="The equity of this roll, less that of the average roll")
    options: list[PlayOption] = Field(description="The best few, best first, and the one chosen")


class CubeDecision(_Decision):
    kind: Literal["cube"] = "cube"
    depth: int
    options: list[CubeOption] = Field(description="Best first")
    if_taken: Figure | None = Field(description="For the player who may double: a take's equity")


Decision: TypeAlias = Annotated[PlayDecision | CubeDecision, Field(discriminator="kind")]


class Performance(_Model):
    decisions: int
    loss: Figure
    pr: Figure | None = Field(description="500 x loss / decisions; null with no decisions")


class PlayerSummary(_Model):
    name: str
    overall: Performance
    checker: Performance
    cube: Performance
    luck: Figure
    marks: dict[Mark, int]
    worst: list[int] = Field(description="The numbers of the worst marked decisions, worst first")


class Analysis(_Model):
    players: tuple[PlayerSummary, PlayerSummary] = Field(description="By seat")
    decisions: list[Decision] = Field(description="In the order made; numbers are unique")

    def worst_errors(self, seat: Seat) -> list[Decision]:
        by_number = {decision.number: decision for decision in self.decisions}
        return [by_number[number] for number in self.players[seat].worst]
