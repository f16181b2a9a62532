"""Plain descriptions of what is on the server, for events and replies to carry."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from gammond.model.accounts import Account, Kind, Player, is_within
from gammond.model.pairings import Slot
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Departure
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.rating import Standing
from gammond.rules.terms import Seat, Terms

SessionId: TypeAlias = int
"""Names one logged-in connection."""


class Arrival(NamedTuple):
    """How someone has connected."""

    address: str | None = None
    client_name: str | None = None
    reconnects: bool = False
    """Whether the client comes back by itself, so that its seats are worth holding."""
    seats: int = 1
    """How many matches it can play at once."""
    alongside: bool = False
    """Whether it shares the account with other such connections, rather than replacing them."""
    several: bool = False
    """Whether it can keep several live invitations and offers out, also while playing a bot."""
    variants: bool = False
    """Whether it has said that it can show games other than standard backgammon."""
    by_fibs_password: bool = False
    """Whether it went round the account's second factor, and so has no staff powers."""

    def can_show(self, terms: Terms) -> bool:
        return self.variants or not terms.is_variant

    def require_variant(self, terms: Terms) -> None:
        if not self.can_show(terms):
            raise Refusal(Reason.NEEDS_VARIANTS)

    @property
    def marks_read(self) -> bool:
        """Whether it says when a message is read. A text client shows each as it comes."""
        return self.reconnects


class Status(NamedTuple):
    """A user as the lobby lists them."""

    id: int
    name: str
    kind: Kind
    is_bot: bool
    opponent: str | None
    """None also for someone who plays several matches at once."""
    playing: bool
    has_free_seat: bool
    watching: str | None
    ready: bool
    away: str | None
    rating: float
    experience: int
    logged_in_at: float
    active_at: float
    address: str | None
    """Private: show it only where `Account.may_see_address` allows."""
    client_name: str | None
    email: str | None
    display_name: str | None

    @classmethod
    def absent(cls, account: Account, standing: Standing) -> "Status":
        """A player at a table that the lobby knows nothing of."""
        return cls(
            id=account.id,
            name=account.name,
            kind=account.kind,
            is_bot=account.is_bot,
            opponent=None,
            playing=False,
            has_free_seat=False,
            watching=None,
            ready=account.preferences.ready,
            away=None,
            rating=standing.rating,
            experience=standing.experience,
            logged_in_at=0,
            active_at=0,
            address=None,
            client_name=None,
            email=None,
            display_name=account.display_name,
        )


class TableInfo(NamedTuple):
    """What play does not change about a match. Pairs are by seat."""

    id: int
    players: tuple[str, str]
    player_ids: tuple[int, int]
    terms: Terms
    first_o: Seat
    """The seat that plays O in the first game."""
    tournament_id: int | None = None

    def seat_of(self, user_id: int) -> Seat:
        return self.player_ids.index(user_id)

    def renamed(self, user_id: int, name: str) -> "TableInfo":
        """For a guest who has registered; unchanged if they do not play here."""
        first, second = (
            name if each == user_id else old
            for each, old in zip(self.player_ids, self.players, strict=True)
        )
        return self._replace(players=(first, second))


class TableView(NamedTuple):
    """A match as it stands, its clocks included."""

    info: TableInfo
    seq: int
    match: Match
    players: tuple[Player, Player]
    missed: Sequence[Transition] = ()
    """What led up to `seq`, for someone who said what they had seen."""


class LiveMatch(NamedTuple):
    """A match in play, as the lobby lists it."""

    info: TableInfo
    score: tuple[int, int]
    watchers: int


class SavedMatch(NamedTuple):
    """A match that can be resumed."""

    info: TableInfo
    score: tuple[int, int]
    why: Departure
    blamed: Seat | None
    expires_at: datetime | None

    @property
    def settled(self) -> bool:
        """An unlimited session left between games: it blames nobody and never expires."""
        return self.expires_at is None

    def opponent_id(self, user_id: int) -> int:
        return self.info.player_ids[1 - self.info.seat_of(user_id)]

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
    expires_at: datetime | None = None
    """None for one to a live match, which ends when either player leaves."""

    def is_meant_by(self, inviter: str, invitation_id: int | None) -> bool:
        """With no id, any of that player's is meant."""
        return self.inviter.lower() == inviter.lower() and invitation_id in (None, self.id)


class StoredInvitation(NamedTuple):
    invitation: Invitation
    inviter_id: int
    invitee_id: int


class Which(NamedTuple):
    """Which of a player's invitations an answer is for: by default the live one, or the oldest."""

    id: int | None = None
    correspondence: bool | None = None


class Accepted(NamedTuple):
    """What a new match uses up. That is stored in the transaction that creates the match."""

    invitation: int | None = None
    offer: str | None = None
    tournament_id: int | None = None
    slot: Slot | None = None
    """Of the tournament's pairing."""
    match_id: int | None = None
    """An id that was reserved for it."""


class Wanted(NamedTuple):
    """Who may take an offer."""

    min_rating: float | None = None
    max_rating: float | None = None
    people_only: bool = False


class Availability(StrEnum):
    FREE = "free"
    PLAYING = "playing"
    ABSENT = "absent"


class Offer(NamedTuple):
    """An open call for a match."""

    id: str
    owner_id: int
    terms: Terms
    min_rating: float | None = None
    max_rating: float | None = None
    private: bool = False
    """Never listed or paired: only someone who was given the id can accept it."""
    people_only: bool = False
    expires_at: datetime | None = None
    """None for one that is not stored, and ends with its owner's connection."""
    name: str = ""
    """The owner's. This and the rest are filled in whenever the offer is shown."""
    rating: float = 0
    is_bot: bool = False
    owner_is: Availability = Availability.FREE

    def admits(self, rating: float) -> bool:
        return is_within(rating, self.min_rating, self.max_rating)


class Outstanding(NamedTuple):
    """A user's open invitations, live ones first and then by age, and their own offers."""

    received: Sequence[Invitation]
    sent: Sequence[Invitation]
    offers: Sequence[Offer]


class Welcome(NamedTuple):
    """What the lobby answers to a login."""

    account: Account
    replaced_another: bool
    """Whether another connection of the account was closed for this one."""
    matches: Sequence[int]
    """The ids of the matches that the account is playing."""
    saved: Sequence[SavedMatch]


class Unstored(NamedTuple):
    """What only the lobby's memory has of a user. Their gateways keep it for the next lobby."""

    gagged: Sequence[str] = ()
    blinded: Sequence[str] = ()
    invitations: Sequence[tuple[Invitation, Proposal | None]] = ()
    offers: Sequence[Offer] = ()


class Attendee(NamedTuple):
    """A logged-in connection, as its gateway describes it to a new lobby."""

    session: SessionId
    account: Account
    arrival: Arrival
    status: Status
    greeted: bool
    tables: Sequence[int]
    watched: int | None
    unstored: Unstored


class Said(NamedTuple):
    """What a speaker is told back."""

    text: str
    """As the others got it."""
    to: str | None = None
    heard: int = 0
    """How many got it now; 0 for a message that was stored."""
    away: str | None = None
    """The away message of the one addressed."""


class AuditNote(NamedTuple):
    """An act of the staff, to be logged together with what it changes."""

    actor_id: int | None
    action: str
    subject_id: int | None
    detail: str
