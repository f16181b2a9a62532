"""The house bots, and how well each plays."""

from typing import NamedTuple

from gammond.engine.search import Filter
from gammond.rules.rating import INITIAL_RATING
from gammond.rules.variants.names import Variant


class Skill(NamedTuple):
    filters: tuple[Filter, ...] = ()
    """One for each roll that the bot looks ahead when it picks a play."""
    blur: float = 0.0
    """How unsure it is: a play that loses this much equity is picked 1/e as often as the best."""
    cube_depth: int = 1


class HouseBot(NamedTuple):
    name: str
    pr: float
    """The performance rating it is tuned to; see benchmarks/bot_strength.py."""
    skill: Skill
    rating: float = INITIAL_RATING
    """Where its account starts: 2100, less 100 for each 3 of its measured PR."""

    def plays(self, variant: Variant) -> bool:
        return variant.is_backgammon or self.name == VARIANT_BOT


ROSTER = (
    HouseBot("BeginnerBot", 25, Skill(blur=0.125), rating=1240),
    HouseBot("CasualBot", 14, Skill(blur=0.068), rating=1660),
    HouseBot("AdvancedBot", 6, Skill(blur=0.033), rating=1900),
    HouseBot(
        "ExpertBot",
        1,
        Skill(filters=(Filter(6, 0.12), Filter(3, 0.025)), cube_depth=2),
        rating=2070,
    ),
)
VARIANT_BOT = "CasualBot"
"""The one that plays the variants which the engine cannot judge."""


def bots_that_play(variant: Variant) -> list[str]:
    return [bot.name for bot in ROSTER if bot.plays(variant)]
