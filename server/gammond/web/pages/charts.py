"""Line charts, laid out in percentages so that they stretch while their text keeps its size."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil, floor, log10
from typing import NamedTuple

_MOST_INTERVALS = 4


class Sample(NamedTuple):
    value: float
    at: datetime
    match_id: int | None = None


class Dot(NamedTuple):
    x: float
    y: float
    sample: Sample


class Chart(NamedTuple):
    dots: list[Dot]
    ticks: dict[int, float]
    """The height of each round value."""

    @classmethod
    def of(cls, samples: Sequence[Sample], *, low_is_good: bool = False) -> "Chart":
        """One or more samples, evenly spaced. Better values are drawn higher."""
        values = [sample.value for sample in samples]
        ticks = round_values(min(values), max(values))

        def height(value: float) -> float:
            share = (value - ticks[0]) / (ticks[-1] - ticks[0])
            return round(100 * (share if low_is_good else 1 - share), 2)

        gaps = len(samples) - 1
        dots = [
            Dot(round(100 * index / gaps, 2) if gaps else 50, height(sample.value), sample)
            for index, sample in enumerate(samples)
        ]
        return cls(dots, {tick: height(tick) for tick in ticks})

    @property
    def line(self) -> str:
        return " ".join(f"{dot.x},{dot.y}" for dot in self.dots)


def round_values(low: float, high: float) -> range:
    """A few evenly spaced whole numbers that enclose `low` and `high`.

    >>> list(round_values(1487.2, 1561.9)), list(round_values(7, 7))
    ([1480, 1500, 1520, 1540, 1560, 1580], [7, 8])
    """
    least = max((high - low) / _MOST_INTERVALS, 1)
    unit = 10 ** floor(log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    first = floor(low / step) * step
    return range(first, max(ceil(high / step) * step, first + step) + 1, step)
