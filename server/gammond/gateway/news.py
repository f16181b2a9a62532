"""Telling the lobby what changed, without telling everyone at every change.

Users hear at once about themselves and their opponents. Everyone else gets an edition that is
encoded once and handed out at a steady pace, so the more users there are, the rarer it is.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from gammond.gateway.directory import Directory
from gammond.gateway.sessions import Sessions
from gammond.model import facts
from gammond.model.events import LobbyNews, LoggedIn, LoggedOut, NewsItem
from gammond.model.views import Status
from gammond.runtime.bus import Bus

_GATHERING_SECONDS = 0.02
_SESSIONS_TOLD_AT_ONCE = 12
_PAUSE_SECONDS = 0.003
_PAGE = 50


@dataclass
class _Edition:
    """What has gathered since the last edition. Users are named by id."""

    items: list[NewsItem] = field(default_factory=list)
    changed: dict[int, Sequence[int]] = field(default_factory=dict)
    """Each user whose status changed, with those who already know."""
    skipped: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The items that a user must not get, by index."""
    arrived_at: dict[int, int] = field(default_factory=dict)
    """For a new user, the first item that happened in their presence."""


class News:
    """Subscribes after the directory, from which it takes the statuses."""

    def __init__(self, directory: Directory, sessions: Sessions, bus: Bus) -> None:
        self._directory = directory
        self._sessions = sessions
        self._edition = _Edition()
        self._pending = asyncio.Event()
        bus.subscribe(facts.Announced, lambda fact: self._add(fact.item, fact.but_not))
        bus.subscribe(facts.UserArrived, self._arrived)
        bus.subscribe(facts.UserLeft, lambda fact: self._add(LoggedOut(fact.name, fact.why)))
        bus.subscribe(facts.StatusChanged, self._status_changed)

    async def run(self) -> None:
        while True:
            await self._pending.wait()
            await asyncio.sleep(_GATHERING_SECONDS)
            self._pending.clear()
            edition, self._edition = self._edition, _Edition()
            await self._publish(edition)

    def _add(self, item: NewsItem, but_not: Iterable[int] = ()) -> None:
        edition = self._edition
        for user_id in but_not:
            edition.skipped[user_id].add(len(edition.items))
        edition.items.append(item)
        self._pending.set()

    def _arrived(self, arrived: facts.UserArrived) -> None:
        user_id = arrived.status.id
        self._add(LoggedIn(arrived.status.name, arrived.how))
        self._edition.arrived_at[user_id] = len(self._edition.items)
        self._edition.changed[user_id] = (user_id,)

    def _status_changed(self, change: facts.StatusChanged) -> None:
        changed = [status.id for status in change.statuses]
        listings = filter(None, map(self._directory.with_id, changed))
        event = LobbyNews(statuses=[listing.status for listing in listings])
        for user_id in change.concerns:
            for session in self._sessions.of(user_id):
                session.send(event)
        self._edition.changed.update(dict.fromkeys(changed, change.concerns))
        self._pending.set()

    async def _publish(self, edition: _Edition) -> None:
        entries: list[NewsItem | Status] = list(edition.items)
        omitted, index_of = edition.skipped, {}
        for subject, told in edition.changed.items():
            if listing := self._directory.with_id(subject):
                index_of[subject] = len(entries)
                entries.append(listing.status)
                for user_id in told:
                    omitted[user_id].add(index_of[subject])
        pages = _Pages(entries)
        for count, session in enumerate(self._sessions, 1):
            if not count % _SESSIONS_TOLD_AT_ONCE:
                await asyncio.sleep(_PAUSE_SECONDS)
            reader = session.id
            # A change made while this edition goes out was told at once to those it concerns.
            for subject in self._edition.changed.get(reader, ()):
                if subject in index_of:
                    omitted[reader].add(index_of[subject])
            if reader not in omitted:
                session.send(pages.whole)
                continue
            for page in pages.without(omitted[reader], edition.arrived_at.get(reader, 0)):
                session.send(page)


class _Pages:
    """After a restart nearly everyone needs an edition of their own, yet can share most pages."""

    def __init__(self, entries: list[NewsItem | Status]) -> None:
        self._entries = entries
        self.whole = _news(entries)
        self._pages = [
            _news(entries[start : start + _PAGE]) for start in range(0, len(entries), _PAGE)
        ]

    def without(self, omitted: set[int], first: int) -> Iterator[LobbyNews]:
        """The entries from `first` on, apart from those omitted."""
        altered = {index // _PAGE for index in (*omitted, first)}
        for number in range(first // _PAGE, len(self._pages)):
            if number not in altered:
                yield self._pages[number]
                continue
            start = max(first, number * _PAGE)
            entries = enumerate(self._entries[start : (number + 1) * _PAGE], start)
            if kept := [entry for index, entry in entries if index not in omitted]:
                yield _news(kept)


def _news(entries: list[NewsItem | Status]) -> LobbyNews:
    return LobbyNews(
        [entry for entry in entries if not isinstance(entry, Status)],
        [entry for entry in entries if isinstance(entry, Status)],
    )
