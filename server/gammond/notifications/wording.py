"""What mails and pushes say, and where their links lead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from gammond.model.notifications import NotificationKind
from gammond.model.phrases import Phrase, Words
from gammond.model.text import printable
from gammond.runtime.languages import ENGLISH, Language, language_for
from gammond.store.channels import Channel
from gammond.store.due_notifications import Owed
from gammond.store.invitation_mails import UnsentInvitation
from gammond.store.mailed_codes import Purpose, UnsentCode
from gammond.store.matches import SeatResult

_MOST_PUSHED_LINES = 4  # a push holds 4 KB
_RESULTS: dict[str | None, Phrase] = {
    SeatResult.WON: Phrase.YOU_WON,
    SeatResult.LOST: Phrase.YOU_LOST,
}


@dataclass
class Site:
    current_name: Callable[[], str]
    url: str
    """From the settings, never from a request: a link in a mail must not lead elsewhere."""

    @property
    def name(self) -> str:
        return self.current_name()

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


def lines_for(channel: Channel, owed: Sequence[Owed]) -> list[Line]:
    """Each once, however often it is owed."""
    language = _language_of(channel)
    lines = (Line(printable(_words(each).in_language(language)), _path(each)) for each in owed)
    return list(dict.fromkeys(lines))


def digest(site: Site, channel: Channel, lines: Sequence[Line]) -> Letter:
    leave = site.link("/unsubscribe", channel=channel.id, token=channel.secrets["unsubscribe"])
    paragraphs = [f"{line.text}\n{site.link(line.path)}" for line in lines]
    footer = Phrase.MAIL_FOOTER(name=channel.name, site=site.name, link=leave)
    body = "\n\n".join([*paragraphs, f"-- \n{footer.in_language(_language_of(channel))}"])
    return Letter(channel.address, _headline(channel, lines), body, leave)


def push_message(site: Site, channel: Channel, lines: Sequence[Line]) -> dict[str, str]:
    """A device shows a message in place of an earlier one with the same `tag`."""
    if len(lines) == 1:
        [(text, path)] = lines
        return {"title": site.name, "body": text, "path": path, "tag": f"{path} {text}"}
    body = "\n".join(line.text for line in lines[:_MOST_PUSHED_LINES])
    return {"title": _headline(channel, lines), "body": body, "path": "/", "tag": "several"}


def code_letter(site: Site, unsent: UnsentCode, code: str) -> Letter:
    if unsent.purpose == Purpose.RESET:
        subject, body = Phrase.RESET_SUBJECT, Phrase.RESET_MAIL
        # In the fragment, which reaches no log.
        link = site.link("/#reset&") + urlencode({"name": unsent.name, "code": code})
    else:
        subject, body = Phrase.CONFIRM_SUBJECT, Phrase.CONFIRM_MAIL
        link = site.link("/confirm-email", code=code)
    values = {"site": site.name, "name": unsent.name, "link": link, "code": code}
    title, text = (each(**values).in_language(_language_of(unsent)) for each in (subject, body))
    return Letter(unsent.address, title, text)


def invitation_link(site: Site, code: str) -> str:
    return site.link(f"/#join={code}")


def invitation_letter(site: Site, unsent: UnsentInvitation, code: str) -> Letter:
    subject = Phrase.INVITATION_SUBJECT(site=site.name)
    body = Phrase.INVITATION_MAIL(
        site=site.name, link=invitation_link(site, code), code=code, until=unsent.expires_at
    )
    language = _language_of(unsent)
    return Letter(unsent.address, subject.in_language(language), body.in_language(language))


def _language_of(reader: Channel | UnsentCode | UnsentInvitation) -> Language:
    return language_for(reader.language) or ENGLISH


def _headline(channel: Channel, lines: Sequence[Line]) -> str:
    if len(lines) == 1:
        return lines[0].text
    return Phrase.SEVERAL_WAIT(number=len(lines)).in_language(_language_of(channel))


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
