"""Durations as staff type them, and moments as they read them."""

import re
from datetime import UTC, datetime, timedelta

from gammond.model.refusals import Reason, Refusal

_SECONDS = {"s": 1, "m": 60, "": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400, "y": 365 * 86_400}
_LONGEST = 100 * _SECONDS["y"]


def end_of(duration: str) -> datetime:
    """When a duration such as `30m`, `12h` or `7d` ends, from now. A bare number is minutes."""
    found = re.fullmatch(r"([0-9]{1,10})([smhdwy]?)", duration.strip().lower())
    seconds = int(found[1]) * _SECONDS[found[2]] if found else 0
    if not 0 < seconds <= _LONGEST:
        raise Refusal(Reason.BAD_DURATION, duration[:40])
    return datetime.now(UTC) + timedelta(seconds=seconds)


def in_words(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
