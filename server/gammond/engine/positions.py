"""What the engine says of one position. The functions that take a `Sage` run in the workers.

Equities and chances are those of the player on turn, as in `report`.
"""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from gammond.engine import search
from gammond.engine.report import Figure, Outlook, PlayOption
from gammond.engine.search import Filter
from gammond.engine.situation import CubeEquities, Situation
from gammond.formats.notation import format_play
from gammond.formats.record import Omitted
from gammond.formats.xgid import format_xgid
from gammond.rules import actions
from gammond.rules.match import Match, apply
from gammond.rules.position import Dice, Play

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

PLAYS_LISTED = 20


class Effort(StrEnum):
    QUICK = "quick"
    DEEP = "deep"


_FILTERS = {
    Effort.QUICK: [Filter(plays=4, window=0.1)],
    Effort.DEEP: [Filter(plays=10, window=0.2), Filter(plays=5, window=0.08)],
}


class ProperAction(StrEnum):
    NO_DOUBLE = "no_double"
    DOUBLE_TAKE = "double_take"
    DOUBLE_PASS = "double_pass"
    TOO_GOOD = "too_good"


class ValuedPlay(PlayOption):
    xgid: str | None = Field(description="After the play; null if that ends the game")


class CubeVerdict(BaseModel):
    action: ProperAction
    no_double: Figure
    double_take: Figure | None = Field(description="Null if the cube is dead or not the mover's")
    double_pass: Figure | None
    beaver: bool = Field(description="Whether a double should be beavered")
    chances: Outlook

    @classmethod
    def of(cls, situation: Situation, cube: CubeEquities) -> CubeVerdict:
        live = situation.has_live_cube
        return cls(
            action=_proper_action(cube) if live else ProperAction.NO_DOUBLE,
            no_double=cube.no_double,
            double_take=cube.taken if live else None,
            double_pass=1.0 if live else None,
            beaver=live and cube.beavers and cube.taken < 0,
            chances=Outlook(**cube.chances._asdict()),
        )


class PositionAnalysis(BaseModel):
    xgid: str
    depth: int = Field(description="The rolls looked ahead, for the best play or the cube")
    plays: Omitted[list[ValuedPlay]] = Field(
        default=None, description=f"With dice: the best {PLAYS_LISTED}, and the one asked about"
    )
    cube: Omitted[CubeVerdict] = Field(default=None, description="Without dice")


class ValuedRoll(BaseModel):
    dice: Dice
    notation: str = Field(description="The best play; empty if the roll cannot be played")
    equity: Figure
    luck: Figure = Field(description="The equity, less that of the average roll")
    chances: Outlook


class Rolls(BaseModel):
    xgid: str
    average: Figure
    rolls: list[ValuedRoll] = Field(description="All 21, best first, at depth 0")


def situation_of(match: Match) -> Situation:
    assert match.game is not None
    return Situation.of(match, match.game.turn)


def analyse_position(
    sage: Sage, match: Match, effort: Effort, tried: Play | None = None
) -> PositionAnalysis:
    """The plays of the roll or, with no dice, the cube decision."""
    game, situation, filters = match.game, situation_of(match), _FILTERS[effort]
    assert game is not None
    xgid, depth = format_xgid(match), len(filters)
    if game.dice is None:
        cube = CubeVerdict.of(situation, search.cube_equities(sage, situation, depth))
        return PositionAnalysis(xgid=xgid, depth=depth, cube=cube)
    keep = None if tried is None else situation.position.after(tried)
    ranked = search.rank_by_equity(sage, situation, game.dice, filters, keep)
    plays = [
        ValuedPlay(
            notation=format_play(situation.position, play.play),
            steps=play.play,
            equity=play.equity,
            loss=max(0.0, ranked[0].equity - play.equity),
            chances=Outlook(**play.chances._asdict()),
            depth=play.depth,
            chosen=play.after == keep,
            xgid=_xgid_after(match, actions.Move(game.turn, play.play)),
        )
        for rank, play in enumerate(ranked)
        if rank < PLAYS_LISTED or play.after == keep
    ]
    return PositionAnalysis(xgid=xgid, depth=depth, plays=plays)


def value_rolls(sage: Sage, match: Match) -> Rolls:
    situation = situation_of(match)
    best = search.best_plays(sage, situation)
    average = search.over_all_rolls(play.equity for play in best.values())
    rolls = [
        ValuedRoll(
            dice=dice,
            notation=format_play(situation.position, play.play),
            equity=play.equity,
            luck=play.equity - average,
            chances=Outlook(**play.chances._asdict()),
        )
        for dice, play in sorted(best.items(), key=lambda pair: -pair[1].equity)
    ]
    return Rolls(xgid=format_xgid(match), average=average, rolls=rolls)


def _proper_action(cube: CubeEquities) -> ProperAction:
    if cube.taken < 1:
        return ProperAction.DOUBLE_TAKE if cube.double > cube.no_double else ProperAction.NO_DOUBLE
    return ProperAction.TOO_GOOD if round(cube.no_double, 4) > 1 else ProperAction.DOUBLE_PASS


def _xgid_after(match: Match, move: actions.Move) -> str | None:
    after = apply(match, move)
    return format_xgid(after) if after.game_in_play else None
