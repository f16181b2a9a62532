"""The shapes of what the server sends. The type checker holds the code that builds them to these
declarations, and `/protocol.json` is made from them. Pairs are by seat."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from gammond.model.accounts import Role
from gammond.model.chat import Relation
from gammond.model.events import Channel, Closure, Joining, Topic
from gammond.model.views import Availability
from gammond.protocols.json.requests import RequestId
from gammond.rules.actions import Departure, Ending
from gammond.rules.game import Phase
from gammond.rules.position import Dice, Play
from gammond.rules.terms import AGREED_TERMS, Seat
from gammond.rules.variants.names import Variant

if TYPE_CHECKING:
    Terms: TypeAlias = dict[str, Any]
else:
    Terms = TypedDict("Terms", {term.name: term.type for term in AGREED_TERMS})


class Player(TypedDict):
    name: str
    display_name: str | None
    rating: float
    provisional: bool
    experience: int
    guest: bool
    bot: bool
    house_bot: bool
    ready: bool
    away: str | None
    opponent: str | None
    watching: str | None
    client: str | None


class You(Player):
    role: Role
    email: str | None
    second_factor: bool


class Cube(TypedDict):
    value: int
    owner: Seat | None


class CubeOffer(TypedDict):
    by: Seat
    value: int
    redoubles: int


class Resignation(TypedDict):
    by: Seat
    level: str


class GameResult(TypedDict):
    winner: Seat | None
    points: int
    level: str
    ending: Ending


class Outcome(TypedDict):
    winner: Seat | None
    ending: Ending


class Adjournment(TypedDict):
    why: Departure
    blamed: Seat | None


class RunningClock(TypedDict):
    reserve_ms: int
    delay_ms: int
    allowance_ms: int
    running: bool


class State(TypedDict):
    match: int
    seq: int
    players: tuple[str, str]
    length: int
    score: tuple[int, int]
    game: int
    crawford: bool
    board: tuple[list[int], list[int]]
    variant: Variant
    pinned: tuple[list[int], list[int]]
    hit: tuple[int, int]
    pips: tuple[int, int]
    phase: Phase
    turn: Seat
    dice: Dice | None
    cube: Cube
    offer: CubeOffer | None
    resignation: Resignation | None
    result: GameResult | None
    outcome: Outcome | None
    saved: Adjournment | None
    disconnected: tuple[bool, bool]
    clocks: list[RunningClock] | None
    commitment: str
    nonces: tuple[str, str]
    allowed: list[list[str]]
    resign_levels: list[tuple[str, ...]]
    plays: NotRequired[Sequence[Play]]


class StateReply(TypedDict):
    state: State


Step = TypedDict("Step", {"from": int, "to": int, "die": int, "hit": bool, "next": int})


class TableEvent(TypedDict):
    seq: int
    kind: str
    seat: Seat | None
    dice: NotRequired[Dice | None]
    die: NotRequired[int]
    steps: NotRequired[Play]
    hits: NotRequired[Sequence[bool]]
    game: NotRequired[int]
    commitment: NotRequired[str]
    value: NotRequired[int]
    level: NotRequired[str]
    nonce: NotRequired[str]
    seconds: NotRequired[int]
    why: NotRequired[Departure]
    blamed: NotRequired[Seat | None]
    ending: NotRequired[Ending]
    automatic: NotRequired[str]
    result: NotRequired[GameResult]


class RatingChange(TypedDict):
    before: float
    after: float


class LiveMatch(TypedDict):
    match: int
    players: tuple[str, str]
    terms: Terms
    score: tuple[int, int]


class SavedMatch(LiveMatch):
    why: Departure
    blamed: Seat | None
    clock_runs: bool
    expires_at: datetime | None


_From = TypedDict("_From", {"from": str})


class Invitation(_From):
    id: int
    to: str
    terms: Terms
    resumes: int | None
    replaces: int | None
    expires_at: datetime | None


class Offer(TypedDict):
    id: str
    name: str
    rating: float
    terms: Terms
    min_rating: float | None
    max_rating: float | None
    private: bool
    people_only: bool
    bot: bool
    owner_is: Availability
    expires_at: datetime | None


class PlayerNews(TypedDict):
    kind: Literal["login", "logout", "wave"]
    name: str


class MatchOpened(LiveMatch):
    kind: Literal["match_opened"]


class MatchClosed(LiveMatch):
    kind: Literal["match_closed"]
    outcome: Outcome | None


class OfferNews(TypedDict):
    kind: Literal["offer_posted", "offer_closed"]
    offer: Offer


NewsItem: TypeAlias = PlayerNews | MatchOpened | MatchClosed | OfferNews


class Hello(TypedDict):
    type: Literal["hello"]
    server: str
    protocol: int


class Ok(TypedDict):
    """It also has the fields of the request's reply."""

    type: Literal["ok"]
    id: RequestId


class Error(TypedDict):
    type: Literal["error"]
    id: RequestId
    code: str
    message: str
    translated: NotRequired[str]


class Bye(TypedDict):
    type: Literal["bye"]
    why: Departure
    text: str
    translated: NotRequired[str]
    reconnect: bool


class Table(TypedDict):
    type: Literal["table"]
    match: int
    how: Joining
    seat: Seat
    playing: bool
    players: list[Player]
    terms: Terms
    watchers: Sequence[str]
    holidays: tuple[datetime | None, datetime | None]
    events: list[TableEvent]
    state: State


class Update(TypedDict):
    type: Literal["update"]
    match: int
    events: list[TableEvent]
    state: State
    ratings: list[RatingChange] | None


class SavedMatchChanged(TypedDict):
    type: Literal["saved_match"]
    match: int
    players: tuple[str, str]
    score: tuple[int, int]
    outcome: Outcome | None
    saved: Adjournment | None
    ratings: list[RatingChange] | None


class HolidayChanged(TypedDict):
    type: Literal["holiday"]
    name: str
    until: datetime | None


class Blamed(TypedDict):
    type: Literal["blamed"]
    saved: list[SavedMatch]


class Invited(TypedDict):
    type: Literal["invited"]
    invitation: Invitation


class InvitationSent(TypedDict):
    type: Literal["invitation_sent"]
    invitation: Invitation


class InvitationClosed(TypedDict):
    type: Literal["invitation_closed"]
    invitation: Invitation
    why: Closure
    text: str
    translated: NotRequired[str]


class Chat(_From):
    type: Literal["chat"]
    channel: Channel
    text: str
    match: int | None


class ChatSent(TypedDict):
    type: Literal["chat_sent"]
    channel: Channel
    to: str
    text: str
    match: int | None


class Letter(_From):
    type: Literal["message"]
    text: str
    sent_at: datetime


class ConversationRead(TypedDict):
    type: Literal["conversation_read"]
    name: str


class RelationChanged(TypedDict):
    type: Literal["relation"]
    name: str
    relation: Relation
    on: bool


class Awaited(TypedDict):
    type: Literal["awaited"]
    by: str


class Watcher(TypedDict):
    type: Literal["watcher"]
    name: str
    watched: str
    watching: bool
    match: int | None


class WatchEnded(TypedDict):
    type: Literal["watch_ended"]
    watched: str
    blinded: bool


class Lobby(TypedDict):
    type: Literal["lobby"]
    news: list[NewsItem]
    players: list[Player]


class Notice(TypedDict):
    type: Literal["notice"]
    topic: Topic
    text: str
    translated: NotRequired[str]
    match: int | None
    tournament: NotRequired[int]


class Shutdown(TypedDict):
    type: Literal["shutdown"]
    seconds: float


Message: TypeAlias = (
    Hello
    | Ok
    | Error
    | Bye
    | Table
    | Update
    | SavedMatchChanged
    | HolidayChanged
    | Blamed
    | Invited
    | InvitationSent
    | InvitationClosed
    | Chat
    | ChatSent
    | Letter
    | ConversationRead
    | RelationChanged
    | Awaited
    | Watcher
    | WatchEnded
    | Lobby
    | Notice
    | Shutdown
)
