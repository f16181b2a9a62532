"""The state of one game. `rules.game` changes it."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple, TypeVar

from gammond.rules.actions import Ending
from gammond.rules.plays import distinct_plays
from gammond.rules.position import BAR, STARTING_SIDE, Dice, Level, Play, Position, Side
from gammond.rules.terms import Seat
from gammond.rules.turn import Turn
from gammond.rules.variants.layout import Layout, Marks
from gammond.rules.variants.names import Variant
from gammond.rules.variants.rulesets import RULESETS, Backgammon

T = TypeVar("T")
_NO_MARKS = Marks(), Marks()


def with_seat(pair: tuple[T, T], seat: Seat, value: T) -> tuple[T, T]:
    """`pair` with one seat's value replaced."""
    return (value, pair[1]) if seat == 0 else (pair[0], value)


class Phase(StrEnum):
    OPENING = "opening"
    """Nobody has won the opening roll yet."""
    ROLL = "roll"
    """The player on turn may roll or double."""
    MOVE = "move"
    CHOOSE = "choose"
    """Acey-deucey: the player on turn names a doublet."""
    DOUBLED = "doubled"
    """A double or a redouble waits for its answer."""
    OVER = "over"


_NOBODYS_TURN = (Phase.OPENING, Phase.OVER)


class Cube(NamedTuple):
    value: int = 1
    owner: Seat | None = None


class CubeOffer(NamedTuple):
    by: Seat
    value: int
    """What the cube will show if the offer is taken."""
    redoubles: int = 0
    """0 for a double, 1 for a beaver, 2 for a raccoon, and so on."""


class Resignation(NamedTuple):
    by: Seat
    level: Level


class GameResult(NamedTuple):
    winner: Seat | None
    points: int
    level: Level
    ending: Ending


class VariantState(NamedTuple):
    """What a game of a variant has beyond a standard one."""

    variant: Variant
    """Of this game, so never Tavli."""
    marks: tuple[Marks, Marks] = _NO_MARKS
    named_doublet: bool = False
    """Whether the dice in play were named rather than rolled."""


class Game(NamedTuple):
    """The state of a game. Pairs are by seat."""

    number: int = 1
    crawford: bool = False
    commitment: str = ""
    sides: tuple[Side, Side] = (STARTING_SIDE, STARTING_SIDE)
    phase: Phase = Phase.OPENING
    turn: Seat = 0
    """Whose turn it is; it stays with the doubler while the cube is answered."""
    dice: Dice | None = None
    """The roll that waits to be played."""
    steps_due: int = 0
    cube: Cube = Cube()
    offer: CubeOffer | None = None
    resignation: Resignation | None = None
    refused: tuple[Resignation, ...] = ()
    """The resignations rejected this turn."""
    rolls: int = 0
    """How many rolls were made, tied opening rolls included."""
    nonces: tuple[str, str] = ("", "")
    has_played: tuple[bool, bool] = (False, False)
    result: GameResult | None = None
    extra: VariantState | None = None
    """None in standard backgammon, which then takes the shortest way through the rules."""

    @property
    def variant(self) -> Variant:
        return self.extra.variant if self.extra else Variant.STANDARD

    @property
    def rules(self) -> Backgammon:
        return RULESETS[self.variant]

    @property
    def marks(self) -> tuple[Marks, Marks]:
        return self.extra.marks if self.extra else _NO_MARKS

    @property
    def pinned(self) -> tuple[list[int], list[int]]:
        """Each seat's own points on which its checker is pinned."""
        first, second = self.marks
        return sorted(first.pinned), sorted(second.pinned)

    @property
    def hit(self) -> tuple[int, int]:
        """How many of each seat's checkers at 25 were hit, rather than yet to enter."""
        if self.extra and self.rules.has_acey_deucey:
            return self.marks[0].hit, self.marks[1].hit
        return self.sides[0][BAR], self.sides[1][BAR]

    def layout(self, seat: Seat) -> Layout:
        marks = self.marks
        return Layout(self.sides[seat], self.sides[1 - seat], marks[seat], marks[1 - seat])

    def turn_with(self, seat: Seat, dice: Dice) -> Turn:
        return Turn(self.rules, self.layout(seat), dice)

    def plays(self) -> list[Play]:
        """One play for each result that the dice in play can have."""
        assert self.dice is not None
        if self.extra:
            return self.turn_with(self.turn, self.dice).plays()
        return distinct_plays(self.position(self.turn), self.dice)

    def hits(self, play: Play) -> tuple[bool, ...]:
        """For each step of a legal play of the dice in play, whether it hits or pins."""
        if self.extra and self.dice:
            return self.turn_with(self.turn, self.dice).hits(play)
        return self.position(self.turn).hits(play)

    def position(self, seat: Seat) -> Position:
        """The checkers as `seat` sees them."""
        return Position(self.sides[seat], self.sides[1 - seat])

    @property
    def awaited(self) -> Seat | None:
        """Who must act next."""
        if pending := self.resignation or self.offer:
            return 1 - pending.by
        return None if self.phase in _NOBODYS_TURN else self.turn

    def ended(self, result: GameResult) -> Game:
        return self._replace(
            phase=Phase.OVER, result=result, dice=None, steps_due=0, offer=None, resignation=None
        )

    def won_by(self, winner: Seat, level: Level, ending: Ending) -> Game:
        return self.ended(GameResult(winner, self.cube.value * level, level, ending))
