"""Names, tags and dates from a file, made safe to keep and to show."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime

MAX_NAME = 64
MAX_TAGS = 32
MAX_TAG = 200

_DATE = re.compile(r"([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})")
_TIME = re.compile(r"([01]?[0-9]|2[0-3])[.:]([0-5][0-9])")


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
