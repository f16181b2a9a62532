"""Positions as people copy them: an XGID or GNU Backgammon's ids, with any text around them."""

import re
import unicodedata
from urllib.parse import unquote

from gammond.formats.gnu_ids import parse_ids
from gammond.formats.xgid import InvalidXgid, Xgid, parse_xgid
from gammond.rules.actions import StartGame
from gammond.rules.errors import InvalidTerms
from gammond.rules.match import Match, apply
from gammond.rules.setup import Setup
from gammond.rules.terms import Terms
from gammond.runtime.sentences import Sentence

MAX_CHARACTERS = 20_000

_LABELLED_XGID = re.compile(r"XGID\s*+[=:]\s*+(?:XGID=)?([-a-z]++:[-:\w]*+)", re.I | re.ASCII)
_BARE_XGID = re.compile(r"(?<![-\w])([-a-zA-Z]{20,30}+(?::-?\w++){4,})", re.ASCII)
_DIGIT = "[A-Za-z0-9+/]"
_POSITION_ID, _MATCH_ID = (f"(?<!{_DIGIT})({_DIGIT}{{{n}}})(?!{_DIGIT})" for n in (14, 12))
_GNU_PAIR = re.compile(rf"{_POSITION_ID} ?: ?{_MATCH_ID}")
_GNU_POSITION = re.compile(rf"(?:position|gnubg)[ -]?id[\s:=]*+{_POSITION_ID}", re.I)
_GNU_MATCH = re.compile(rf"match[ -]?id[\s:=]*+{_MATCH_ID}", re.I)
_GNU_ALONE = re.compile(rf"{_POSITION_ID}(?:\s++{_MATCH_ID})?")
# Phones, word processors and blogs join hyphens into dashes, each in its own way.
_DASHES = [
    str.maketrans({"\N{EN DASH}": "-" * en, "\N{EM DASH}": "-" * em, "\N{MINUS SIGN}": "-"})
    for en, em in ((2, 3), (1, 2))
]


class InvalidPosition(ValueError):
    """The message names the cause."""


class NoPosition(InvalidPosition):
    """There is nothing like a position id in the text."""


def read_position(text: str) -> Match:
    """A match that has just begun from the first position in `text`; raises `InvalidPosition`.

    >>> read_position("Position ID: 4HPwATDgc/ABMA  Match ID: cIkFAAAAAAAA").game.dice
    (3, 1)
    """
    if len(text) > MAX_CHARACTERS:
        raise InvalidPosition(
            Sentence("A position and its text are at most {most} characters.", most=MAX_CHARACTERS)
        )
    plain = unicodedata.normalize("NFKC", unquote(text))
    plain = "".join(c for c in plain if unicodedata.category(c) != "Cf")
    try:
        return first_state(_find_terms(plain))
    except (InvalidXgid, InvalidTerms) as error:
        raise InvalidPosition(str(error)) from None


def first_state(terms: Terms) -> Match:
    """A match on these terms, as its first game begins."""
    return apply(Match.start(terms), StartGame())


def _find_terms(text: str) -> Terms:
    readings = [text.translate(dashes) for dashes in _DASHES]
    found = [_LABELLED_XGID.search(each) or _BARE_XGID.search(each) for each in readings]
    if xgids := [each[1].rstrip(":") for each in found if each]:
        xgid = next((each for each in xgids if each.index(":") == 26), xgids[0])
        return _terms(parse_xgid(xgid), cubeless=xgid.split(":")[9:] == ["0"])
    ids = _find_gnu_ids(text.strip())
    try:
        described = parse_ids(*ids)
    except ValueError as error:
        raise InvalidPosition(
            Sentence("The GNU position id is impossible: {cause}.", cause=error)
        ) from None
    return _terms(described, cubeless=False)


def _find_gnu_ids(text: str) -> tuple[str, str | None]:
    # In an address, a plus that was not escaped arrives as a space.
    unescaped = text.replace(" ", "+")
    if ids := _GNU_PAIR.fullmatch(unescaped) or _GNU_ALONE.fullmatch(text):
        return ids[1], ids[2]
    if position := _GNU_POSITION.search(text):
        match = _GNU_MATCH.search(text)
        if match or not _GNU_PAIR.search(text):
            return position[1], match[1] if match else None
    if ids := _GNU_PAIR.search(text):
        return ids[1], ids[2]
    raise NoPosition(Sentence("There is no XGID or GNU Backgammon id in that text."))


def _terms(xgid: Xgid, *, cubeless: bool) -> Terms:
    one_away = xgid.score.count(xgid.length - 1)
    if xgid.crawford and not one_away:
        raise InvalidPosition(Sentence("In the Crawford game, a player is one point from winning."))
    first, second = xgid.sides
    cube = not cubeless or xgid.doubled or xgid.cube.value > 1
    return Terms(
        xgid.length,
        crawford=xgid.crawford or one_away != 1,
        cube=cube,
        jacoby=cube and xgid.jacoby,
        redoubles=int(cube and xgid.beavers),
        head_start=xgid.score,
        setup=Setup((tuple(first), tuple(second)), xgid.turn, xgid.dice, *xgid.cube, xgid.doubled),
    )
