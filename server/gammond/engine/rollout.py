"""Rollouts, in rounds of 36 games: one for each first roll.

A round's dice follow from its number alone. All plays therefore meet the same dice, and a rollout
comes to the same result wherever, and in however many sittings, it is done.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from math import hypot, sqrt
from statistics import fmean, stdev
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from pydantic import BaseModel, Field

from gammond.engine.pool import EnginePool, Priority
from gammond.engine.positions import CubeVerdict, situation_of
from gammond.engine.report import Figure, Outlook
from gammond.engine.situation import Chances, CubeEquities, Situation, Trials
from gammond.formats.notation import format_play
from gammond.formats.record import Omitted
from gammond.rules.match import Match
from gammond.rules.position import Play

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

GAMES_A_ROUND = 36
USUAL_TRIALS = 324
MOST_TRIALS = 1296
MOST_PLAYS = 5
TRUNCATED_TURNS = 7
_ROUNDS_FOR_SPREAD = 6
_NORMAL_95 = 1.96

Tally: TypeAlias = list[Trials]
"""The rounds so far, of one play or of the cube decision."""


class Estimate(NamedTuple):
    equity: float
    margin: float
    """Half the width of the 95% confidence interval."""

    @classmethod
    def of(cls, rounds: Sequence[tuple[float, float]]) -> Estimate:
        """From each round's mean and standard error.

        The engine's own errors are too large, since they count the first roll as chance. They
        serve until there are enough rounds to see how far those differ.
        """
        means, errors = zip(*rounds, strict=True)
        count = len(rounds)
        if count < _ROUNDS_FOR_SPREAD:
            return cls(fmean(means), _NORMAL_95 * hypot(*errors) / count)
        students_t = _NORMAL_95 + 2.4 / (count - 1) + 3.2 / (count - 1) ** 2  # to within 0.01
        return cls(fmean(means), students_t * stdev(means) / sqrt(count))


class RolledPlay(BaseModel):
    notation: str
    equity: Figure
    margin: Figure = Field(description="Half the width of the 95% confidence interval")
    loss: Figure
    chances: Outlook


class RolledCube(CubeVerdict):
    no_double_margin: Figure
    double_take_margin: Figure | None


class Findings(BaseModel):
    plays: Omitted[list[RolledPlay]] = Field(default=None, description="Best first")
    cube: Omitted[RolledCube] = None


class Rollout(NamedTuple):
    match: Match
    plays: Sequence[Play]
    """None of them for a cube decision."""
    truncated: bool

    @property
    def situations(self) -> list[Situation]:
        """What is played out: the opponent's turn after each play, or else the mover's own."""
        now = situation_of(self.match)
        after = (now._replace(position=now.position.after(play)) for play in self.plays)
        return [situation.flipped() for situation in after] or [now]

    async def next_round(self, pool: EnginePool, so_far: Sequence[Tally]) -> list[Tally]:
        """Raises `EngineError`."""
        situations, turns = self.situations, TRUNCATED_TURNS if self.truncated else 0
        tallies = so_far or [[] for _ in situations]
        number = len(tallies[0]) + 1
        played = await asyncio.gather(
            *(pool.run(Priority.ANALYSIS, play_round, each, turns, number) for each in situations)
        )
        return [[*tally, trials] for tally, trials in zip(tallies, played, strict=True)]

    def findings(self, tallies: Sequence[Tally]) -> Findings:
        now = situation_of(self.match)
        if not self.plays:
            return Findings(cube=_rolled_cube(now, tallies[0]))
        values = list(map(_value_of_play, self.situations, tallies))
        best = max(value.equity for value in values)
        rolled = [
            RolledPlay(
                notation=format_play(now.position, play),
                equity=value.equity,
                margin=value.margin,
                loss=best - value.equity,
                chances=Outlook(**_mean_chances(tally).flipped()._asdict()),
            )
            for play, tally, value in zip(self.plays, tallies, values, strict=True)
        ]
        return Findings(plays=sorted(rolled, key=lambda play: play.loss))


def rollout_pool(size: int, niceness: int = 0) -> EnginePool:
    """Processes of their own, so that no bot waits for a round."""
    return EnginePool(size, patience=120, niceness=niceness)


def play_round(sage: Sage, situation: Situation, turns: int, number: int) -> Trials:
    return sage.roll_out(situation, GAMES_A_ROUND, turns, seed=number * 1_000_003)


def estimate_cube(tally: Tally) -> tuple[Estimate, Estimate]:
    """With no double, and with a double that is taken."""
    kept = Estimate.of([(each.no_double, each.no_double_error) for each in tally])
    return kept, Estimate.of([(each.taken, each.taken_error) for each in tally])


def _value_of_play(reply: Situation, tally: Tally) -> Estimate:
    """The opponent's double is settled on all rounds together, not on each one's noise."""
    kept, taken = estimate_cube(tally)
    if not reply.has_live_cube or min(taken.equity, 1) <= kept.equity:
        return Estimate(-kept.equity, kept.margin)
    is_clear_pass = taken.equity - taken.margin > 1
    return Estimate(-min(taken.equity, 1), 0.0 if is_clear_pass else taken.margin)


def _rolled_cube(situation: Situation, tally: Tally) -> RolledCube:
    kept, taken = estimate_cube(tally)
    equities = CubeEquities(kept.equity, taken.equity, _mean_chances(tally), situation.beavers)
    return RolledCube(
        **dict(CubeVerdict.of(situation, equities)),
        no_double_margin=kept.margin,
        double_take_margin=taken.margin if situation.has_live_cube else None,
    )


def _mean_chances(tally: Tally) -> Chances:
    means = map(fmean, zip(*(each.chances for each in tally), strict=True))
    return Chances(*(min(max(chance, 0.0), 1.0) for chance in means))
