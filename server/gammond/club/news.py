"""Telling the lobby what changed, without telling everyone at every change.

Members hear at once about themselves and their opponents. Everyone else hears on a tick, in one
event that is encoded once. The more members there are, the rarer the tick.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from gammond.club.events import LobbyNews, LoggedIn, NewsItem, Shouted
from gammond.club.member import Member
from gammond.club.roster import Roster
from gammond.club.tasks import in_slices

_SHORTEST_TICK_SECONDS = 0.02
_MEMBERS_TOLD_PER_SECOND = 5000


@dataclass
class _Edition:
    """What has gathered since the last tick."""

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
        member.encoded.clear()
        self.announce(item)
        self._edition.arrived_at[member] = len(self._edition.items)
        self._edition.changed[member] = (member,)

    def shout(self, sender: Member, text: str) -> None:
        deaf = [m for m in self._roster if m.preferences.silent or sender.name in m.gagged]
        self.announce(Shouted(sender.name, text), but_not=[sender, *deaf])

    def status_changed(self, *members: Member) -> None:
        """`members` are one member, or the two players of a match."""
        told = dict.fromkeys(members)
        for member in members:
            member.encoded.clear()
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
            tick = max(_SHORTEST_TICK_SECONDS, len(self._roster) / _MEMBERS_TOLD_PER_SECOND)
            await asyncio.sleep(tick)
            self._pending.clear()
            edition, self._edition = self._edition, _Edition()
            await self._publish(edition)

    async def _publish(self, edition: _Edition) -> None:
        statuses = {member: member.status() for member in edition.changed if member in self._roster}
        known: defaultdict[Member, set[Member]] = defaultdict(set)
        for subject, told in edition.changed.items():
            for member in told:
                known[member].add(subject)
        common = LobbyNews(edition.items, list(statuses.values()))
        async for member in in_slices(self._roster):
            # A change made while this edition goes out has been told at once to those it concerns.
            if member in self._edition.changed:
                known[member].update(self._edition.changed[member])
            if member not in known and member not in edition.skipped:
                member.send(common)
                continue
            first, skipped = edition.arrived_at.get(member, 0), edition.skipped[member]
            items = [x for i, x in enumerate(edition.items[first:], first) if i not in skipped]
            others = [status for who, status in statuses.items() if who not in known[member]]
            if items or others:
                member.send(LobbyNews(items, others))
