"""One logged-in connection: whose it is, and the matches that it hears of."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Protocol

import structlog

from gammond.accounts.house_rules import HouseRules
from gammond.gateway.directory import Listing
from gammond.model.accounts import Account
from gammond.model.events import Event
from gammond.model.phrases import Words
from gammond.model.preferences import Preferences
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Arrival, Attendee, SessionId, TableInfo, Unstored
from gammond.rules.actions import Departure
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game import dice_to_play
from gammond.rules.match import Match
from gammond.rules.terms import Seat
from gammond.rules.turn import Turn

log = structlog.get_logger()

_NOTHING = Unstored()


class Client(Protocol):
    """A connection, or a house bot."""

    closed: Departure | None

    def send(self, event: Event) -> None:
        """Must neither wait nor call back into the server before it returns."""

    def dismiss(self, why: Departure, text: str | Words = "") -> None:
        """Tell the user why and close; then call `Sessions.close`, but not before returning."""


@dataclass(eq=False, slots=True)
class Feed:
    """A match in play as its sessions last heard of it. `Matches.view` has the present clocks."""

    info: TableInfo
    seq: int
    match: Match
    sessions: dict[Session, int] = field(default_factory=dict)
    """Each with the `seq` at which it joined, which among several processes may be yet to come."""


class Session:
    listing: Listing
    """Set once the lobby has let it in."""

    def __init__(
        self, key: SessionId, account: Account, client: Client, arrival: Arrival, rules: HouseRules
    ) -> None:
        self.key = key
        self.stored_account = account
        self._rules = rules
        self.id = account.id
        self.name = account.name
        self.client = client
        self.arrival = arrival
        self.token_hash: bytes | None = None
        """Of the token that stands for this login, if one does."""
        self.entered = False
        self.settled_in = False
        """Whether the client has been greeted, and so can make sense of a table."""
        self.active_at = time.time()
        self.unstored = _NOTHING
        self.tables: dict[int, Feed] = {}
        self.watched: Feed | None = None
        self.watched_seat: Seat = 0
        self.opened: Feed | None = None
        """The correspondence match that the user has come to, as a player or a watcher."""

    def __repr__(self) -> str:
        return f"<Session {self.name}>"

    @property
    def account(self) -> Account:
        """With the powers that this login has."""
        if self.arrival.by_fibs_password:
            return self.stored_account.without_powers()
        return self._rules.acting(self.stored_account)

    @property
    def preferences(self) -> Preferences:
        return self.stored_account.preferences

    @property
    def newest_table(self) -> Feed | None:
        return next(reversed(self.tables.values()), None)

    def table(self, match_id: int | None = None) -> Feed:
        """The table at which the user sits: the one named, or else the newest or the one opened."""
        table = self.newest_table if match_id is None else self.tables.get(match_id)
        if table is None and self.has_opened(match_id) and self.opened:
            table = self.opened if self.id in self.opened.info.player_ids else None
        if table is None:
            raise Refusal(Reason.NOT_PLAYING)
        return table

    def has_opened(self, match_id: int | None) -> bool:
        return self.opened is not None and match_id in (None, self.opened.info.id)

    def chat_table(self, match_id: int | None = None) -> int | None:
        """The match that talk at a table is meant for; None leaves that to the lobby."""
        if match_id is None and self.opened and not (self.tables or self.watched):
            return self.opened.info.id
        return match_id

    def is_at(self, match_id: int) -> bool:
        looked_at = (feed.info.id for feed in (self.watched, self.opened) if feed)
        return match_id in self.tables or match_id in looked_at

    def table_in_view(self, match_id: int | None = None) -> Feed:
        """The table that the user sits at or watches."""
        if self.watched and match_id in (None, self.watched.info.id):
            return self.watched
        if self.opened and self.has_opened(match_id) and (match_id or not self.tables):
            return self.opened
        if match_id is None and (watching := self.listing.status.watching):
            raise Refusal(Reason.PLAYER_IDLE, watching)
        return self.table(match_id)

    def seat_at(self, info: TableInfo) -> Seat:
        """The user's seat or, for a watcher, that of the player watched."""
        if self.id in info.player_ids:
            return info.seat_of(self.id)
        return 0 if info.terms.correspondence else self.watched_seat

    def roll_to_play(self, table: Feed) -> Turn:
        """What the user has to play now; raises `IllegalAction` if it is not their move."""
        game = table.match.game_in_play
        if game is None:
            raise IllegalAction(Fault.NO_GAME)
        seat = table.info.seat_of(self.id)
        return game.turn_with(seat, dice_to_play(game, seat))

    def describe(self) -> Attendee:
        return Attendee(
            session=self.key,
            account=self.stored_account,
            arrival=self.arrival,
            status=self.listing.status,
            greeted=self.settled_in,
            tables=list(self.tables),
            watched=self.watched.info.id if self.watched else None,
            unstored=self.unstored,
        )

    def send(self, event: Event) -> None:
        """Never raises: a fault in one front end must not keep an event from the others."""
        if not self.entered:
            return
        try:
            self.client.send(event)
        except Exception:
            log.exception("cannot send an event", user=self.name, kind=type(event).__name__)
            self.client.dismiss(Departure.SERVER_ERROR)
