"""What a player can do in a match. `Matches.play` takes one; the server knows seat and dice."""

from dataclasses import dataclass
from typing import TypeAlias

from gammond.rules.position import Level, Play


@dataclass(frozen=True, slots=True)
class Roll:
    pass


@dataclass(frozen=True, slots=True)
class Move:
    play: Play


@dataclass(frozen=True, slots=True)
class Choose:
    """Acey-deucey: name a doublet."""

    die: int


@dataclass(frozen=True, slots=True)
class Double:
    pass


@dataclass(frozen=True, slots=True)
class Redouble:
    pass


@dataclass(frozen=True, slots=True)
class Accept:
    """Accept the resignation, or else take the double."""


@dataclass(frozen=True, slots=True)
class Reject:
    """Reject the resignation, or else drop the double."""


@dataclass(frozen=True, slots=True)
class Resign:
    level: Level


@dataclass(frozen=True, slots=True)
class NextGame:
    pass


@dataclass(frozen=True, slots=True)
class AddNonce:
    nonce: str


@dataclass(frozen=True, slots=True)
class Concede:
    """Lose the whole match now, whether it is in play or saved."""


@dataclass(frozen=True, slots=True)
class EndSession:
    """End an unlimited session between games, whether it is in play or saved."""


Command: TypeAlias = (
    Roll
    | Move
    | Choose
    | Double
    | Redouble
    | Accept
    | Reject
    | Resign
    | NextGame
    | AddNonce
    | Concede
    | EndSession
)
