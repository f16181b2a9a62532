"""Where the checkers stand, with what some variants must know beyond their counts."""

from __future__ import annotations

from typing import NamedTuple

from gammond.rules.position import Position, Side


class Marks(NamedTuple):
    """Of one player."""

    pinned: frozenset[int] = frozenset()
    """Plakoto: the player's own points on which their checker lies under an enemy's."""
    hit: int = 0
    """Acey-deucey: how many of the checkers at 25 were hit. The rest have yet to enter."""


class Layout(NamedTuple):
    """As the player about to move sees it."""

    mover: Side
    opponent: Side
    mover_marks: Marks = Marks()
    opponent_marks: Marks = Marks()

    @property
    def position(self) -> Position:
        return Position(self.mover, self.opponent)

    def flipped(self) -> Layout:
        return Layout(self.opponent, self.mover, self.opponent_marks, self.mover_marks)

    def moved(self, start: int, end: int) -> Layout:
        """With one of the mover's checkers elsewhere, and nothing else changed."""
        mover = bytearray(self.mover)
        mover[start] -= 1
        mover[end] += 1
        return Layout(bytes(mover), *self[1:])
