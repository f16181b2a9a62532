"""A tournament's standings for a spreadsheet, and its date for a calendar."""

import csv
import io
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from gammond.model.tournaments import Heading, Repeat, TournamentView
from gammond.rules.dice import commitment

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ENTRY_LENGTH = timedelta(hours=1)


def standings_csv(view: TournamentView) -> bytes:
    """With a byte order mark, without which Excel guesses at the encoding."""
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["place", "name", "wins", "losses", "tie_break", "withdrawn", "tournament"])
    title = as_text(view.tournament.heading.plan.name)
    for each in view.layout.standings:
        entrant = view.tournament.entrants[each.entrant]
        results = each.wins, each.losses, each.tie_break
        sheet.writerow([each.place, as_text(entrant.name), *results, int(entrant.withdrawn), title])
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """So that a spreadsheet does not take it for a formula.

    >>> as_text("=1+1"), as_text("Spring cup")
    ("'=1+1", 'Spring cup')
    """
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def calendar_entry(heading: Heading, starts_at: datetime, link: str) -> bytes:
    """A series is one entry that repeats, in the director's zone."""
    import icalendar  # takes a while to load, and is seldom needed

    plan = heading.plan
    zone = ZoneInfo(plan.timezone) if plan.repeat else UTC
    event = icalendar.Event()
    event.add("uid", commitment(heading.seed))
    event.add("dtstamp", heading.created_at)
    event.add("dtstart", starts_at.astimezone(zone))
    event.add("duration", _ENTRY_LENGTH)
    event.add("summary", plan.name)
    event.add("url", link)
    if plan.repeat is Repeat.WEEKLY:
        event.add("rrule", {"freq": "weekly"})
    elif plan.repeat and plan.first_start:
        day = plan.first_start.astimezone(zone).day  # or else the last of a shorter month
        days = list(range(min(day, 28), day + 1))
        event.add("rrule", {"freq": "monthly", "bymonthday": days, "bysetpos": -1})
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//gammond//tournaments//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    first_day = starts_at.date() - timedelta(days=366)
    calendar.add_missing_timezones(first_day, first_day + timedelta(days=12 * 366))
    return bytes(calendar.to_ical())
