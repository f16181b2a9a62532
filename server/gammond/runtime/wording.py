"""Counts and lengths of time, as people say them."""

from dataclasses import dataclass

from gammond.runtime.languages import _, ngettext

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400


def plural(number: int, one: str, other: str, **values: object) -> str:
    """The English that fits `number`, for text that is not translated.

    >>> [plural(n, "{number} match", "{number} matches") for n in (0, 1, 2)]
    ['0 matches', '1 match', '2 matches']
    """
    return (one if number == 1 else other).format(number=number, **values)


def duration(seconds: int) -> str:
    """Rounded up, so that whoever waits this long has waited long enough.

    >>> [duration(seconds) for seconds in (20, 60, 61, 90 * 60, 3 * 3600 + 1)]
    ['20 s', '1 minute', '61 s', '90 minutes', '3 hours and 1 minute']
    >>> [duration(minutes * 60) for minutes in (1440, 1500, 3000, 10_079, 10_080)]
    ['1 day', '25 hours', '2 days and 2 hours', '7 days', '7 days']
    """
    if seconds < 2 * _MINUTE and seconds != _MINUTE:
        return _("{seconds} s", seconds=seconds)
    large, small = (_DAY, _HOUR) if seconds >= _DAY else (_HOUR, _MINUTE)
    count = -(-seconds // small)
    whole, rest = divmod(count, large // small)
    if not rest:
        return _units(whole, large)
    if whole < 2:
        return _units(count, small)
    return _("{longer} and {shorter}", longer=_units(whole, large), shorter=_units(rest, small))


@dataclass(frozen=True)
class Duration:
    """A value of a `Sentence`, which is worded only when the sentence is."""

    seconds: int

    def __format__(self, spec: str) -> str:
        return duration(self.seconds)


def _units(number: int, unit: int) -> str:
    if unit == _DAY:
        return ngettext("{number} day", "{number} days", number)
    if unit == _HOUR:
        return ngettext("{number} hour", "{number} hours", number)
    return ngettext("{number} minute", "{number} minutes", number)
