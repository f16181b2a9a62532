"""Phrases that many lines share."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from gammond.gateway.session import Session
from gammond.rules.terms import Terms

NOT_PLAYING = "** You're not playing."


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "point"), counted(2, "match", "matches")
    ('1 point', '2 matches')
    """
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def match_name(terms: Terms) -> str:
    return "unlimited match" if terms.unlimited else f"{terms.length} point match"


def a_match(terms: Terms) -> str:
    """FIBS says "a 8 point match" too."""
    return f"{'an' if terms.unlimited else 'a'} {match_name(terms)}"


def hyphenated_match(terms: Terms) -> str:
    return "unlimited match" if terms.unlimited else f"{terms.length}-point match"


def minutes(seconds: float) -> str:
    """
    >>> minutes(132)
    '2:12'
    """
    return "{}:{:02}".format(*divmod(max(0, int(seconds)), 60))


def local_time(moment: datetime, reader: Session) -> datetime:
    zone = reader.preferences.timezone
    return moment.astimezone(UTC if zone == "UTC" else ZoneInfo(zone))


def long_date(moment: datetime, reader: Session) -> str:
    return f"{local_time(moment, reader):%A, %B %d %H:%M %Z}"


def short_date(moment: datetime, reader: Session) -> str:
    return f"{local_time(moment, reader):%Y-%m-%d %H:%M %Z}"
