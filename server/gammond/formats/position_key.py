"""A number that stands for where the checkers are. It is stored, so it must never change."""

from hashlib import blake2b

from gammond.rules.match import Match
from gammond.rules.position import Side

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
    return position_key(game.sides) if game else NO_GAME
