"""A number that stands for where the checkers are. It is stored, so it must never change."""

from hashlib import blake2b

from gammond.rules.match import Match
from gammond.rules.position import Side, full_side

NO_GAME = 0


def position_key(sides: tuple[Side, Side]) -> int:
    """Whoever is on turn, and whichever side is named first.

    >>> from gammond.rules.position import STARTING_POSITION
    >>> position_key(STARTING_POSITION)
    -1440406467114124276
    """
    digest = blake2b(min(sides) + max(sides), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def standing_key(match: Match) -> int:
    game = match.game_in_play
    if game is None:
        return NO_GAME
    if game.extra:  # as it would be put to the engine, which counts missing checkers as off
        return position_key((full_side(game.sides[0]), full_side(game.sides[1])))
    return position_key(game.sides)
