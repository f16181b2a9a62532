"""What can happen around a match. `Matches.report` takes one, and the absence policy judges it."""

from dataclasses import dataclass
from typing import TypeAlias

from gammond.rules.actions import Departure
from gammond.rules.terms import Seat


@dataclass(frozen=True, slots=True)
class Left:
    seat: Seat
    why: Departure


@dataclass(frozen=True, slots=True)
class PutOff:
    """The player gets up from a house bot, to sit down with a person."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Dropped:
    """The player's last connection broke, and their seat is held."""

    seat: Seat
    by_server: bool = False
    """Their gateway has gone, so the clocks stand until they are back."""


@dataclass(frozen=True, slots=True)
class Returned:
    """The player is back in their held seat."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Asked:
    """The player is here, free, and asks to resume."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class StoppedAsking:
    seat: Seat


@dataclass(frozen=True, slots=True)
class Declined:
    """The player turned a call to resume down."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Unanswered:
    """A call to resume has stood before the player for this long."""

    seat: Seat
    seconds: float


@dataclass(frozen=True, slots=True)
class WalkedAway:
    """The player chose to log out, or to play elsewhere, when a call had stood for this long."""

    seat: Seat
    seconds: float


@dataclass(frozen=True, slots=True)
class Missed:
    """Since a restart, the player's opponent has been back and free for this long."""

    seat: Seat
    seconds: float


@dataclass(frozen=True, slots=True)
class Absent:
    """In a tournament: the player is not there, though the one who left has come back."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Interrupted:
    """The server stopped the match."""

    why: Departure


@dataclass(frozen=True, slots=True)
class DateChecked:
    now_ms: int


Happening: TypeAlias = (
    Left
    | PutOff
    | Dropped
    | Returned
    | Asked
    | StoppedAsking
    | Declined
    | Unanswered
    | WalkedAway
    | Missed
    | Absent
    | Interrupted
    | DateChecked
)
