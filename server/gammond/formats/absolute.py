"""FIBS's absolute numbering: O moves from 24 to 1, and X from 1 to 24."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from operator import sub

from gammond.formats.notation import Segment, parse_segments, point_name, resolve_play
from gammond.rules.errors import IllegalAction
from gammond.rules.position import BAR, OFF, Dice, Play, Position
from gammond.rules.terms import Seat


class Colour(IntEnum):
    """The value is the sign of the colour's checkers on a FIBS board."""

    O = 1  # noqa: E741
    X = -1

    def absolute(self, point: int) -> int:
        """The board's number for this colour's own `point`. X's bar is 0 and its home is 25."""
        return point if self is Colour.O else BAR - point

    def own(self, point: int) -> int:
        """This colour's own number for the board's `point`."""
        return self.absolute(point)


_POINT_NAMES = {
    colour: [point_name(OFF), *(str(colour.absolute(p)) for p in range(1, BAR)), point_name(BAR)]
    for colour in Colour
}


_COLOURS = (Colour.X, Colour.O)


def colour_of(seat: Seat, first_o_seat: Seat, game_number: int) -> Colour:
    """A seat's colour in a game, counted from 1. Colours swap every game."""
    return _COLOURS[(seat == first_o_seat) == (game_number % 2 == 1)]


def signed_board(position: Position, colour: Colour) -> list[int]:
    """X's bar, the points 1 to 24 and O's bar, with X negative. `colour` is the mover's."""
    o, x = position if colour is Colour.O else position.flipped()
    return [-x[BAR], *map(sub, o[1:BAR], x[BAR - 1 : OFF : -1]), o[BAR]]


def format_steps(play: Play, colour: Colour) -> str:
    """A play as FIBS writes it.

    >>> format_steps(((25, 22), (13, 8)), Colour.X)
    'bar-3 12-17'
    """
    names = _POINT_NAMES[colour]
    return " ".join([f"{names[start]}-{names[end]}" for start, end in play])


def parse_board_play(text: str, position: Position, dice: Dice, colour: Colour) -> Play:
    """Like `parse_play`, for text in the board's numbers or the mover's own.

    The direction tells which. `bar/22` and `6/off` have none, so the shorter way is tried first.
    An `IllegalAction` names points in the mover's own numbers.
    """
    on_board, own = parse_segments(text, colour.own), parse_segments(text)
    if on_board == own or not _goes_forward(own):
        return resolve_play(on_board, position, dice)
    if not _goes_forward(on_board):
        return resolve_play(own, position, dice)
    shorter, longer = sorted((on_board, own), key=_pips)
    try:
        return resolve_play(shorter, position, dice)
    except IllegalAction as refusal:
        try:
            return resolve_play(longer, position, dice)
        except IllegalAction:
            raise refusal from None


def _goes_forward(segments: Sequence[Segment]) -> bool:
    return all(start > end for start, end, _ in segments)


def _pips(segments: Sequence[Segment]) -> int:
    return sum(start - end for start, end, _ in segments)
