"""The lobby: who is there (CLIP's `5` lines), and what they have been doing."""

import math
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never, cast

from gammond.gateway.directory import Listing, Shelf
from gammond.gateway.session import Session
from gammond.model import events
from gammond.model.accounts import Role
from gammond.model.events import Entrance, LobbyNews, NewsItem
from gammond.model.views import Status
from gammond.protocols.fibs import results
from gammond.protocols.fibs.habits import HIDDEN_HOST
from gammond.protocols.fibs.terminal import block
from gammond.protocols.fibs.wording import a_match, hyphenated_match
from gammond.rules.actions import Departure

END_OF_STATUSES = "6"
_NOT_KEPT = -math.inf, b""
_ENTRANCES = {
    Entrance.LOGIN: "logs in.",
    Entrance.AGAIN: "logs in again.",
    Entrance.REGISTERED: "just registered and logs in.",
}
_DROPS = (Departure.DROPPED, Departure.NETWORK_ERROR, Departure.TIMED_OUT)


class _Interests(NamedTuple):
    clip: bool
    notify: bool
    report: bool
    hidden_host: str
    private_to: str | None
    """The reader's name, if the lines hold an address or an opponent that not everyone sees."""


def host_for(reader: Session, name: str, address: str | None, hidden: str = HIDDEN_HOST) -> str:
    return (address or "-") if reader.account.may_see_address(name) else hidden


def _opponents(reader: Session) -> set[str]:
    """A bot may play many matches at once, and each of its opponents looks for their own name."""
    tables = reader.tables.values()
    return {name for table in tables for name in table.info.players if name != reader.name}


def status_line(status: Status, reader: Session, hidden_host: str) -> str:
    host = host_for(reader, status.name, status.address, hidden_host)
    opponent = reader.name if status.name in _opponents(reader) else status.opponent
    idle = max(0, int(time.time() - status.active_at))
    return (
        f"5 {status.name} {opponent or '-'} {status.watching or '-'} {status.ready:d} "
        f"{status.away is not None:d} {status.rating:.2f} {status.experience} {idle} "
        f"{int(status.logged_in_at)} {host} {status.client_name or '-'} {status.email or '-'}"
    )


def status_lines(
    listings: Iterable[Listing], reader: Session, idle_lag: float, hidden_host: str
) -> bytes:
    """A user's public line is kept until their status changes.

    `idle_lag` is how many seconds out of date its idle time may be.
    """
    now = time.monotonic()
    sees_all = reader.account.role is Role.ADMINISTRATOR
    opponents, key = _opponents(reader), f"fibs {hidden_host}"
    lines = []
    for listing in listings:
        private = (
            sees_all
            or listing is reader.listing
            or (opponents and listing.status.name in opponents)
        )
        made_at, line = _NOT_KEPT if private else listing.encoded.get(key, _NOT_KEPT)
        if now - made_at > idle_lag:
            line = block([status_line(listing.status, reader, hidden_host)])
            if not private:
                listing.encoded[key] = now, line
        lines.append(line)
    return b"".join(lines)


def shelf_lines(shelf: Shelf, reader: Session, idle_lag: float, hidden_host: str) -> bytes:
    """Every login lists everyone, so the lines of a whole shelf are kept too."""
    if (
        reader.listing in shelf.listings
        or reader.tables
        or reader.account.role is Role.ADMINISTRATOR
    ):
        return status_lines(shelf.listings, reader, idle_lag, hidden_host)
    now, key = time.monotonic(), f"fibs {hidden_host}"
    made_at, lines = shelf.encoded.get(key, _NOT_KEPT)
    if now - made_at > idle_lag / 2:
        lines = status_lines(shelf.listings, reader, idle_lag / 2, hidden_host)
        shelf.encoded[key] = now, lines
    return cast(bytes, lines)


def encode_news(news: LobbyNews, reader: Session, clip: bool, hidden_host: str) -> bytes:
    cache = news.encoded
    if "names" not in cache:
        cache["names"] = {status.name for status in news.statuses}
    private = (
        reader.name in cache["names"]
        or reader.account.role is Role.ADMINISTRATOR
        or any(
            not cache["names"].isdisjoint(table.info.players) for table in reader.tables.values()
        )
    )
    toggles = reader.preferences
    interests = _Interests(
        clip, toggles.notify, toggles.report, hidden_host, reader.name if private else None
    )
    if interests not in cache:
        lines = [line for item in news.items for line in _item_lines(item, interests)]
        if clip and news.statuses:
            lines += [status_line(status, reader, hidden_host) for status in news.statuses]
            lines.append(END_OF_STATUSES)
        cache[interests] = block(lines)
    encoded: bytes = cache[interests]
    return encoded


def _item_lines(item: NewsItem, interests: _Interests) -> Iterator[str]:
    clip = interests.clip
    match item:
        case events.LoggedIn(name, how):
            if interests.notify:
                yield f"7 {name} " * clip + f"{name} {_ENTRANCES[how]}"
        case events.LoggedOut(name, why):
            if interests.notify:
                ending = "drops connection." if why in _DROPS else "logs out."
                yield f"8 {name} " * clip + f"{name} {ending}"
        case events.Shouted(name, text):
            yield f"13 {name} {text}" if clip else f"{name} shouts: {text}"
        case events.Waved(name, again):
            yield f"{name} waves goodbye{' again' * again}."
        case events.MatchOpened() | events.MatchClosed():
            if interests.report:
                yield from _report(item)
        case events.OfferPosted() | events.OfferClosed():
            pass  # `seek` lists them
        case _:
            assert_never(item)


def _report(item: events.MatchOpened | events.MatchClosed) -> Iterator[str]:
    match, players, terms = item.match, item.info.players, item.info.terms
    if isinstance(item, events.MatchOpened):
        doing = f"are resuming their {hyphenated_match(terms)}"
        yield f"{' and '.join(players)} {doing if item.resumed else f'start {a_match(terms)}'}."
    elif match.outcome and (winner := match.outcome.winner) is not None:
        score = results.final_score(match, winner)
        yield f"{players[winner]} wins {a_match(terms)} against {players[1 - winner]}  {score} ."
    elif (left := match.adjournment) and left.why is Departure.LEFT and left.seat is not None:
        yield results.left_the_game(players, left.seat)
