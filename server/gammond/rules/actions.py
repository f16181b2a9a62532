"""Everything that can happen in a match. A match is the list of its actions."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from gammond.rules.position import Dice, Level, Play
from gammond.rules.terms import Seat


class Ending(StrEnum):
    """How a game or a match ended."""

    BORNE_OFF = "borne_off"
    DROPPED = "dropped"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"
    CONCEDED = "conceded"
    ABANDONED = "abandoned"
    ADJUDICATED = "adjudicated"
    VOID = "void"
    MOTHER_PINNED = "mother_pinned"
    """Plakoto: the last checker on the starting point was pinned for good."""
    TIED = "tied"
    """A game for no points: both mothers were pinned, or neither player could move again."""
    ENDED = "ended"
    """An unlimited session was ended between games, and its score stands."""


class Departure(StrEnum):
    """Why a match is not being played."""

    LEFT = "left"
    LOGGED_OUT = "logged_out"
    DROPPED = "dropped"
    TIMED_OUT = "timed_out"
    NETWORK_ERROR = "network_error"
    REPLACED = "replaced"
    REMOVED = "removed"
    RESTART = "restart"
    SERVER_ERROR = "server_error"
    IGNORED = "ignored"
    """The blamed player did not answer a call to resume."""
    WAITING = "waiting"
    """The player who left is back and has asked to resume."""


@dataclass(frozen=True, slots=True)
class StartGame:
    commitment: str = ""
    """The hash of the game's dice seed; empty for a game played elsewhere."""


@dataclass(frozen=True, slots=True)
class OpeningRoll:
    dice: Dice
    """By seat. A tie is rolled again."""


@dataclass(frozen=True, slots=True)
class Roll:
    seat: Seat
    dice: Dice


@dataclass(frozen=True, slots=True)
class Move:
    seat: Seat
    play: Play


@dataclass(frozen=True, slots=True)
class Choose:
    """Acey-deucey: name the doublet that a 1-2 has earned."""

    seat: Seat
    die: int


@dataclass(frozen=True, slots=True)
class Double:
    seat: Seat


@dataclass(frozen=True, slots=True)
class Redouble:
    """Take a double and at once offer twice its value."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Take:
    seat: Seat


@dataclass(frozen=True, slots=True)
class Drop:
    seat: Seat


@dataclass(frozen=True, slots=True)
class Resign:
    seat: Seat
    level: Level


@dataclass(frozen=True, slots=True)
class AcceptResignation:
    seat: Seat


@dataclass(frozen=True, slots=True)
class RejectResignation:
    seat: Seat


@dataclass(frozen=True, slots=True)
class AddNonce:
    seat: Seat
    nonce: str


@dataclass(frozen=True, slots=True)
class Ready:
    """Agree to start the next game."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Disconnect:
    """The player's connection is gone, and the seat is held."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Reconnect:
    seat: Seat


@dataclass(frozen=True, slots=True)
class Adjourn:
    """Save the match. A further `Adjourn` of a saved match moves the blame."""

    seat: Seat | None
    """Who left; None when the server stopped the match."""
    why: Departure
    blamed: Seat | None


@dataclass(frozen=True, slots=True)
class Resume:
    pass


@dataclass(frozen=True, slots=True)
class AddTime:
    """A director lengthens the reserve of `seat`'s clock."""

    seat: Seat
    seconds: int


@dataclass(frozen=True, slots=True)
class Forfeit:
    """`seat` loses the whole match without playing it out."""

    seat: Seat
    ending: Ending


@dataclass(frozen=True, slots=True)
class EndSession:
    """End an unlimited session between games. Whoever leads has won it."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class VoidGame:
    """Cancel the game in play; the match goes on at the same score."""


@dataclass(frozen=True, slots=True)
class VoidMatch:
    """End the match with no winner."""


GameAction: TypeAlias = (
    OpeningRoll
    | Roll
    | Move
    | Choose
    | Double
    | Redouble
    | Take
    | Drop
    | Resign
    | AcceptResignation
    | RejectResignation
    | AddNonce
)

Action: TypeAlias = (
    GameAction
    | StartGame
    | Ready
    | Disconnect
    | Reconnect
    | Adjourn
    | Resume
    | AddTime
    | Forfeit
    | EndSession
    | VoidGame
    | VoidMatch
)
