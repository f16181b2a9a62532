"""GNU Backgammon's position id and match id. Its players 0 and 1 are the seats."""

from base64 import b64decode, b64encode

from gammond.formats.xgid import Xgid, score_before_game
from gammond.rules.actions import Ending
from gammond.rules.game import Cube, Game
from gammond.rules.match import Match
from gammond.rules.position import BAR, Position
from gammond.rules.terms import SEATS, Terms

_CENTRED = 3
_NO_GAME, _PLAYING, _OVER, _RESIGNED, _DROPPED = range(5)
_SCORE_BITS = 15


def position_id(position: Position) -> str:
    """The id of a position, whose mover is on roll.

    >>> from gammond.rules.position import STARTING_POSITION
    >>> position_id(STARTING_POSITION)
    '4HPwATDgc/ABMA'
    """
    # Each point is a 1 for every checker, then a 0.
    points = (*position.opponent[1:], *position.mover[1:])
    return _encode([((1 << checkers) - 1, checkers + 1) for checkers in points], size=10)


def match_id(match: Match) -> str:
    """The id of everything but the checkers: cube, dice, turn and score."""
    game = match.game or Game()
    dice = game.dice or (0, 0)
    fields = [
        (game.cube.value.bit_length() - 1, 4),
        (_CENTRED if game.cube.owner is None else game.cube.owner, 2),
        (game.turn, 1),
        (game.crawford, 1),
        (_state(match.game), 3),
        (game.turn if game.awaited is None else game.awaited, 1),
        (game.offer is not None, 1),
        (game.resignation.level if game.resignation else 0, 2),
        (max(dice), 3),
        (min(dice), 3),
        (match.terms.length, _SCORE_BITS),
        *((min(points, 2**_SCORE_BITS - 1), _SCORE_BITS) for points in score_before_game(match)),
        (not match.terms.jacoby, 1),
    ]
    return _encode(fields, size=9)


def parse_ids(position_text: str, match_text: str | None = None) -> Xgid:
    """What the ids say; with no match id, a money game. Raises `ValueError`."""
    runs = f"{_decode(position_text):080b}"[::-1].split("0")
    if len(runs) <= 2 * BAR:
        raise ValueError("it has too many checkers")
    opponent, mover = (dict(enumerate(map(len, runs[at : at + BAR]), 1)) for at in (0, BAR))
    key = _decode(match_text or match_id(Match.start(Terms(0))))

    def take(width: int) -> int:
        nonlocal key
        key, value = divmod(key, 1 << width)
        return value

    power, owner, turn, crawford, _, _, doubled, _, *dice = map(
        take, (4, 2, 1, 1, 3, 1, 1, 2, 3, 3)
    )
    length, first, second = (take(_SCORE_BITS) for _ in range(3))
    return Xgid(
        position=Position.of(mover, opponent),
        turn=turn,
        dice=(dice[0], dice[1]) if any(dice) else None,
        cube=Cube(1 << power, owner if owner in SEATS else None),
        doubled=bool(doubled),
        score=(first, second),
        length=length,
        crawford=bool(length and crawford),
        jacoby=not length and not take(1),
        beavers=False,
    )


def _decode(text: str) -> int:
    return int.from_bytes(b64decode(text + "=" * (-len(text) % 4)), "little")


def _state(game: Game | None) -> int:
    if game is None:
        return _NO_GAME
    if game.result is None:
        return _PLAYING
    return {Ending.BORNE_OFF: _OVER, Ending.DROPPED: _DROPPED}.get(game.result.ending, _RESIGNED)


def _encode(fields: list[tuple[int, int]], size: int) -> str:
    """(value, width) fields as `size` bytes, lowest bit first, in unpadded base 64."""
    key = 0
    for value, width in reversed(fields):
        key = key << width | value
    return b64encode(key.to_bytes(size, "little")).decode().rstrip("=")
