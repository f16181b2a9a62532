"""What mails and pushes say, and where their links lead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from gammond.model.notifications import NotificationKind
from gammond.model.phrases import Phrase, Words
from gammond.model.text import printable
from gammond.store.channels import Channel
from gammond.store.due_notifications import Owed
from gammond.store.mailed_codes import Purpose, UnsentCode
from gammond.store.matches import SeatResult

_MOST_PUSHED_LINES = 4  # a push holds 4 KB
_RESULTS: dict[str | None, Phrase] = {
    SeatResult.WON: Phrase.YOU_WON,
    SeatResult.LOST: Phrase.YOU_LOST,
}


@dataclass
class Site:
    name: str
    url: str
    """From the settings, never from a request: a link in a mail must not lead elsewhere."""

    def link(self, path: str, **query: object) -> str:
        return f"{self.url}{path}?{urlencode(query)}" if query else f"{self.url}{path}"


class Line(NamedTuple):
    text: str
    path: str


class Letter(NamedTuple):
    to: str
    subject: str
    body: str
    unsubscribe_link: str | None = None


def lines_for(owed: Sequence[Owed]) -> list[Line]:
    """Each once, however often it is owed."""
    lines = (Line(printable(_words(each).in_english()), _path(each)) for each in owed)
    return list(dict.fromkeys(lines))


def digest(site: Site, channel: Channel, lines: Sequence[Line]) -> Letter:
    leave = site.link("/unsubscribe", channel=channel.id, token=channel.secrets["unsubscribe"])
    paragraphs = [f"{line.text}\n{site.link(line.path)}" for line in lines]
    footer = Phrase.MAIL_FOOTER(name=channel.name, site=site.name, link=leave).in_english()
    body = "\n\n".join([*paragraphs, f"-- \n{footer}"])
    return Letter(channel.address, _headline(lines), body, leave)


def push_message(site: Site, lines: Sequence[Line]) -> dict[str, str]:
    """A device shows a message in place of an earlier one with the same `tag`."""
    if len(lines) == 1:
        [(text, path)] = lines
        return {"title": site.name, "body": text, "path": path, "tag": f"{path} {text}"}
    body = "\n".join(line.text for line in lines[:_MOST_PUSHED_LINES])
    return {"title": _headline(lines), "body": body, "path": "/", "tag": "several"}


def code_letter(site: Site, unsent: UnsentCode, code: str) -> Letter:
    if unsent.purpose == Purpose.RESET:
        subject, body = Phrase.RESET_SUBJECT, Phrase.RESET_MAIL
        # In the fragment, which reaches no log.
        link = site.link("/#reset&") + urlencode({"name": unsent.name, "code": code})
    else:
        subject, body = Phrase.CONFIRM_SUBJECT, Phrase.CONFIRM_MAIL
        link = site.link("/confirm-email", code=code)
    values = {"site": site.name, "name": unsent.name, "link": link, "code": code}
    return Letter(unsent.address, subject(**values).in_english(), body(**values).in_english())


def _headline(lines: Sequence[Line]) -> str:
    return lines[0].text if len(lines) == 1 else Phrase.SEVERAL_WAIT(number=len(lines)).in_english()


def _words(owed: Owed) -> Words:
    match owed.kind:
        case NotificationKind.TURN:
            phrase = Phrase.YOUR_TURN
        case NotificationKind.TIME:
            phrase = Phrase.TIME_LOW
        case NotificationKind.CHALLENGE:
            phrase = Phrase.CHALLENGED
        case NotificationKind.RESULT:
            phrase = _RESULTS.get(owed.result, Phrase.MATCH_OVER)
        case NotificationKind.MESSAGE:
            phrase = Phrase.MESSAGE_WAITS
        case NotificationKind.TOURNAMENT:
            phrase = Phrase.YOU_ARE_PAIRED if owed.other else Phrase.YOUR_TOURNAMENT_BEGAN
    return phrase(name=owed.other, tournament=owed.tournament_name)


def _path(owed: Owed) -> str:
    if owed.tournament_id:
        return f"/tournaments/{owed.tournament_id}"
    if owed.kind in (NotificationKind.TURN, NotificationKind.TIME):
        return f"/#match={owed.match_id}"
    return f"/matches/{owed.match_id}" if owed.match_id else "/"
