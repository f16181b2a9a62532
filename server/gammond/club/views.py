"""Plain descriptions of what is in the club, for events and replies to carry."""

from datetime import datetime
from typing import NamedTuple

from gammond.rules.actions import Departure
from gammond.rules.terms import Seat, Terms
from gammond.store.accounts import Kind
from gammond.store.matches import MatchStatus, MatchSummary


class Status(NamedTuple):
    """A member as the lobby lists them."""

    name: str
    kind: Kind
    is_bot: bool
    opponent: str | None
    """None also for a member who plays several matches at once."""
    watching: str | None
    ready: bool
    away: str | None
    rating: float
    experience: int
    logged_in_at: float
    active_at: float
    address: str | None
    """Private: show it only where `Member.may_see_address` allows."""
    client_name: str | None
    email: str | None


class TableInfo(NamedTuple):
    """What never changes about a match. Pairs are by seat."""

    id: int
    players: tuple[str, str]
    player_ids: tuple[int, int]
    terms: Terms
    first_o: Seat
    """The seat that plays O in the first game."""

    @classmethod
    def of(cls, summary: MatchSummary) -> "TableInfo":
        first, second = summary.player_ids
        return cls(summary.id, summary.players, (first, second), summary.terms, summary.first_o)

    def seat_of(self, user_id: int) -> Seat:
        return self.player_ids.index(user_id)


class SavedMatch(NamedTuple):
    """A match that can be resumed."""

    info: TableInfo
    score: tuple[int, int]
    why: Departure
    blamed: Seat | None
    settled: bool
    """An unlimited session left between games: it blames nobody and never expires."""
    saved_at: datetime

    @classmethod
    def of(cls, summary: MatchSummary) -> "SavedMatch":
        return cls(
            TableInfo.of(summary),
            summary.score,
            summary.saved_why or Departure.SERVER_ERROR,
            summary.blamed,
            summary.status is MatchStatus.SETTLED,
            summary.changed_at,
        )

    def blames(self, user_id: int) -> bool:
        return self.blamed == self.info.seat_of(user_id)

    def opponent_of(self, user_id: int) -> str:
        return self.info.players[1 - self.info.seat_of(user_id)]

    @property
    def clock_runs(self) -> bool:
        """Whether the blamed player's time is running out."""
        stopped = self.blamed is None or self.why in (Departure.WAITING, Departure.RESTART)
        return self.info.terms.clock is not None and not stopped


class Invitation(NamedTuple):
    id: int
    inviter: str
    invitee: str
    terms: Terms
    resumes: SavedMatch | None = None
    replaces: SavedMatch | None = None
    """The saved match that accepting would make void."""
    needs_consent: bool = False
    """It has terms beyond a plain FIBS invitation, which a bot might accept without reading."""


class Offer(NamedTuple):
    """An open call for a match."""

    id: str
    name: str
    rating: float
    terms: Terms
    min_rating: float | None = None
    max_rating: float | None = None
    private: bool = False
    """Never listed or paired: only someone who was given the id can accept it."""

    def admits(self, rating: float) -> bool:
        too_low = self.min_rating is not None and rating < self.min_rating
        too_high = self.max_rating is not None and rating > self.max_rating
        return not (too_low or too_high)
