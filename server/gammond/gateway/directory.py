"""Who is logged in, as the lobby last said: a copy that lists them without asking the lobby."""

import heapq
import time
from collections.abc import Hashable, Iterator
from typing import Any

from gammond.model.facts import StatusChanged, UserArrived, UserLeft
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Status
from gammond.runtime.bus import Bus

_SHELVES = 128


class Listing:
    __slots__ = ("_status", "active_at", "encoded")

    def __init__(self, status: Status) -> None:
        self._status = status
        self.active_at = status.active_at
        """Only connections know this: the lobby is not told of each command."""
        self.encoded: dict[Hashable, Any] = {}
        """Front ends keep their encodings of `status` here; emptied when it changes."""

    @property
    def status(self) -> Status:
        if self._status.active_at != self.active_at:
            self._status = self._status._replace(active_at=self.active_at)
        return self._status

    def update(self, status: Status) -> None:
        self._status, self.active_at = status, max(self.active_at, status.active_at)
        self.encoded.clear()


class Shelf:
    """A share of the listings, so that a list of everyone can be kept in parts."""

    def __init__(self) -> None:
        self.listings: dict[Listing, None] = {}
        self.encoded: dict[Hashable, Any] = {}
        """As `Listing.encoded`, for all of them together."""


class Directory:
    """Iterates in order of login."""

    def __init__(self, bus: Bus) -> None:
        self.peak = 0
        self.shelves = [Shelf() for _ in range(_SHELVES)]
        self._opened_at = self._counted_at = time.monotonic()
        self._user_seconds = 0.0
        self._by_name: dict[str, Listing] = {}
        self._by_id: dict[int, Listing] = {}
        bus.subscribe(UserArrived, self._arrived)
        bus.subscribe(StatusChanged, self._changed)
        bus.subscribe(UserLeft, self._left)

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Listing]:
        """Over a copy, so the caller may wait between users."""
        return iter(list(self._by_id.values()))

    @property
    def average(self) -> float:
        """How many have been logged in, on average since the start."""
        self._count()
        return self._user_seconds / (self._counted_at - self._opened_at)

    def with_id(self, user_id: int) -> Listing | None:
        return self._by_id.get(user_id)

    def get(self, name: str) -> Listing | None:
        """By whole name, in any letter case."""
        return self._by_name.get(name.lower())

    def require(self, name: str) -> Listing:
        listing = self.get(name)
        if listing is None:
            raise Refusal(Reason.NOT_ONLINE, name)
        return listing

    def status_of(self, name: str) -> Status | None:
        listing = self.get(name)
        return listing.status if listing else None

    def page(self, after: str, limit: int) -> list[Status]:
        """The first `limit` users whose names come after `after`, ignoring case."""
        cursor = after.lower()
        names = heapq.nsmallest(limit, (name for name in self._by_name if name > cursor))
        return [self._by_name[name].status for name in names]

    def complete(self, prefix: str) -> str:
        """The one name that starts with `prefix`, exact case first; or else `prefix` itself."""
        key = prefix.lower()
        if key in self._by_name:
            return self._by_name[key].status.name
        names = [each.status.name for name, each in self._by_name.items() if name.startswith(key)]
        if len(names) > 1:
            names = [name for name in names if name.startswith(prefix)]
        return names[0] if len(names) == 1 else prefix

    def _arrived(self, arrived: UserArrived) -> None:
        status = arrived.status
        if status.id not in self._by_id:
            self._count()
            listing = self._by_name[status.name.lower()] = self._by_id[status.id] = Listing(status)
            self._shelf_of(status.id).listings[listing] = None
            self.peak = max(self.peak, len(self))
        self._update(status)

    def _changed(self, change: StatusChanged) -> None:
        for status in change.statuses:
            self._update(status)

    def _left(self, left: UserLeft) -> None:
        self._count()
        shelf = self._shelf_of(left.user_id)
        del shelf.listings[self._by_id.pop(left.user_id)], self._by_name[left.name.lower()]
        shelf.encoded.clear()

    def _update(self, status: Status) -> None:
        if listing := self._by_id.get(status.id):
            listing.update(status)
            self._shelf_of(status.id).encoded.clear()

    def _shelf_of(self, user_id: int) -> Shelf:
        return self.shelves[user_id % _SHELVES]

    def _count(self) -> None:
        now = time.monotonic()
        self._user_seconds += len(self) * (now - self._counted_at)
        self._counted_at = now
