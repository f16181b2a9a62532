"""Plain descriptions of correspondence matches, which go on whoever is logged in."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from gammond.model.views import Status, TableInfo, TableView
from gammond.rules.game import Game
from gammond.rules.position import Dice
from gammond.rules.terms import Seat

MOST_MATCHES = 100
"""How many one player may have at once."""
HOLIDAY_DAYS = 21
"""In a calendar year."""


class Glance(NamedTuple):
    """Enough of a game to draw a small board."""

    board: tuple[list[int], list[int]]
    dice: Dice | None
    cube: int
    cube_owner: Seat | None
    decision: str
    """`roll`, `move`, `choose`, `double` or `resignation`: the last two wait for an answer."""
    variant: str = "standard"
    pinned: tuple[Sequence[int], Sequence[int]] = ((), ())
    hit: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, game: Game) -> "Glance":
        first, second = game.sides
        offer = "resignation" if game.resignation else "double" if game.offer else None
        # A restore leaves a void game, which the next sweep or visit replaces.
        decision = offer or ("roll" if game.result else game.phase.value)
        cube = game.cube
        board, variant = (list(first), list(second)), game.variant.value
        return cls(
            board, game.dice, cube.value, cube.owner, decision, variant, game.pinned, game.hit
        )


class OpenMatch(NamedTuple):
    """An unfinished match, as lists show it."""

    info: TableInfo
    seq: int
    score: tuple[int, int]
    awaited: Seat
    deadline: datetime
    """When the awaited player loses, if they take all of a holiday that they are on."""
    holidays: tuple[datetime | None, datetime | None]
    """By seat, until when the player is on holiday."""
    glance: Glance


class OpenedMatch(NamedTuple):
    """A match for someone who comes to its table."""

    view: TableView
    players: tuple[Status, Status]
    """With their ratings in the match's pool."""
    holidays: tuple[datetime | None, datetime | None]


class Holiday(NamedTuple):
    until: datetime | None
    """None unless the player is on holiday."""
    seconds_left: int
    """Of this year's days, if the holiday ended now."""
