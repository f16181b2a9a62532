"""What the server tells its users. Plain values: each front end puts them in its own words."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeAlias

from gammond.model.chat import Relation
from gammond.model.phrases import Words
from gammond.model.views import Invitation, Offer, SavedMatch, Status, TableInfo
from gammond.rules.actions import Departure
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.rating import RatingCalculation
from gammond.rules.terms import Seat


@dataclass(frozen=True, slots=True)
class Shared:
    """An event that many get. A front end keeps its encodings here, keyed by point of view."""

    encoded: dict[Hashable, Any] = field(
        default_factory=dict, compare=False, repr=False, kw_only=True
    )


class Entrance(StrEnum):
    LOGIN = "login"
    AGAIN = "again"
    """The user was already logged in on another connection."""
    REGISTERED = "registered"


@dataclass(frozen=True, slots=True)
class LoggedIn:
    name: str
    how: Entrance


@dataclass(frozen=True, slots=True)
class LoggedOut:
    name: str
    why: Departure


@dataclass(frozen=True, slots=True)
class Waved:
    name: str
    again: bool


@dataclass(frozen=True, slots=True)
class Shouted:
    """Reaches only users who are not silent and have not gagged the sender."""

    name: str
    text: str


@dataclass(frozen=True, slots=True)
class MatchOpened:
    info: TableInfo
    match: Match
    resumed: bool


@dataclass(frozen=True, slots=True)
class MatchClosed:
    """The match has an outcome, or else an adjournment."""

    info: TableInfo
    match: Match


@dataclass(frozen=True, slots=True)
class OfferPosted:
    offer: Offer


@dataclass(frozen=True, slots=True)
class OfferClosed:
    offer: Offer


NewsItem: TypeAlias = (
    LoggedIn | LoggedOut | Waved | Shouted | MatchOpened | MatchClosed | OfferPosted | OfferClosed
)


@dataclass(frozen=True, slots=True)
class LobbyNews(Shared):
    """What happened to others since the last tick, then where those who changed now stand."""

    items: Sequence[NewsItem] = ()
    statuses: Sequence[Status] = ()


class Channel(StrEnum):
    TELL = "tell"
    SAY = "say"
    KIBITZ = "kibitz"
    WHISPER = "whisper"
    ALERT = "alert"
    SHOUT = "shout"


@dataclass(frozen=True, slots=True)
class Chat(Shared):
    channel: Channel
    sender: str
    text: str
    match_id: int | None = None


@dataclass(frozen=True, slots=True)
class ChatSent:
    """What the receiver's account has said to one player, on another connection."""

    channel: Channel
    to: str
    text: str
    match_id: int | None = None


@dataclass(frozen=True, slots=True)
class Message:
    sender: str
    text: str
    sent_at: datetime


@dataclass(frozen=True, slots=True)
class StoredMessages:
    """Left while the user was absent; sent at login."""

    messages: Sequence[Message]


@dataclass(frozen=True, slots=True)
class ConversationRead:
    """The receiver has read what `name` wrote, on this connection or another."""

    name: str


@dataclass(frozen=True, slots=True)
class RelationChanged:
    """The receiver has begun or ceased to follow or ignore `name`."""

    name: str
    relation: Relation
    on: bool


@dataclass(frozen=True, slots=True)
class Awaited:
    """At login: `name` has asked to be told of it."""

    name: str


@dataclass(frozen=True, slots=True)
class Invited:
    invitation: Invitation


@dataclass(frozen=True, slots=True)
class InvitationsWait:
    """At login: invitations to correspondence matches that have no answer yet."""

    invitations: Sequence[Invitation]


@dataclass(frozen=True, slots=True)
class InvitationSent:
    """In the receiver's name: from another of their connections, or by the server."""

    invitation: Invitation


class Closure(StrEnum):
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    """The inviter took it back, replaced it, left or began another match."""
    UNAVAILABLE = "unavailable"
    """The invitee left or began another match."""
    ACCEPTED = "accepted"
    """Only for a correspondence match, which opens no table."""
    EXPIRED = "expired"


@dataclass(frozen=True, slots=True)
class InvitationClosed:
    """Sent to both. An accepted live invitation leads to `TableJoined` instead."""

    invitation: Invitation
    why: Closure
    text: str = ""


@dataclass(frozen=True, slots=True)
class WatcherChanged:
    """Sent to the watched user, and to their opponent."""

    watcher: str
    watched: str
    watching: bool
    match_id: int | None


@dataclass(frozen=True, slots=True)
class WatchEnded:
    """The user being watched has logged out or, if `blinded`, has barred the receiver.

    It is also sent when another connection of the receiver's begins to watch.
    """

    watched: str
    blinded: bool


class Joining(StrEnum):
    STARTED = "started"
    RESUMED = "resumed"
    RETURNED = "returned"
    """A new connection has taken over a seat in a match that never stopped."""
    WATCHING = "watching"
    OPENED = "opened"
    """A player has come to one of their correspondence matches."""


@dataclass(frozen=True, slots=True)
class TableJoined:
    """From now on the receiver hears of this table, as a player or a watcher."""

    info: TableInfo
    how: Joining
    seat: Seat
    """The receiver's or, for a watcher, that of the player watched."""
    players: Sequence[Status]
    watchers: Sequence[str]
    seq: int
    match: Match
    """The state at `seq`."""
    accepted_by: Seat | None = None
    """Who accepted the invitation; None if the match resumed by itself."""
    missed: Sequence[Transition] = ()
    """What led up to `seq` while the receiver was away, if it said what it had seen."""
    then: Sequence[Transition] = ()
    """What followed at once: the opening roll, or an automatic action that was due."""
    holidays: tuple[datetime | None, datetime | None] = (None, None)
    """In a correspondence match: by seat, until when the player's clock stands."""


@dataclass(frozen=True, slots=True)
class TableUpdate(Shared):
    """All that one command caused. After an outcome or an adjournment, the table is gone."""

    info: TableInfo
    transitions: Sequence[Transition]
    rating: RatingCalculation | None = None


@dataclass(frozen=True, slots=True)
class SavedMatchChanged:
    """A saved match was decided or made void (it has an outcome), or its blame has moved."""

    info: TableInfo
    match: Match
    rating: RatingCalculation | None = None


@dataclass(frozen=True, slots=True)
class HolidayChanged:
    """Sent to the player, and to their opponents in correspondence matches."""

    name: str
    until: datetime | None


@dataclass(frozen=True, slots=True)
class Blamed:
    """At login: saved matches that the user loses unless they resume them in time."""

    matches: Sequence[SavedMatch]
    days: float
    """How long one player may keep a match waiting."""


class Topic(StrEnum):
    PAUSED = "paused"
    UNPAUSED = "unpaused"
    STALLING = "stalling"
    CLOCK = "clock"
    ANALYSIS = "analysis"
    MODERATION = "moderation"
    TOURNAMENT = "tournament"
    SHUTDOWN_CANCELLED = "shutdown_cancelled"


@dataclass(frozen=True, slots=True)
class Notice(Shared):
    """A sentence from the server."""

    topic: Topic
    words: Words
    match_id: int | None = None
    tournament_id: int | None = None


@dataclass(frozen=True, slots=True)
class ShutdownWarning(Shared):
    seconds: int


Event: TypeAlias = (
    LobbyNews
    | Chat
    | ChatSent
    | Message
    | StoredMessages
    | ConversationRead
    | RelationChanged
    | Awaited
    | Invited
    | InvitationsWait
    | InvitationSent
    | InvitationClosed
    | WatcherChanged
    | WatchEnded
    | TableJoined
    | TableUpdate
    | SavedMatchChanged
    | HolidayChanged
    | Blamed
    | Notice
    | ShutdownWarning
)
