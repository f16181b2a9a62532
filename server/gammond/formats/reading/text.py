"""From a file's bytes to text that is safe to keep and to show."""

import codecs
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime

MAX_NAME = 64
MAX_TAGS = 32
MAX_TAG = 200

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000\f\v]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\ufeff\u200b\x1a\0]")
"""Terminal colours from a captured session, and marks that editors leave."""
_DATE = re.compile(r"([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})")
_TIME = re.compile(r"([01]?[0-9]|2[0-3])[.:]([0-5][0-9])")


def decode(data: bytes) -> str:
    """The text of a file in any usual encoding, with plain line ends and plain spaces."""
    text = _LINE_END.sub("\n", _characters(data))
    return _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))


def _characters(data: bytes) -> str:
    for mark, encoding in _BOMS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # Without a mark, UTF-16 gives itself away by a zero in every other byte.
    for encoding, high_bytes in (("utf-16-le", data[1:200:2]), ("utf-16-be", data[:200:2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def shortened(text: str, limit: int) -> str:
    """At most `limit` characters on one line, with no control characters."""
    shown = "".join(filter(str.isprintable, " ".join(text.split())[: limit * 4]))
    return unicodedata.normalize("NFC", shown)[:limit].strip()


def quoted(text: str) -> str:
    """A piece of the file, for a message."""
    return f"'{shortened(text, 40)}'"


def player_names(first: str, second: str) -> tuple[str, str]:
    return shortened(first, MAX_NAME) or "Player 1", shortened(second, MAX_NAME) or "Player 2"


def kept_tags(tags: Iterable[tuple[str, str]]) -> dict[str, str]:
    cleaned = [(shortened(name, MAX_NAME), shortened(value, MAX_TAG)) for name, value in tags]
    return dict([(name, value) for name, value in cleaned if name and value][:MAX_TAGS])


def moment(date: str, time: str = "") -> datetime | None:
    """A header's date and time, taken as UTC; None unless it is a real date with the year first."""
    day, clock = _DATE.match(date.strip()), _TIME.match(time.strip())
    if day is None:
        return None
    hour, minute = map(int, clock.groups()) if clock else (0, 0)
    try:
        when = datetime(int(day[1]), int(day[2]), int(day[3]), hour, minute, tzinfo=UTC)
    except ValueError:
        return None
    # XG writes 1899.12.30 for a date that it does not know.
    return when if 1900 < when.year < 3000 else None
