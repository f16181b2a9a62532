"""Users' text, made safe to put in a protocol line or on a terminal."""

import re

from gammond.model.refusals import Reason, Refusal

MAX_TEXT = 1000
_LONGEST_WORD = 40

_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029]+")
# Controls (which start terminal escapes), marks that reorder text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ISOLATING = re.compile("([\u2066\u2068\u2069])")


def printable(text: str) -> str:
    """`text` as one line with no control characters.

    >>> printable("one\\r\\ntwo\\x1b[2J")
    'one two[2J'
    """
    return _UNPRINTABLE.sub("", _BREAKS.sub(" ", text)).strip()


def printable_translation(text: str) -> str:
    """Keeps the marks with which a translation holds its values in order."""
    return "".join(
        part if index % 2 else _UNPRINTABLE.sub("", _BREAKS.sub(" ", part))
        for index, part in enumerate(_ISOLATING.split(text))
    ).strip()


def spoken(text: str) -> str:
    """A line of chat; refuses an empty or over-long one."""
    line = printable(text)
    if not line:
        raise Refusal(Reason.EMPTY_TEXT)
    if len(line) > MAX_TEXT:
        raise Refusal(Reason.TEXT_TOO_LONG, number=MAX_TEXT)
    return line


def one_word(text: str) -> str:
    """`text` as a single ASCII field of a protocol line.

    >>> one_word("My Client 1.0")
    'My_Client_1.0'
    """
    return re.sub(r"[^!-~]+", "_", printable(text))[:_LONGEST_WORD]
