"""The table of commands, and how a typed line finds its command."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from gammond.model.refusals import Reason, Refusal
from gammond.protocols.fibs.connection import Handler
from gammond.protocols.fibs.refusals import Wordings

_SHORT_FORMS = {
    "b": "board",
    "i": "invite",
    "k": "kibitz",
    "m": "move",
    "r": "roll",
    "s": "say",
    "t": "tell",
    "w": "who",
    "wh": "whisper",
}
_BARE_MOVE = re.compile(r"[0-9]|bar\b|b[/-]", re.IGNORECASE)


class Command(NamedTuple):
    name: str
    arguments: str
    handler: Handler
    aliases: tuple[str, ...]
    in_fibs: bool
    """Only the commands that FIBS has may be shortened, so that no old prefix turns ambiguous."""
    repeatable: bool
    """Whether `!!` repeats it."""
    refusals: Wordings

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()

    @property
    def help(self) -> list[str]:
        """The handler's docstring. The first line is the summary."""
        return (inspect.getdoc(self.handler) or "").splitlines()

    @property
    def other_names(self) -> list[str]:
        return [
            *(short for short, name in _SHORT_FORMS.items() if name == self.name),
            *self.aliases,
        ]


COMMANDS: dict[str, Command] = {}
_BY_WORD: dict[str, Command] = {}


def command(
    name: str,
    arguments: str = "",
    *,
    aliases: tuple[str, ...] = (),
    in_fibs: bool = False,
    repeatable: bool = True,
    refusals: Wordings | None = None,
) -> Callable[[Handler], Handler]:
    """Declare a command. Its handler gets the rest of the line, trimmed."""

    def declare(handler: Handler) -> Handler:
        declared = Command(name, arguments, handler, aliases, in_fibs, repeatable, refusals or {})
        COMMANDS[name] = declared
        _BY_WORD.update(dict.fromkeys([name, *declared.other_names], declared))
        return handler

    return declare


def find_command(word: str) -> Command | None:
    word = word.lower()
    if word in _BY_WORD:
        return _BY_WORD[word]
    names = {each.name for key, each in _BY_WORD.items() if each.in_fibs and key.startswith(word)}
    return COMMANDS[names.pop()] if len(names) == 1 else None


def parse_command(line: str) -> tuple[Command, str]:
    if _BARE_MOVE.match(line):
        return COMMANDS["move"], line
    word, arguments = split_word(line)
    found = find_command(word)
    if found is None:
        # What follows a colon may be a password, from a mistyped `password old:new:new`.
        before, colon, _ = word.partition(":")
        raise Refusal(Reason.UNKNOWN_COMMAND, "...:" if colon else before)
    return found, arguments


def split_word(text: str) -> tuple[str, str]:
    """The first word and the rest."""
    word, _, rest = text.partition(" ")
    return word, rest.lstrip()


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 19


def complete(prefix: str, words: Iterable[str]) -> str | None:
    """The one word that `prefix` is, or starts.

    >>> complete("RE", ["ready", "ratings"])
    'ready'
    """
    prefix = prefix.lower()
    candidates = [word for word in words if word.startswith(prefix)]
    if prefix in candidates:
        return prefix
    return candidates[0] if len(candidates) == 1 else None
