"""Whether a player's hard decisions look like an engine's. benchmarks/fair_play.py measures it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from gammond.model.fair_play import Sample
from gammond.rules.performance import performance_rating

BEST_HUMAN_PR = 2.5
"""Over hard decisions."""
FEWEST_HARD = 100
CONFIDENCE = 0.99
_SPANS = (10, 20, 50)
"""The latest matches are judged in these numbers, so that old play cannot hide new."""
_EARLIER_MATCHES = 50
_JUMP = 0.5
"""A PR has jumped if it is surely under this share of what it surely was."""
_UNSEEN_ERROR = 0.1
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Sign(StrEnum):
    BEYOND_HUMANS = "beyond_humans"
    JUMPED = "jumped"


class Estimate(NamedTuple):
    """A PR over hard decisions, with its interval."""

    matches: int
    decisions: int
    pr: float
    low: float
    high: float
    hard_seconds: float | None
    easy_seconds: float | None
    """The mean time for a play of each sort; None if none was timed."""


class Finding(NamedTuple):
    sign: Sign
    recent: Estimate
    earlier: Estimate | None = None


def find(newest_first: Sequence[Sample]) -> Finding | None:
    """A PR beyond the best humans' comes before a jump, and a larger sample before a smaller."""
    return min(
        _findings(newest_first),
        key=lambda found: (found.sign is Sign.JUMPED, -found.recent.decisions),
        default=None,
    )


def estimate(samples: Sequence[Sample]) -> Estimate | None:
    """None with no hard decision.

    Errors are few and uneven, so their total is taken to follow a gamma distribution. The upper
    end allows for one more large error, or else a short faultless run would look certain.
    """
    decisions, loss = sum(each.hard for each in samples), sum(each.loss for each in samples)
    if not decisions:
        return None
    variance = sum(each.squared_loss for each in samples)
    low = _gamma_quantile(loss, variance, -_Z)
    high = _gamma_quantile(loss + _UNSEEN_ERROR, variance + _UNSEEN_ERROR**2, _Z)
    pr, low, high = (performance_rating(each, decisions) or 0.0 for each in (loss, low, high))
    hard = _mean_seconds([(each.hard_ms, each.hard_timed) for each in samples])
    easy = _mean_seconds([(each.easy_ms, each.easy_timed) for each in samples])
    return Estimate(len(samples), decisions, pr, low, high, hard, easy)


def _findings(newest_first: Sequence[Sample]) -> Iterator[Finding]:
    for span in _SPANS:
        recent = estimate(newest_first[:span])
        if recent is None or recent.decisions < FEWEST_HARD:
            continue
        earlier = estimate(newest_first[span : span + _EARLIER_MATCHES])
        if recent.high < BEST_HUMAN_PR:
            yield Finding(Sign.BEYOND_HUMANS, recent, earlier)
        elif earlier and earlier.decisions >= FEWEST_HARD and recent.high < _JUMP * earlier.low:
            yield Finding(Sign.JUMPED, recent, earlier)


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By the approximation of Wilson and Hilferty."""
    if not mean:
        return 0.0
    spread = variance / (9 * mean**2)
    return mean * max(0.0, 1 - spread + z * sqrt(spread)) ** 3


def _mean_seconds(times_and_counts: Sequence[tuple[int, int]]) -> float | None:
    count = sum(count for _, count in times_and_counts)
    return sum(ms for ms, _ in times_and_counts) / count / 1000 if count else None
