"""A user as the lobby knows them, over however many connections they have."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from gammond.model.accounts import Account, Kind
from gammond.model.events import SavedMatchChanged
from gammond.model.preferences import Preferences
from gammond.model.views import Arrival, SavedMatch, SessionId, Status, TableInfo
from gammond.rules.rating import Standing, pool_of
from gammond.rules.terms import Terms


@dataclass(eq=False, slots=True)
class Company:
    """Who is at a match in play."""

    info: TableInfo
    score: tuple[int, int]
    watchers: dict[Presence, None] = field(default_factory=dict)
    can_wait: bool = False
    """It is against a house bot, with no clock or tournament, so nobody minds if it is put off."""


@dataclass(eq=False, slots=True)
class Watch:
    """A user watches one player, on the connection that asked."""

    player: Presence
    session: SessionId
    table: Company | None = None


class Presence:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.id = account.id
        self.name = account.name
        self.devices: dict[SessionId, Arrival] = {}
        """Oldest first; empty while the user's seats are held for a reconnect."""
        self.greeted: set[SessionId] = set()
        """The connections that have been told of the user's matches."""
        self.arrival = Arrival()
        """Of the latest connection, even if that has gone."""
        self.logged_in_at = time.time()
        self.here_since = 0.0
        """The latest login, by the stopwatch."""
        self.away: str | None = None
        self.has_waved = False
        self.is_stranded = False
        """Whether the seats are held because the user's gateway has gone."""
        self.tables: dict[int, Company] = {}
        self.saved: dict[int, SavedMatch] = {}
        self.variant_standings: dict[str, Standing] = {}
        """By pool, as they were when the user last sat down to that variant."""
        self.last_match: TableInfo | None = None
        self.unheard_results: list[SavedMatchChanged] = []
        self.watch: Watch | None = None
        self.watchers: set[Presence] = set()
        self.gagged: set[str] = set()
        self.blinded: set[str] = set()
        self.waiting_for: set[str] = set()

    def __repr__(self) -> str:
        return f"<Presence {self.name}>"

    @property
    def preferences(self) -> Preferences:
        return self.account.preferences

    @property
    def seats(self) -> int:
        """Every connection sees every match, so the least able one decides."""
        return min((each.seats for each in self.devices.values()), default=self.arrival.seats)

    @property
    def is_free(self) -> bool:
        """Whether the user could sit down at another table now."""
        return self._is_here and len(self.tables) < self.seats

    @property
    def keeps_several(self) -> bool:
        return all(each.several for each in self.devices.values() or [self.arrival])

    def can_play(self, terms: Terms) -> bool:
        """One connection that can show the match is enough: the others are not sent it."""
        return any(each.can_show(terms) for each in self.devices.values() or [self.arrival])

    @property
    def plays_only_bots(self) -> bool:
        """Whether the user plays to pass the time, and would rather sit down with a person."""
        tables = self.tables.values()
        return bool(tables) and self.keeps_several and all(table.can_wait for table in tables)

    @property
    def can_sit_down(self) -> bool:
        """For a new match with a person, if need be by putting off one with a house bot."""
        return self.is_free or (self._is_here and self.plays_only_bots)

    @property
    def _is_here(self) -> bool:
        return bool(self.devices) and self.account.kind is not Kind.DELETED

    @property
    def newest_table(self) -> Company | None:
        return next(reversed(self.tables.values()), None)

    @property
    def only_table(self) -> Company | None:
        """None also for someone who plays several matches at once."""
        return self.newest_table if self.seats == 1 else None

    def saved_with(self, other: Presence) -> SavedMatch | None:
        """The newest. A house bot has thousands, and so keeps no list of them."""
        keeper, opponent = (other, self) if self.account.is_house_bot else (self, other)
        shared = [saved for saved in keeper.saved.values() if opponent.id in saved.info.player_ids]
        return max(shared, key=lambda saved: saved.info.id, default=None)

    def status_at(self, table: Company) -> Status:
        """With the rating that the table's match moves."""
        standing = self.variant_standings.get(pool_of(table.info.terms))
        return self.status()._replace(**standing._asdict()) if standing else self.status()

    def status(self) -> Status:
        account, table = self.account, self.only_table
        return Status(
            id=self.id,
            name=self.name,
            kind=account.kind,
            is_bot=account.is_bot,
            opponent=table.info.players[1 - table.info.seat_of(self.id)] if table else None,
            playing=bool(self.tables),
            has_free_seat=len(self.tables) < self.seats,
            watching=self.watch.player.name if self.watch else None,
            ready=account.preferences.ready,
            away=self.away,
            rating=account.rating,
            experience=account.experience,
            logged_in_at=self.logged_in_at,
            active_at=self.logged_in_at,
            address=self.arrival.address,
            client_name=self.arrival.client_name,
            email=account.email,
            display_name=account.display_name,
        )


def resumable(user_id: int, saved: Iterable[SavedMatch]) -> list[SavedMatch]:
    """The newest saved match with each opponent, newest first: the one that `invite` resumes."""
    newest: dict[str, SavedMatch] = {}
    for each in sorted(saved, key=lambda each: each.info.id, reverse=True):
        newest.setdefault(each.opponent_of(user_id), each)
    return list(newest.values())
