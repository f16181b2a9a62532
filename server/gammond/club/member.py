"""Someone who is logged in, and the front end through which they hear."""

from __future__ import annotations

import time
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import structlog

from gammond.club.events import Event
from gammond.club.views import SavedMatch, Status, TableInfo
from gammond.model.preferences import Preferences
from gammond.rules.actions import Departure
from gammond.rules.terms import Seat
from gammond.store.accounts import Account, Kind, Role

if TYPE_CHECKING:
    from gammond.club.table import Table

log = structlog.get_logger()


class Client(Protocol):
    """A connection, or a house bot."""

    def send(self, event: Event) -> None:
        """Must neither wait nor call back into the club before it returns."""

    def dismiss(self, why: Departure, text: str = "") -> None:
        """Tell the user why and close; then call `Door.leave`, but not before returning."""


class Arrival(NamedTuple):
    """How someone has connected."""

    address: str | None = None
    client_name: str | None = None
    reconnects: bool = False
    """Whether the client comes back by itself, so that its seats are worth holding."""
    seats: int = 1
    """How many matches it can play at once."""


class Member:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.id = account.id
        self.name = account.name
        self.preferences = Preferences.model_validate(account.preferences)
        self.client: Client | None = None
        """None while the member's seats are held for a reconnect."""
        self.arrival = Arrival()
        self.settled_in = False
        """Whether the client has been greeted and told of its tables, and so hears events."""
        self.logged_in_at = self.active_at = time.time()
        self.away: str | None = None
        self.has_waved = False
        self.tables: dict[int, Table] = {}
        self.saved: dict[int, SavedMatch] = {}
        self.last_match: TableInfo | None = None
        self.watching: Member | None = None
        self.watched_table: Table | None = None
        self.watchers: set[Member] = set()
        self.gagged: set[str] = set()
        self.blinded: set[str] = set()
        self.waiting_for: set[str] = set()
        self.encoded: dict[Hashable, Any] = {}
        """Front ends keep their encodings of `status()` here; emptied when it changes."""

    def __repr__(self) -> str:
        return f"<Member {self.name}>"

    @property
    def is_house_bot(self) -> bool:
        return self.account.kind is Kind.HOUSE_BOT

    @property
    def is_free(self) -> bool:
        """Whether the member could sit down at another table now."""
        return self.client is not None and len(self.tables) < self.arrival.seats

    @property
    def newest_table(self) -> Table | None:
        return next(reversed(self.tables.values()), None)

    def seat_at(self, info: TableInfo) -> Seat:
        """The member's seat or, for a watcher, that of the player watched."""
        watched = self.watching if self.watching and self.id not in info.player_ids else self
        return info.seat_of(watched.id)

    def may_see_address(self, name: str) -> bool:
        return name == self.name or self.account.role is Role.ADMINISTRATOR

    def status(self) -> Status:
        account = self.account
        table = self.newest_table if self.arrival.seats == 1 else None
        return Status(
            name=self.name,
            kind=account.kind,
            is_bot=account.is_bot,
            opponent=table.info.players[1 - self.seat_at(table.info)] if table else None,
            watching=self.watching.name if self.watching else None,
            ready=self.preferences.ready,
            away=self.away,
            rating=account.rating,
            experience=account.experience,
            logged_in_at=self.logged_in_at,
            active_at=self.active_at,
            address=self.arrival.address,
            client_name=self.arrival.client_name,
            email=account.email,
        )

    def send(self, event: Event) -> None:
        """Never raises: a fault in one front end must not keep an event from the others."""
        if self.client is None:
            return
        try:
            self.client.send(event)
        except Exception:
            log.exception("cannot send an event", user=self.name, kind=type(event).__name__)
            self.client.dismiss(Departure.SERVER_ERROR)
