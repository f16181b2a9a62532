"""What two players agree on before a match."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

from gammond.rules.errors import InvalidTerms
from gammond.rules.setup import MAX_CUBE as MAX_CUBE
from gammond.rules.setup import Setup
from gammond.rules.variants.names import Variant

Seat: TypeAlias = int
"""0 for the player who invited, 1 for the other."""

SEATS = (0, 1)
UNLIMITED = 0
"""The length of a session that has no end."""
MAX_LENGTH = 99
MAX_RATED_LENGTH = 25
MAX_AUTO_DOUBLES = 12
MAX_REDOUBLES = 99
UNLIMITED_REDOUBLES = 9999
HOUR = 3600
DAY = 24 * HOUR


@dataclass(frozen=True, slots=True)
class TimeControl:
    """A tournament clock, in seconds: a reserve per match point and a delay per decision.

    Times that suit no match raise `InvalidTerms`. `Terms` holds a live match to narrower ranges.
    """

    reserve: int
    delay: int

    def __post_init__(self) -> None:
        if not 0 <= self.reserve <= 14 * DAY:
            raise InvalidTerms(
                "A clock's reserve is 10 to 3600 seconds a point, "
                "or up to 14 days a point by correspondence."
            )
        if not 5 <= self.delay <= 14 * DAY:
            raise InvalidTerms(
                "A clock's delay is 5 to 120 seconds, or 5 seconds to 14 days by correspondence."
            )

    def __str__(self) -> str:
        return f"{self.reserve}+{self.delay}"


CLOCK_PRESETS = {
    "normal": TimeControl(120, 12),
    "fast": TimeControl(60, 10),
    "blitz": TimeControl(20, 8),
}
CORRESPONDENCE_PRESETS = {
    "1day": TimeControl(12 * HOUR, DAY),
    "3days": TimeControl(DAY, 3 * DAY),
    "7days": TimeControl(2 * DAY, 7 * DAY),
}
USUAL_CORRESPONDENCE_CLOCK = CORRESPONDENCE_PRESETS["3days"]
_ONLY_IN_FILES = {"only_in_files": True}


def _left_out_when(default: object) -> dict[str, Any]:
    """Marks a term that is stored and exported only when it is used. pydantic reads the key too."""
    return {"exclude_if": lambda value: value == default}


@dataclass(frozen=True, slots=True)
class Terms:
    """The terms of a match. Building impossible ones raises `InvalidTerms`."""

    length: int
    rated: bool = False
    crawford: bool = True
    cube: bool = True
    jacoby: bool = False
    redoubles: int = 0
    """Instant redoubles allowed after a double: 1 is beavers, 2 raccoons, 3 otters."""
    auto_doubles: int = 0
    """How many tied opening rolls may double the cube in one game."""
    clock: TimeControl | None = None
    head_start: tuple[int, int] = field(default=(0, 0), metadata=_ONLY_IN_FILES)
    """The score before the first game, for a file that holds only the end of a match."""
    capped_resignations: bool = field(default=True, metadata=_ONLY_IN_FILES)
    """False only for a match from elsewhere, where one may resign more than can be lost."""
    correspondence: bool = field(default=False, metadata=_left_out_when(False))
    """Played over days, with nobody needing to be logged in."""
    setup: Setup | None = field(default=None, metadata=_ONLY_IN_FILES | _left_out_when(None))
    """Where the first game begins, in a match that plays a position out."""
    variant: Variant = field(default=Variant.STANDARD, metadata=_left_out_when(Variant.STANDARD))

    def __post_init__(self) -> None:
        if not UNLIMITED <= self.length <= MAX_LENGTH:
            raise InvalidTerms("A match is 1 to {number} points long, or unlimited.", MAX_LENGTH)
        if self.rated and not can_be_rated(self.length):
            raise InvalidTerms("Only matches of 1 to {number} points are rated.", MAX_RATED_LENGTH)
        if not (0 <= self.redoubles <= MAX_REDOUBLES or self.redoubles == UNLIMITED_REDOUBLES):
            raise InvalidTerms("Redoubles are 0 to {number}, or unlimited.", MAX_REDOUBLES)
        if not 0 <= self.auto_doubles <= MAX_AUTO_DOUBLES:
            raise InvalidTerms("Automatic doubles are 0 to {number}.", MAX_AUTO_DOUBLES)
        if (self.jacoby or self.redoubles or self.auto_doubles) and (self.length or not self.cube):
            raise InvalidTerms(
                "Jacoby, redoubles and automatic doubles need an unlimited session with the cube."
            )
        if self.cube and not self.variant.has_cube:
            raise InvalidTerms("That game is played without the cube.")
        if self.correspondence and (self.unlimited or not self.clock):
            raise InvalidTerms("A correspondence match needs a length and a clock.")
        if self.clock and not self.correspondence:
            _check_live(self.clock)
        if self.clock and self.unlimited:
            raise InvalidTerms("An unlimited session cannot have a clock.")
        if min(self.head_start) < 0 or 0 < self.length <= max(self.head_start):
            raise InvalidTerms("The starting score must be below the match length.")
        if self.setup:
            self._check_setup(self.setup)

    def _check_setup(self, setup: Setup) -> None:
        if self.is_variant:
            raise InvalidTerms("Only backgammon is played from a set-up position.")
        if self.rated:
            raise InvalidTerms("A match from a set position is not rated.")
        if setup.cube > 1 and setup.cube_owner is None and not self.unlimited:
            raise InvalidTerms("In a match, a cube that has been turned has an owner.")
        if setup.cube == 1 and not setup.doubled:
            return
        if not self.cube or self.length == 1:
            raise InvalidTerms("The cube cannot be turned in a match that is played without it.")
        if self.crawford and self.head_start.count(self.length - 1) == 1:
            raise InvalidTerms("The cube cannot be turned in the Crawford game.")

    @property
    def unlimited(self) -> bool:
        return self.length == UNLIMITED

    @property
    def is_variant(self) -> bool:
        return self.variant is not Variant.STANDARD


AGREED_TERMS = tuple(each for each in fields(Terms) if not each.metadata.get("only_in_files"))
"""The terms that players choose. Both protocols' requests and replies are made from these."""


def _check_live(clock: TimeControl) -> None:
    if not 10 <= clock.reserve <= HOUR:
        raise InvalidTerms("A clock's reserve is 10 to 3600 seconds a point.")
    if clock.delay > 120:
        raise InvalidTerms("A clock's delay is 5 to 120 seconds.")


def can_be_rated(length: int) -> bool:
    return 1 <= length <= MAX_RATED_LENGTH
