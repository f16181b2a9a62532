"""What a match file says, before the rules have checked any of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from gammond.formats.notation import Segment
from gammond.formats.reading.text import quoted
from gammond.rules.actions import Ending
from gammond.rules.errors import IllegalAction
from gammond.rules.position import Dice
from gammond.rules.terms import Seat
from gammond.rules.variants.names import Variant
from gammond.runtime.sentences import Sentence


class MatchFileError(ValueError):
    """A match file cannot be read. `line` counts from 1, and is None if no one line is at fault."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return self.cause if self.line is None else at_line(self.line, self.cause)


def at_line(line: int, cause: str) -> Sentence:
    return Sentence("Line {line}: {cause}", line=line, cause=cause)


def why_refused(refusal: ValueError) -> str:
    """The rules know nothing of languages, so their refusals become sentences here."""
    if isinstance(refusal, IllegalAction):
        return Sentence.counted(refusal.fault.singular, refusal.fault.template, refusal.number)
    return str(refusal)


def unreadable(text: str, line: int) -> MatchFileError:
    return MatchFileError(
        Sentence("Cannot read {text}; the line is cut off or mistyped.", text=quoted(text)), line
    )


class Verb(Enum):
    ROLL = auto()
    DOUBLE = auto()
    TAKE = auto()
    DROP = auto()


class Note(NamedTuple):
    """One thing that a player did."""

    line: int
    text: str
    seat: Seat | None
    """None when the layout does not show whose it is."""
    verb: Verb
    dice: Dice = (0, 0)
    segments: Sequence[Segment] | None = None
    """The play of a roll; None when the file withholds it."""
    cube: int | None = None
    """The value that a double is said to offer."""
    is_blank: bool = False
    """Whether nothing at all follows the dice."""


class Claim(NamedTuple):
    """A game's result as the file states it."""

    line: int
    winner: Seat | None
    points: int | None = None
    ends_match: bool = False


@dataclass(slots=True)
class GameText:
    line: int
    score: tuple[int, int] | None
    notes: list[Note] = field(default_factory=list)
    claim: Claim | None = None
    auto_doubles: int = 0
    forfeit: Ending | None = None
    """How the match was forfeited in this game, which only our own files say."""


@dataclass(slots=True)
class Transcript:
    """A rule that is None is one that the file does not mention."""

    players: tuple[str, str]
    length: int
    games: list[GameText]
    crawford: bool | None = None
    jacoby: bool | None = None
    beavers: bool | None = None
    cube: bool = True
    variant: Variant = Variant.STANDARD
    scores_may_swap: bool = False
    """Whether a game's score may be the wrong way round, as FIBS sometimes prints it."""
    open_line: int | None = None
    """The last line, if the file stops in it and so may be cut off."""
    may_be_cut_off: bool = True
    """False if the file shows that it is whole, though its last game may be unfinished."""
    is_single_game: bool = False
    """Whether it is a money game, and so over once that game is."""
    started_at: datetime | None = None
    tags: dict[str, str] = field(default_factory=dict)


def open_line_of(text: str) -> int | None:
    return None if text[-1:].isspace() else text.count("\n") + 1


def forfeit_named(name: str) -> Ending | None:
    forfeits = (Ending.TIMEOUT, Ending.CONCEDED, Ending.ABANDONED, Ending.ADJUDICATED)
    return next((ending for ending in forfeits if ending == name.strip().lower()), None)


def is_swapped(players: tuple[str, str], names: tuple[str, str], line: int) -> bool:
    """Whether a later game names the first game's players the other way round."""
    first, later = ([name.casefold() for name in pair] for pair in (players, names))
    if sorted(first) != sorted(later):
        raise MatchFileError(
            Sentence("This game has other players; a file must hold one match."), line
        )
    return first != later
