"""Where the checkers stand.

Each player's checkers are counted from that player's own side: 25 is the bar, 24 to 1 are the
points, and 0 is off. One player's point `p` is the other's `25 - p`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from operator import mul
from typing import NamedTuple, TypeAlias

BAR = 25
OFF = 0
HOME = 6
CHECKERS = 15

Side: TypeAlias = bytes
"""One player's 26 checker counts, indexed by point."""

Step: TypeAlias = tuple[int, int]
"""One checker moved by one die: (from, to)."""

Play: TypeAlias = tuple[Step, ...]
"""A whole turn, in the order played. Empty when the roll cannot be played."""

Dice: TypeAlias = tuple[int, int]


class Level(IntEnum):
    """How badly a game is lost; the value multiplies the cube."""

    SINGLE = 1
    GAMMON = 2
    BACKGAMMON = 3


def side_of(points: Mapping[int, int]) -> Side:
    """A side with these checkers on the board and the rest borne off."""
    if any(not OFF < point <= BAR or count < 0 for point, count in points.items()):
        raise ValueError("checkers stand on the points 1 to 24, or on the bar, 25")
    on_board = sum(points.values())
    if on_board > CHECKERS:
        raise ValueError(f"a side has {CHECKERS} checkers, not {on_board}")
    return bytes([CHECKERS - on_board, *(points.get(point, 0) for point in range(1, BAR + 1))])


def full_side(side: Side) -> Side:
    """With as many borne off as make fifteen checkers."""
    return bytes([CHECKERS - sum(side[1:])]) + side[1:]


@lru_cache(maxsize=2048)  # a side stays as it is for a whole turn of the opponent's
def pips(side: Side) -> int:
    """The pips needed to bear every checker off.

    >>> pips(STARTING_SIDE)
    167
    """
    return sum(map(mul, side, range(BAR + 1)))


def rearmost(side: Side) -> int:
    """The point of the checker with furthest to go; 0 when all are off."""
    return len(side.rstrip(b"\0")) - 1


class Position(NamedTuple):
    """Both sides, as the player about to move sees them."""

    mover: Side
    opponent: Side

    @classmethod
    def of(cls, mover: Mapping[int, int], opponent: Mapping[int, int]) -> Position:
        """A position from each player's `{point: checkers}`, in that player's own numbers."""
        position = cls(side_of(mover), side_of(opponent))
        for point in range(1, BAR):
            if position.mover[point] and position.opponent[BAR - point]:
                raise ValueError(f"both players have checkers on the mover's point {point}")
        return position

    def flipped(self) -> Position:
        """The same checkers, with the other player to move."""
        return Position(self.opponent, self.mover)

    def has_contact(self) -> bool:
        """Whether any checker has yet to pass an opposing one."""
        return rearmost(self.mover) + rearmost(self.opponent) > BAR

    def is_hit(self, point: int) -> bool:
        """Whether the mover would hit by landing on `point`."""
        return point != OFF and self.opponent[BAR - point] == 1

    def after_step(self, start: int, end: int) -> Position:
        """Move one checker, hitting a blot. The caller has checked that the step is legal."""
        mover = bytearray(self.mover)
        mover[start] -= 1
        mover[end] += 1
        if end == OFF or not self.opponent[BAR - end]:
            return Position(bytes(mover), self.opponent)
        opponent = bytearray(self.opponent)
        opponent[BAR - end] = 0
        opponent[BAR] += 1
        return Position(bytes(mover), bytes(opponent))

    def after(self, play: Iterable[Step]) -> Position:
        """The position after a play that is known to be legal, still from the mover's side."""
        position = self
        for start, end in play:
            position = position.after_step(start, end)
        return position

    def hits(self, play: Iterable[Step]) -> tuple[bool, ...]:
        """For each step of a legal play, whether it hits."""
        landed: set[int] = set()
        hits = []
        for _, end in play:
            hits.append(end not in landed and self.is_hit(end))
            landed.add(end)
        return tuple(hits)

    def worst_loss(self) -> Level:
        """The highest level at which the mover can still lose; once the game is over, did lose."""
        if self.mover[OFF]:
            return Level.SINGLE
        in_winners_home = rearmost(self.mover) >= BAR - HOME
        return Level.BACKGAMMON if in_winners_home or self.has_contact() else Level.GAMMON


STARTING_SIDE = side_of({24: 2, 13: 5, 8: 3, 6: 5})
STARTING_POSITION = Position(STARTING_SIDE, STARTING_SIDE)
