"""Telling the lobby what changed, without telling everyone at every change.

Members hear at once about themselves and their opponents. Everyone else gets an edition that is
encoded once and handed out at a steady pace, so the more members there are, the rarer it is.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gammond.club.events import LobbyNews, LoggedIn, NewsItem, Shouted
from gammond.club.member import Member
from gammond.club.roster import Roster
from gammond.club.views import Status

_GATHERING_SECONDS = 0.02
_MEMBERS_TOLD_AT_ONCE = 12
_PAUSE_SECONDS = 0.003
_PAGE = 50


@dataclass
class _Edition:
    """What has gathered since the last edition."""

    items: list[NewsItem] = field(default_factory=list)
    changed: dict[Member, tuple[Member, ...]] = field(default_factory=dict)
    """Each member whose status changed, with those who already know."""
    skipped: defaultdict[Member, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The items that a member must not get, by index."""
    arrived_at: dict[Member, int] = field(default_factory=dict)
    """For a new member, the first item that happened in their presence."""


class News:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._edition = _Edition()
        self._pending = asyncio.Event()

    def announce(self, item: NewsItem, but_not: Iterable[Member] = ()) -> None:
        edition = self._edition
        for member in but_not:
            edition.skipped[member].add(len(edition.items))
        edition.items.append(item)
        self._pending.set()

    def arrived(self, member: Member, item: LoggedIn) -> None:
        self._roster.status_changed(member)
        self.announce(item)
        self._edition.arrived_at[member] = len(self._edition.items)
        self._edition.changed[member] = (member,)

    def shout(self, sender: Member, text: str) -> None:
        self.announce(Shouted(sender.name, text), but_not=[sender])

    def status_changed(self, *members: Member) -> None:
        """`members` are one member, or the two players of a match."""
        told = dict.fromkeys(members)
        for member in members:
            self._roster.status_changed(member)
            if member.arrival.seats == 1 and (table := member.newest_table) and table.players:
                told.update(dict.fromkeys(table.players))
        event = LobbyNews(statuses=[member.status() for member in members])
        for member in told:
            member.send(event)
        self._edition.changed.update(dict.fromkeys(members, tuple(told)))
        self._pending.set()

    async def run(self) -> None:
        while True:
            await self._pending.wait()
            await asyncio.sleep(_GATHERING_SECONDS)
            self._pending.clear()
            edition, self._edition = self._edition, _Edition()
            await self._publish(edition)

    async def _publish(self, edition: _Edition) -> None:
        entries: list[NewsItem | Status] = list(edition.items)
        omitted, index_of = edition.skipped, {}
        for subject, told in edition.changed.items():
            if subject in self._roster:
                index_of[subject] = len(entries)
                entries.append(subject.status())
                for member in told:
                    omitted[member].add(index_of[subject])
        pages = _Pages(entries)
        shouts = {i: item.name for i, item in enumerate(edition.items) if isinstance(item, Shouted)}
        for count, member in enumerate(self._roster, 1):
            if not count % _MEMBERS_TOLD_AT_ONCE:
                await asyncio.sleep(_PAUSE_SECONDS)
            if shouts and ((silent := member.preferences.silent) or member.gagged):
                omitted[member].update(i for i in shouts if silent or shouts[i] in member.gagged)
            # A change made while this edition goes out was told at once to those it concerns.
            for subject in self._edition.changed.get(member, ()):
                if subject in index_of:
                    omitted[member].add(index_of[subject])
            if member not in omitted:
                member.send(pages.whole)
                continue
            for page in pages.without(omitted[member], edition.arrived_at.get(member, 0)):
                member.send(page)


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
