"""From the bytes that a telnet program, netcat or a bot sends, to lines."""

import re
from enum import Enum, auto

from gammond.gateway.connection import MAX_LINE_BYTES
from gammond.model.text import printable

HIDE_TYPING = b"\xff\xfb\x01"  # IAC WILL ECHO, after which the server echoes nothing
SHOW_TYPING = b"\xff\xfc\x01"  # IAC WONT ECHO
TIMING_MARK = b"\xff\xfb\x06"  # IAC WILL TIMING-MARK
MOST_UNENDED_BYTES = 64 * 1024


class Signal(Enum):
    """Input that is not a line."""

    INTERRUPT = auto()
    """Ctrl-C: the line being typed is dropped."""
    END = auto()
    """Ctrl-D on an empty line."""
    TOO_LONG = auto()
    ENDLESS = auto()
    """Over `MOST_UNENDED_BYTES` of any kind with no line end. Nothing after it is read."""
    TIMING_MARK = auto()
    """After Ctrl-C, telnet discards all output until it gets `TIMING_MARK`."""


_TOKEN = re.compile(
    rb"""(?P<text> [^\x00-\x1f\x7f\xff]+ )
       | (?P<end> \r[\n\0]? | \n\r? )
       | (?P<key> [^\xff]
                | \xff [\x00-\xf9\xff]
                | \xff [\xfb-\xfe] .
                | \xff \xfa (?: [^\xff] | \xff [^\xf0] ){0,256}+ (?: \xff\xf0 | (?=..) ) )""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN = re.compile(rb"([ -~]{1,200})\r\n")  # what programs send, read in one step
_SECOND_HALVES = {b"\r": (b"\n", b"\0"), b"\n": (b"\r",)}
_ERASE_CHARACTER = (b"\b", b"\x7f", b"\xff\xf7")
_ERASE_LINE = (b"\x15", b"\xff\xf8")
_INTERRUPT = (b"\x03", b"\xff\xf4", b"\xff\xf3", b"\xff\xee")
_END = (b"\x04", b"\xff\xec")
_LITERAL = {b"\t": b" ", b"\x1b": b"\x1b", b"\xff\xff": b"\xff"}
_CURSOR_KEYS = re.compile(r"\x1b(?:\[[0-?]*[@-~]|O[A-Z])")
_LAST_CHARACTER = re.compile(rb"(?:[\xc2-\xf4][\x80-\xbf]{1,3}|.)\Z", re.DOTALL)


class LineReader:
    """How the bytes are cut into pieces never changes the lines.

    >>> reader = LineReader()
    >>> reader.feed(b"rok\\x7fll\\r\\nwho")
    >>> reader.read(), reader.read(), reader.typed
    ('roll', None, 'who')
    """

    def __init__(self) -> None:
        self._data = b""
        self._at = 0
        self._line = bytearray()
        self._too_long = False
        self._half_end = b""
        self._unended = 0

    @property
    def typed(self) -> str:
        """The start of a line, from a client that sends each key at once."""
        return _decode(self._line) if self._line else ""

    def feed(self, data: bytes) -> None:
        self._data, self._at = self._data[self._at :] + data, 0

    def read(self) -> str | Signal | None:
        """The next line, trimmed and free of control characters; None until there is one."""
        if self._at == len(self._data) or self._unended > MOST_UNENDED_BYTES:
            self._data, self._at = b"", 0
            return None
        if self._half_end:
            self._at += self._data.startswith(_SECOND_HALVES[self._half_end], self._at)
            self._half_end = b""
        if not self._unended and (plain := _PLAIN.match(self._data, self._at)):
            self._at = plain.end()
            return plain[1].decode().strip()
        while token := _TOKEN.match(self._data, self._at):
            self._at = token.end()
            self._unended = 0 if token.lastgroup == "end" else self._unended + len(token[0])
            if self._unended > MOST_UNENDED_BYTES:
                return Signal.ENDLESS
            if token.lastgroup == "text":
                self._append(token[0])
            elif token.lastgroup == "end":
                if token[0] in _SECOND_HALVES:
                    self._half_end = token[0]
                return self._take_line()
            elif signal := self._press(token[0]):
                return signal
        self.feed(b"")  # let go of what has been read
        return None

    def _append(self, text: bytes) -> None:
        if self._too_long or len(self._line) + len(text) > MAX_LINE_BYTES:
            self._too_long = True
            self._line.clear()
        else:
            self._line += text

    def _take_line(self) -> str | Signal:
        line = Signal.TOO_LONG if self._too_long else _decode(self._line)
        self._line.clear()
        self._too_long = False
        return line

    def _press(self, key: bytes) -> Signal | None:
        if key in _LITERAL:
            self._append(_LITERAL[key])
        elif key in _ERASE_CHARACTER:
            self._line[-4:] = _LAST_CHARACTER.sub(b"", bytes(self._line[-4:]), count=1)
        elif key in _ERASE_LINE:
            self._take_line()
        elif key in _INTERRUPT:
            self._take_line()
            return Signal.INTERRUPT
        elif key in _END and not (self._line or self._too_long):
            return Signal.END
        elif key == b"\xff\xfd\x06":
            return Signal.TIMING_MARK
        return None


def _decode(line: bytearray) -> str:
    try:
        text = line.decode()
    except UnicodeDecodeError:
        text = line.decode("latin-1")
    return text.strip() if text.isprintable() else printable(_CURSOR_KEYS.sub("", text))
