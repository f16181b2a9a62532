"""News of correspondence matches that the reader has not opened.

It has no board and none of FIBS's words, so that no client takes it for its own match.
"""

from collections.abc import Iterator

from gammond.gateway.session import Session
from gammond.model.events import HolidayChanged, Joining, TableJoined, TableUpdate
from gammond.protocols.fibs.wording import short_date
from gammond.rules.actions import Ending


def is_elsewhere(event: TableJoined | TableUpdate, reader: Session) -> bool:
    if isinstance(event, TableJoined):
        return event.how is Joining.STARTED
    return not reader.has_opened(event.info.id)


def news_of(event: TableJoined | TableUpdate, reader: Session) -> Iterator[str]:
    info = event.info
    transitions = event.then if isinstance(event, TableJoined) else event.transitions
    match, seat = transitions[-1].after, info.seat_of(reader.id)
    subject = f"** Correspondence match {info.id} against {info.players[1 - seat]}"
    if isinstance(event, TableJoined):
        yield f"{subject} has begun. To see it, type 'open {info.id}'."
    elif match.outcome is None:
        if seat in match.awaited and any(seat not in t.before.awaited for t in transitions):
            yield f"{subject} waits for you. To see it, type 'open {info.id}'."
    elif match.outcome.winner is None:
        yield f"{subject} is void."
    elif match.outcome.ending is Ending.TIMEOUT:
        yield f"{subject} is {'won' if match.outcome.winner == seat else 'lost'} on time."
    else:
        score = f"{match.score[seat]}-{match.score[1 - seat]}"
        yield f"{subject} is {'won' if match.outcome.winner == seat else 'lost'}, {score}."


def holiday_line(event: HolidayChanged, reader: Session) -> str:
    if event.name == reader.name:
        if event.until is None:
            return "** Your holiday is over, and your correspondence clocks run again."
        return f"** Your correspondence clocks stand until {short_date(event.until, reader)}."
    if event.until is None:
        return f"** {event.name} is back from holiday."
    return f"** {event.name} is on holiday until {short_date(event.until, reader)}."
