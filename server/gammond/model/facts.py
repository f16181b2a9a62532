"""What the parts of the server publish on the bus. Whatever is stored was committed first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from gammond.model.accounts import Account
from gammond.model.bans import Ban, Target
from gammond.model.events import Closure, Entrance, Event, NewsItem
from gammond.model.phrases import Words
from gammond.model.views import Invitation, SavedMatch, SessionId, Status, TableInfo
from gammond.rules.actions import Departure
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.rating import RatingCalculation
from gammond.rules.terms import Seat


class MatchChanged(NamedTuple):
    """Every commit at a table. `gateway.fan_out.FanOut` passes it on to players and watchers."""

    info: TableInfo
    transitions: Sequence[Transition]
    rating: RatingCalculation | None
    is_milestone: bool = False
    """Whether `MilestoneReached` follows."""

    @property
    def match(self) -> Match:
        return self.transitions[-1].after

    @property
    def was_in_play(self) -> bool:
        first = self.transitions[0]
        return first.number > 1 and first.before.in_play


class MilestoneReached(NamedTuple):
    """Follows a change in which a game or the match began or ended, or that found it saved.

    A listener to this does no work for an ordinary turn.
    """

    change: MatchChanged
    saved: SavedMatch | None
    accepted_by: Seat | None
    """Who accepted the invitation that started or resumed the match."""


class AccountChanged(NamedTuple):
    user_id: int
    fields: Mapping[str, Any] = {}
    preferences: Mapping[str, Any] = {}

    @property
    def new_name(self) -> str | None:
        """The name under which a guest has registered."""
        return self.fields.get("name")

    def applied_to(self, account: Account) -> Account:
        preferences = account.preferences.changed(**self.preferences)
        return replace(account, preferences=preferences, **self.fields)


class TokensRevoked(NamedTuple):
    """The connections that relied on them must close."""

    user_id: int
    only: bytes | None = None
    """The hash of the one token; None for every login of the account."""
    spared: SessionId | None = None
    why: Departure = Departure.LOGGED_OUT
    words: Words | None = None


class BansChanged(NamedTuple):
    in_force: Mapping[Target, Ban]


class HouseRulesChanged(NamedTuple):
    rules: Mapping[str, str]


class StopOrdered(NamedTuple):
    """The staff's countdown has run out."""


class UnstoredChanged(NamedTuple):
    user_id: int
    fields: Mapping[str, Any]
    """Of `Unstored`."""


class UserArrived(NamedTuple):
    status: Status
    how: Entrance


class UserLeft(NamedTuple):
    """The user's last connection has gone, and no seat is held."""

    user_id: int
    name: str
    why: Departure


class StatusChanged(NamedTuple):
    statuses: Sequence[Status]
    concerns: Sequence[int]
    """The users who hear of it at once."""


class PlayersSeated(NamedTuple):
    info: TableInfo


class InvitationEnded(NamedTuple):
    """Without being accepted."""

    invitation: Invitation
    why: Closure
    by_accident: bool
    """Whether a connection broke or was replaced, so that nobody chose this."""


class SaidToWatchers(NamedTuple):
    """For whoever has opened a correspondence match to watch it, which the lobby does not know."""

    match_id: int
    event: Event
    but_not: Sequence[int]


class Announced(NamedTuple):
    """For the next edition of the lobby's news."""

    item: NewsItem
    but_not: Sequence[int] = ()


class Addressed(NamedTuple):
    """An event for a user's connections: all of them, `only` one, or all `but_not` one."""

    user_id: int
    event: Event
    only: SessionId | None = None
    but_not: SessionId | None = None
    for_staff: bool = False
    """Only for connections that have the staff's powers."""


class Broadcast(NamedTuple):
    """An event for every connection."""

    event: Event


class WatchStopped(NamedTuple):
    session: SessionId


class Blinded(NamedTuple):
    """Ends a view of the player's correspondence matches, of which the lobby does not know."""

    watcher_id: int
    player_id: int


class EndAttended(NamedTuple):
    """These users had a correspondence match open as it ended."""

    match_id: int
    user_ids: Sequence[int]


class Dismissed(NamedTuple):
    """The lobby has let go of a connection, which must close."""

    session: SessionId
    why: Departure
    words: Words | None = None


class CorrespondenceStarted(NamedTuple):
    """Comes just before the match's first `MatchChanged`."""

    change: MatchChanged
    players: tuple[Status, Status]
    holidays: tuple[datetime | None, datetime | None]
