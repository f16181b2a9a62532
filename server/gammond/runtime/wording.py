"""Counts and lengths of time, as people say them."""

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_UNITS = {
    _DAY: ("{number} day", "{number} days"),
    _HOUR: ("{number} hour", "{number} hours"),
    _MINUTE: ("{number} minute", "{number} minutes"),
}


def plural(number: int, one: str, other: str, **values: object) -> str:
    """The wording that fits `number`. Give whole phrases, so that each can be translated.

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
        return f"{seconds} s"
    large, small = (_DAY, _HOUR) if seconds >= _DAY else (_HOUR, _MINUTE)
    count = -(-seconds // small)
    whole, rest = divmod(count, large // small)
    if not rest:
        return plural(whole, *_UNITS[large])
    if whole < 2:
        return plural(count, *_UNITS[small])
    return f"{plural(whole, *_UNITS[large])} and {plural(rest, *_UNITS[small])}"
