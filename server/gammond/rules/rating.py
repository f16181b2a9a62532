"""The FIBS rating formula."""

from math import sqrt
from typing import NamedTuple

from gammond.rules.terms import Terms
from gammond.rules.variants.names import Variant

INITIAL_RATING = 1500.0
PROVISIONAL_BELOW = 100
"""With less experience, a rating says little yet."""
LIVE_POOL = "live"
"""The rating that FIBS shows."""
CORRESPONDENCE_POOL = "correspondence"
POOLS = (LIVE_POOL, CORRESPONDENCE_POOL, *(v.value for v in Variant if v is not Variant.STANDARD))


def pool_of(terms: Terms) -> str:
    """Which of its players' ratings a match moves. A variant has one, live or not."""
    if terms.is_variant:
        return terms.variant.value
    return CORRESPONDENCE_POOL if terms.correspondence else LIVE_POOL


class Standing(NamedTuple):
    rating: float = INITIAL_RATING
    experience: int = 0


class RatingChange(NamedTuple):
    before: Standing
    after: Standing
    k: float
    """The factor that speeds up a newcomer's rating."""

    @property
    def points(self) -> float:
        return self.after.rating - self.before.rating


class RatingCalculation(NamedTuple):
    """One rated result, with the figures that FIBS prints."""

    length: int
    difference: float
    underdog_chance: float
    stake: float
    """The chance that the winner had of losing."""
    winner: RatingChange
    loser: RatingChange


def rate(winner: Standing, loser: Standing, length: int) -> RatingCalculation:
    """What a match of `length` points does to both players.

    >>> round(rate(Standing(), Standing(), 1).winner.after.rating, 2)
    1509.98
    """
    difference = abs(winner.rating - loser.rating)
    underdog_chance = 1 / (10 ** (difference * sqrt(length) / 2000) + 1)
    stake = underdog_chance if winner.rating > loser.rating else 1 - underdog_chance

    def change(before: Standing, sign: int) -> RatingChange:
        experience = before.experience + length
        k = max(1.0, 5 - experience / 100)
        rating = before.rating + sign * 4 * k * sqrt(length) * stake
        return RatingChange(before, Standing(rating, experience), k)

    return RatingCalculation(
        length, difference, underdog_chance, stake, change(winner, 1), change(loser, -1)
    )
