"""XGID, eXtreme Gammon's one-line position. Seat 0 is its bottom player, in capitals."""

import re
from typing import NamedTuple

from gammond.rules.game import Cube, Game
from gammond.rules.match import Match
from gammond.rules.position import BAR, Dice, Play, Position, Side
from gammond.rules.terms import MAX_CUBE, MAX_LENGTH, Seat
from gammond.runtime.sentences import Sentence

_MAX_CUBE_POWER = MAX_CUBE.bit_length() - 1
_MAX_SCORE = 999_999
_SIGNS = {0: 1, 1: -1, None: 0}
_SEATS = {sign: seat for seat, sign in _SIGNS.items()}
_OFFERS = "DBR"  # doubled, beavered, raccooned
_JACOBY, _BEAVERS = 1, 2
_BOARD = re.compile(r"[-a-o][-a-oA-O]{24}[-A-O]")


class InvalidXgid(ValueError):
    """The text is not an XGID, or describes no possible position."""


class Xgid(NamedTuple):
    """What an XGID says. Pairs are by seat."""

    position: Position
    """From the side of the player on turn."""
    turn: Seat
    dice: Dice | None
    cube: Cube
    doubled: bool
    """Whether a double waits for its answer."""
    score: tuple[int, int]
    length: int
    """0 for money play."""
    crawford: bool
    """Whether this is the Crawford game."""
    jacoby: bool
    beavers: bool

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.position if self.turn == 0 else self.position.flipped()

    def board_after(self, play: Play) -> str:
        """The 26 board characters after a legal play, seen from the same side as before it."""
        return format_board(self.position.after(play), self.turn)


def format_board(position: Position, mover: Seat) -> str:
    """The 26 board characters of an XGID."""
    bottom, top = position if mover == 0 else position.flipped()
    points = (
        _letter(bottom[p]).upper() if bottom[p] else _letter(top[BAR - p]) for p in range(1, BAR)
    )
    return _letter(top[BAR]) + "".join(points) + _letter(bottom[BAR]).upper()


def format_xgid(match: Match) -> str:
    """The XGID of the game in play or, between games, of the last one.

    >>> from gammond.rules.terms import Terms
    >>> format_xgid(Match.start(Terms(5)))
    'XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:5:12'
    """
    game, terms = match.game or Game(), match.terms
    if game.offer:
        dice = _OFFERS[min(game.offer.redoubles, len(_OFFERS) - 1)]
    else:
        dice = f"{max(game.dice)}{min(game.dice)}" if game.dice else "00"
    money_rules = _JACOBY * terms.jacoby + _BEAVERS * bool(terms.redoubles)
    fields = (
        format_board(game.position(0), 0),
        game.cube.value.bit_length() - 1,
        _SIGNS[game.cube.owner],
        _SIGNS[game.turn],
        dice,
        *score_before_game(match),
        money_rules if terms.unlimited else int(game.crawford),
        terms.length,
        _MAX_CUBE_POWER if terms.cube else 0,
    )
    return "XGID=" + ":".join(map(str, fields))


def score_before_game(match: Match) -> tuple[int, int]:
    """The score without the result of `match.game`, which is how position ids state it."""
    result = match.game.result if match.game else None
    if result is None:
        return match.score
    (first, second), points = match.score, result.points
    return (first - points, second) if result.winner == 0 else (first, second - points)


def parse_xgid(text: str) -> Xgid:
    """Read an XGID, with or without its `XGID=` and its last field; raises `InvalidXgid`."""
    text = text.strip()
    fields = (text[5:] if text[:5].upper() == "XGID=" else text).split(":")
    if len(fields) not in (9, 10):
        raise InvalidXgid(
            Sentence("An XGID has 10 fields joined by ':', not {count}.", count=len(fields))
        )
    board, power, owner, sign, dice, first, second, rules, points, *limit = fields
    position = _parse_board(board)
    cube_value = 1 << _number("cube", power, 0, _MAX_CUBE_POWER)
    cube = Cube(cube_value, _SEATS[_number("cube owner", owner, -1, 1)])
    turn = _SEATS[_number("turn", sign, -1, 1)]
    if turn is None:
        raise InvalidXgid(Sentence("The XGID's turn must be 1 or -1."))
    if not re.fullmatch(f"00|[1-6][1-6]|[{_OFFERS}]", dice):
        raise InvalidXgid(
            Sentence("The XGID's dice must be two digits from 1 to 6, or 00, D, B or R.")
        )
    length = _number("match length", points, 0, MAX_LENGTH)
    most = length - 1 if length else _MAX_SCORE
    flags = _number("Crawford or Jacoby field", rules, 0, 1 if length else _JACOBY + _BEAVERS)
    if limit:
        _number("cube limit", limit[0], 0, 99)
    doubled = dice in _OFFERS
    return Xgid(
        position=position if turn == 0 else position.flipped(),
        turn=turn,
        dice=None if doubled or dice == "00" else (int(dice[0]), int(dice[1])),
        cube=cube,
        doubled=doubled,
        score=(_number("score", first, 0, most), _number("score", second, 0, most)),
        length=length,
        crawford=bool(length and flags),
        jacoby=not length and bool(flags & _JACOBY),
        beavers=not length and bool(flags & _BEAVERS),
    )


def _letter(checkers: int) -> str:
    return "-abcdefghijklmno"[checkers]


def _number(name: str, text: str, least: int, most: int) -> int:
    if not re.fullmatch(r"-?[0-9]{1,6}", text) or not least <= int(text) <= most:
        raise InvalidXgid(
            Sentence(
                "The XGID's {field} must be a number from {least} to {most}.",
                field=name,
                least=least,
                most=most,
            )
        )
    return int(text)


def _parse_board(board: str) -> Position:
    if not _BOARD.fullmatch(board):
        raise InvalidXgid(
            Sentence(
                "An XGID's board is 26 characters: '-', A to O for the bottom player (whose bar"
                " is last) and a to o for the top player (whose bar is first)."
            )
        )
    bottom = {p: ord(c) - ord("A") + 1 for p, c in enumerate(board) if c.isupper()}
    top = {BAR - p: ord(c) - ord("a") + 1 for p, c in enumerate(board) if c.islower()}
    try:
        return Position.of(bottom, top)
    except ValueError as error:
        raise InvalidXgid(
            Sentence("The XGID's board is impossible: {cause}.", cause=error)
        ) from None
