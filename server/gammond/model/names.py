"""Which names a player may take."""

import re
import secrets
import string

from gammond.model.refusals import Reason, Refusal

MAX_NAME = 20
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


def check_name(name: str) -> None:
    if not _LETTERS.fullmatch(name):
        raise Refusal(Reason.BAD_NAME)
    if len(name) > MAX_NAME:
        raise Refusal(Reason.NAME_TOO_LONG, number=MAX_NAME)
    if name.lower() in _RESERVED or name.lower().startswith(_RESERVED_PREFIXES):
        raise Refusal(Reason.NAME_TAKEN, name)


def generated_name(prefix: str) -> str:
    return prefix + "".join(secrets.choice(string.ascii_lowercase) for _ in range(6))
