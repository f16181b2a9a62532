"""Which names a player may take."""

import re
import secrets
import string
import unicodedata
from collections.abc import Iterator

from anyascii import anyascii

from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable

MAX_NAME = 20
MAX_DISPLAY_NAME = 40
HOUSE_BOT_NAMES = ("BeginnerBot", "CasualBot", "AdvancedBot", "ExpertBot")
GUEST_PREFIX = "Guest_"
DELETED_PREFIX = "Deleted_"
OPERATOR = "operator"
"""The sender of what `gammond user` does."""

# "You" stands for the receiver in FIBS's lines, and "board: hello" would pass for a board.
# The others are words at the login prompt.
_WORDS = ("You", "board", "guest", "login", "connect", "recover")
_RESERVED = {name.lower() for name in (*HOUSE_BOT_NAMES, OPERATOR, *_WORDS)}
_RESERVED_PREFIXES = (GUEST_PREFIX.lower(), DELETED_PREFIX.lower())
_LETTERS = re.compile(r"[A-Za-z_]+")  # some FIBS clients ignore any line with a digit in a name
_JOINERS = "\u200c\u200d"  # invisible, but Persian, Indic scripts and emoji are spelt with them
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"


def check_name(name: str) -> None:
    if not _LETTERS.fullmatch(name):
        raise Refusal(Reason.BAD_NAME)
    if len(name) > MAX_NAME:
        raise Refusal(Reason.NAME_TOO_LONG, number=MAX_NAME)
    if _is_reserved(name):
        raise Refusal(Reason.NAME_TAKEN, name)


def generated_name(prefix: str) -> str:
    return prefix + "".join(secrets.choice(string.ascii_lowercase) for _ in range(6))


def display_name_from(text: str) -> str | None:
    """`text` with nothing hidden in it; None if that leaves nothing.

    >>> display_name_from(" Anna\\u200b-Lena  M. ")
    'Anna-Lena M.'
    """
    visible = (c for c in printable(text) if _is_spelling(c))
    name = " ".join(unicodedata.normalize("NFC", "".join(visible)).split())
    if len(name) > MAX_DISPLAY_NAME:
        raise Refusal(Reason.NAME_TOO_LONG, number=MAX_DISPLAY_NAME)
    marks_a_login = "@" in unicodedata.normalize("NFKC", name)
    if name and (marks_a_login or not any(c.isalnum() for c in name)):
        raise Refusal(Reason.BAD_DISPLAY_NAME)
    return name or None


def login_names_like(display_name: str) -> Iterator[str]:
    """Valid login names, the closest first. They never run out.

    >>> [next(login_names_like(each)) for each in ("José", "Anna-Lena", "mike42", "Дима", "42")]
    ['Jose', 'Anna_Lena', 'mike', 'Dima', 'player']
    """
    letters = anyascii(display_name).replace("'", "").replace("`", "")
    stem = "_".join(_LETTERS.findall(letters))[:MAX_NAME] or "player"
    if _is_reserved(stem + "_"):
        stem = "player"
    if not _is_reserved(stem):
        yield stem
    for letter in "bcd":
        yield f"{stem[: MAX_NAME - 2]}_{letter}"
    while True:
        yield generated_name(f"{stem[: MAX_NAME - 7]}_")


def _is_reserved(name: str) -> bool:
    return name.lower() in _RESERVED or name.lower().startswith(_RESERVED_PREFIXES)


def _is_spelling(character: str) -> bool:
    is_invisible = unicodedata.category(character) == "Cf" or character in _BLANK_LETTERS
    return character in _JOINERS or not is_invisible
