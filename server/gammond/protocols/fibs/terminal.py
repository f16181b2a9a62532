"""The user's screen: line ends, prompts, hidden passwords and wrapping."""

import textwrap
from collections.abc import Callable, Iterable
from enum import Enum, auto

from gammond.model.preferences import Preferences
from gammond.protocols.fibs.telnet import HIDE_TYPING, SHOW_TYPING

BELL = b"\a"
PROMPT = "> "
_CRLF = b"\r\n"
_USUAL_WIDTH = 80
_NARROWEST = 20


class Mode(Enum):
    TELNET = auto()
    AUTOLOGIN = auto()
    """As telnet, with no prompt."""
    CLIP = auto()
    """No prompt, and numbered messages."""


def block(lines: Iterable[str]) -> bytes:
    """Lines as they go on the wire."""
    return "\r\n".join([*lines, ""]).encode()


class Terminal:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._prompt = ""
        self._secret = False
        self._twice = False
        self._hiding = False
        self._prompted = False
        self._mid_line = False
        self._retyped = False
        self._width = 0

    def ask(self, prompt: str, *, secret: bool = False, twice: bool = False) -> None:
        """Choose the prompt from now on; an empty one is never shown.

        After a secret that is to be typed `twice`, typing stays hidden for the next prompt.
        """
        self._prompt, self._secret, self._twice = prompt, secret, twice

    def hide_typing(self) -> None:
        if not self._hiding:
            self._hiding = True
            self._write(HIDE_TYPING)

    def suit(self, mode: Mode, preferences: Preferences) -> None:
        """Take up a member's prompt and width."""
        prompt = PROMPT if preferences.telnet else PROMPT + "\r\n"
        self.ask(prompt if mode is Mode.TELNET else "")
        wraps = preferences.wrap and mode is not Mode.CLIP
        self._width = max(preferences.linelength or _USUAL_WIDTH, _NARROWEST) if wraps else 0

    def show(self, lines: bytes) -> None:
        self.leave_prompt()
        self._write(self._wrapped(lines) if self._width else lines)

    def prompt(self, typed: str = "") -> None:
        """Show the prompt and what was typed at it, unless they are the last thing on screen."""
        if self._prompted or not self._prompt:
            return
        if self._secret:
            self.hide_typing()
            self._write(self._prompt.encode())
        else:
            self._show_typing()
            self._write((self._prompt + typed).encode())
        self._retyped = bool(typed)
        self._prompted, self._mid_line = True, not self._prompt.endswith("\n")

    def line_entered(self) -> None:
        """The user's own program has moved to the next line, unless typing was hidden.

        What looked like typing may have been a program's line in two packets, so it is ended too.
        """
        self._mid_line &= self._hiding or self._retyped

    def leave_prompt(self) -> None:
        self._prompted = False
        if self._mid_line:
            self.new_line()
        elif not self._secret:
            self._show_typing()

    def new_line(self) -> None:
        if not self._twice:
            self._show_typing()
        self._write(_CRLF)
        self._prompted = self._mid_line = False

    def _show_typing(self) -> None:
        if self._hiding:
            self._hiding = False
            self._write(SHOW_TYPING)

    def _wrapped(self, lines: bytes) -> bytes:
        """Boards stay whole, and the indent keeps the rest of a line from passing for a new one."""
        wrapped = []
        for line in lines.decode().split("\r\n")[:-1]:
            if len(line) <= self._width or line.startswith((" ", "board:")):
                wrapped.append(line)
            else:
                wrapped += textwrap.wrap(line, self._width, subsequent_indent="  ")
        return block(wrapped)
