"""A position from which a match's first game begins, in place of the opening roll."""

from dataclasses import dataclass

from gammond.rules.errors import InvalidTerms
from gammond.rules.position import BAR, CHECKERS, HOME, OFF, Dice, Side

MAX_CUBE = 4096


@dataclass(frozen=True, slots=True)
class Setup:
    """Pairs are by seat. Building one that no game can reach raises `InvalidTerms`."""

    board: tuple[tuple[int, ...], tuple[int, ...]]
    """Each seat's 26 checker counts, from off to the bar."""
    turn: int = 0
    dice: Dice | None = None
    cube: int = 1
    cube_owner: int | None = None
    doubled: bool = False
    """Whether the player on turn has doubled, and waits for the answer."""

    def __post_init__(self) -> None:
        if self.turn not in (0, 1) or self.cube_owner not in (0, 1, None):
            raise InvalidTerms("A seat is 0 or 1.")
        if self.dice and not all(1 <= die <= 6 for die in self.dice):
            raise InvalidTerms("A die shows 1 to 6.")
        self._check_checkers()
        self._check_cube()

    @property
    def sides(self) -> tuple[Side, Side]:
        return bytes(self.board[0]), bytes(self.board[1])

    def _check_checkers(self) -> None:
        for side in self.board:
            if len(side) != BAR + 1 or min(side) < 0 or sum(side) != CHECKERS:
                raise InvalidTerms("A side has {number} checkers, on 26 places.", CHECKERS)
            if side[OFF] == CHECKERS:
                raise InvalidTerms("One side has no checker left, so the game is over.")
        first, second = self.board
        if any(first[point] and second[BAR - point] for point in range(1, BAR)):
            raise InvalidTerms("Both players have checkers on one point.")
        if all(side[BAR] and min(side[1 : HOME + 1]) > 1 for side in self.board):
            raise InvalidTerms("Both players are on the bar against a closed board.")

    def _check_cube(self) -> None:
        if not 1 <= self.cube <= MAX_CUBE or self.cube.bit_count() != 1:
            raise InvalidTerms("A cube shows a power of two up to {number}.", MAX_CUBE)
        if self.cube == 1 and self.cube_owner is not None:
            raise InvalidTerms("Nobody owns the cube until it has been turned.")
        if not self.doubled:
            return
        if self.dice:
            raise InvalidTerms("A player who has rolled cannot double.")
        if self.cube_owner == 1 - self.turn:
            raise InvalidTerms("A player cannot double while the opponent owns the cube.")
        if self.cube == MAX_CUBE:
            raise InvalidTerms("A cube on {number} cannot be turned.", MAX_CUBE)
