"""The counts by which players judge a race: Keith's, Thorp's and Kleinman's."""

from math import erf, sqrt
from typing import Literal

from pydantic import BaseModel, Field

from gammond.rules.position import HOME, Position, Side, pips


class RaceCount(BaseModel):
    """A rule of thumb for the cube in a money game."""

    mover: float = Field(description="With the addition for being on roll.")
    opponent: int
    double: Literal["no_double", "double", "redouble"] = Field(
        description="`double` is right only from the centre, `redouble` also as the cube's owner."
    )
    take: bool


class Race(BaseModel):
    keith: RaceCount
    thorp: RaceCount
    kleinman: float = Field(description="The mover's chance to win, from 0 to 1.")


def count_race(position: Position) -> Race | None:
    if position.has_contact():
        return None
    return Race(keith=_keith(position), thorp=_thorp(position), kleinman=_kleinman(position))


def _keith(position: Position) -> RaceCount:
    def count(side: Side) -> int:
        stacked = 2 * max(side[1] - 1, 0) + max(side[2] - 1, 0) + max(side[3] - 3, 0)
        return pips(side) + stacked + side[4 : HOME + 1].count(0)

    mover, opponent = map(count, position)
    return _verdict(mover + mover // 7, opponent, double=4, redouble=3, take=2)


def _thorp(position: Position) -> RaceCount:
    def count(side: Side) -> int:
        occupied = HOME - side[1 : HOME + 1].count(0)
        return pips(side) + 2 * sum(side[1:]) + side[1] - occupied

    mover, opponent = map(count, position)
    on_roll = mover * 11 / 10 if mover > 30 else mover
    return _verdict(on_roll, opponent, double=2, redouble=1, take=-2)


def _verdict(mover: float, opponent: int, *, double: int, redouble: int, take: int) -> RaceCount:
    """The limits are on how far the mover's count exceeds the opponent's."""
    excess = mover - opponent
    return RaceCount(
        mover=mover,
        opponent=opponent,
        double="redouble" if excess <= redouble else "double" if excess <= double else "no_double",
        take=excess >= take,
    )


def _kleinman(position: Position) -> float:
    mover, opponent = map(pips, position)
    if mover + opponent <= 4:
        return 1.0
    return round((1 + erf((opponent - mover + 4) / (2 * sqrt(mover + opponent - 4)))) / 2, 4)
