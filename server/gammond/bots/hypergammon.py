"""A small network that judges Hypergammon plays, which `benchmarks.train_hypergammon` trains."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from gammond.rules.position import BAR, OFF, Position, Side

WEIGHTS = Path(__file__).with_suffix(".json")
_PLACES, _FURTHEST = BAR + 1, 13
INPUTS = 2 * _PLACES + _FURTHEST + 1


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    rows: list[list[float]]
    """For each input, its weight in each unit."""
    race: list[float]
    biases: list[float]
    outputs: list[float]

    def merit(self, position: Position) -> float:
        """The log-odds that the mover wins, having just played to `position`."""
        lead, rows = lead_of(position), [self.rows[index] for index in inputs_of(position)]
        units = zip(self.outputs, self.race, self.biases, *rows, strict=True)
        return sum(out * max(0, race * lead + sum(rest)) for out, race, *rest in units)


@cache
def network() -> Network:
    return Network(**json.loads(WEIGHTS.read_text()))


def inputs_of(position: Position) -> list[int]:
    """Where each checker stands, and how far each blot is from each checker that may hit it."""
    own, other = _points(position.mover), _points(position.opponent)
    blots = [point for point in own if OFF < point < BAR and position.mover[point] == 1]
    gaps = [point + enemy - BAR for point in blots for enemy in other]
    shots = [2 * _PLACES + min(gap, _FURTHEST) for gap in gaps if gap > 0]
    return [*own, *(_PLACES + point for point in other), *shots]


def lead_of(position: Position) -> float:
    """In the race, in units of a trip round the board."""
    return (sum(_points(position.opponent)) - sum(_points(position.mover))) / BAR


@lru_cache(maxsize=4096)
def _points(side: Side) -> tuple[int, ...]:
    return tuple(point for point, count in enumerate(side) for _ in range(count))
