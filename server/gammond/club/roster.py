"""Who is logged in."""

import heapq
import time
from collections.abc import Hashable, Iterator
from typing import Any

from gammond.club.member import Member
from gammond.model.refusals import Reason, Refusal

_SHELVES = 128


class Shelf:
    """A share of the members, so that a list of everyone can be kept in parts."""

    def __init__(self) -> None:
        self.members: dict[Member, None] = {}
        self.encoded: dict[Hashable, Any] = {}
        """As `Member.encoded`, for all of them together."""


class Roster:
    """Iterates in order of login. A member whose seat is held still counts as logged in."""

    def __init__(self) -> None:
        self.peak = 0
        self.shelves = [Shelf() for _ in range(_SHELVES)]
        self._opened_at = self._counted_at = time.monotonic()
        self._member_seconds = 0.0
        self._by_name: dict[str, Member] = {}
        self._by_id: dict[int, Member] = {}

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Member]:
        """Over a copy, so the caller may wait between members."""
        return iter(list(self._by_id.values()))

    def __contains__(self, member: Member) -> bool:
        return self._by_id.get(member.id) is member

    @property
    def average(self) -> float:
        """How many have been logged in, on average since the start."""
        self._count()
        return self._member_seconds / (self._counted_at - self._opened_at)

    def add(self, member: Member) -> None:
        self._count()
        self._by_name[member.name.lower()] = self._by_id[member.id] = member
        self._shelf_of(member).members[member] = None
        self.peak = max(self.peak, len(self))

    def remove(self, member: Member) -> None:
        self._count()
        del self._by_name[member.name.lower()], self._by_id[member.id]
        del self._shelf_of(member).members[member]
        self.status_changed(member)

    def status_changed(self, member: Member) -> None:
        member.encoded.clear()
        self._shelf_of(member).encoded.clear()

    def get(self, name: str) -> Member | None:
        """By whole name, in any letter case."""
        return self._by_name.get(name.lower())

    def with_id(self, user_id: int) -> Member | None:
        return self._by_id.get(user_id)

    def require(self, name: str) -> Member:
        member = self.get(name)
        if member is None:
            raise Refusal(Reason.NOT_ONLINE, name)
        return member

    def page(self, after: str, limit: int) -> list[Member]:
        """The first `limit` members whose names come after `after`, ignoring case."""
        cursor = after.lower()
        names = heapq.nsmallest(limit, (name for name in self._by_name if name > cursor))
        return [self._by_name[name] for name in names]

    def complete(self, prefix: str) -> str:
        """The one name that starts with `prefix`, exact case first; or else `prefix` itself."""
        key = prefix.lower()
        if key in self._by_name:
            return self._by_name[key].name
        names = [member.name for name, member in self._by_name.items() if name.startswith(key)]
        if len(names) > 1:
            names = [name for name in names if name.startswith(prefix)]
        return names[0] if len(names) == 1 else prefix

    def _shelf_of(self, member: Member) -> Shelf:
        return self.shelves[member.id % _SHELVES]

    def _count(self) -> None:
        now = time.monotonic()
        self._member_seconds += len(self) * (now - self._counted_at)
        self._counted_at = now
