"""What becomes of a match whose player is absent: who is blamed, whose clock runs, when it ends.

Pure: a happening and the state of the match go in, and at most one action comes out.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple, assert_never

from gammond.formats.journal import seat_of
from gammond.model import happenings
from gammond.model.happenings import Happening
from gammond.model.views import SavedMatch
from gammond.rules import actions
from gammond.rules.actions import Action, Adjourn, Departure, Ending
from gammond.rules.game import with_seat
from gammond.rules.journal import Transition
from gammond.rules.match import DECISIONS, Match
from gammond.rules.terms import Seat

_DAY_MS = 86_400_000
_MOMENT = 0.2
"""The share of the patience in which someone who is at the screen notices what it shows."""
_EMPTY_RETURNS = 2
"""Who resumes and leaves without playing this often can no longer pass the blame on."""


class Absence(NamedTuple):
    """What a match's journal says of its interruptions.

    A spell begins when the match is saved. It ends when the blame moves or the blamed player
    plays, and not by resuming alone.
    """

    used_ms: tuple[int, int] = (0, 0)
    """By seat, the length of the earlier spells."""
    blamed: Seat | None = None
    began_ms: int | None = None
    resumed_ms: int | None = None
    empty_returns: int = 0

    @property
    def since_ms(self) -> int | None:
        """When the present spell would have begun, were it the blamed player's only one."""
        if self.began_ms is None or self.blamed is None:
            return self.began_ms
        return self.began_ms - self.used_ms[self.blamed]

    def after(self, transition: Transition) -> Absence:
        action, at_ms = transition.action, transition.entry.at_ms
        if isinstance(action, Adjourn):
            if self.began_ms is None or action.blamed != self.blamed:
                return Absence(self._ended(at_ms).used_ms, action.blamed, at_ms)
            returns = self.empty_returns + (self.resumed_ms is not None)
            return self._replace(resumed_ms=None, empty_returns=returns)
        if transition.game_result and transition.after.terms.unlimited:
            return Absence()  # a session may go on for years, so each game has its own days
        if self.began_ms is None:
            return self
        if isinstance(action, actions.Resume):
            return self._replace(resumed_ms=at_ms)
        if isinstance(action, DECISIONS) and self.blamed in (None, seat_of(action)):
            return self._ended(at_ms)
        return self

    def _ended(self, at_ms: int) -> Absence:
        if self.began_ms is None or self.blamed is None:
            return Absence(self.used_ms)
        used = self.used_ms[self.blamed] + (self.resumed_ms or at_ms) - self.began_ms
        return Absence(with_seat(self.used_ms, self.blamed, used))


class Situation(NamedTuple):
    match: Match
    absence: Absence
    seconds_awaited: tuple[float, float] = (0, 0)
    """By seat, how long the present decision has taken."""


class Whereabouts(NamedTuple):
    """Of an opponent who is logged in."""

    can_resume_unasked: bool
    """Free, and on a client that expects a match to come back by itself."""
    away: bool
    seconds_here: float


class Comeback(Enum):
    """What a login does about a saved match."""

    NOTHING = auto()
    ASK = auto()
    RESUME = auto()


@dataclass(frozen=True)
class LivePolicy:
    """For a match that both players attend.

    The blamed player's clock runs, so leaving gains nothing. It stands while they ask to resume,
    and after a restart. The blame passes to a player who is here only through a call.
    """

    patience: float
    """Seconds for one decision without a clock, and to answer a call."""
    days: float
    """How long one player may keep a match waiting, in all."""

    def judge(self, happening: Happening, situation: Situation) -> Action | None:
        match = situation.match
        if match.outcome:
            return None
        if isinstance(happening, happenings.Interrupted):
            blamed = match.adjournment.blamed if match.adjournment else None
            return Adjourn(None, happening.why, blamed)
        if match.adjournment is None:
            return self._judge_in_play(happening, situation)
        if match.is_settled:
            return None
        return self._judge_saved(happening, match.adjournment, situation)

    def expiry(self, absent_since: datetime) -> datetime:
        return absent_since + timedelta(days=self.days)

    def is_stalling(self, seat: Seat, situation: Situation) -> bool:
        return not situation.match.clocks and situation.seconds_awaited[seat] >= self.patience

    def comeback(self, saved: SavedMatch, seat: Seat, opponent: Whereabouts | None) -> Comeback:
        """Only a match that the server interrupted resumes unasked, and never behind one's back."""
        clocked = saved.info.terms.clock is not None
        if clocked and saved.blamed == seat:
            return Comeback.ASK
        interrupted = saved.why is Departure.RESTART and saved.blamed is None
        if not (interrupted and opponent and opponent.can_resume_unasked):
            return Comeback.NOTHING
        may_have_gone = clocked and opponent.seconds_here > self.patience * _MOMENT
        return Comeback.ASK if opponent.away or may_have_gone else Comeback.RESUME

    def is_missing(self, saved: SavedMatch, seat: Seat, *, logged_in: bool) -> bool:
        """Whether `seat` holds up a clocked match after a restart, without having been called."""
        stands = saved.why is Departure.RESTART and saved.info.terms.clock is not None
        return stands and (saved.blamed == seat or (saved.blamed is None and not logged_in))

    def _judge_in_play(self, happening: Happening, situation: Situation) -> Action | None:
        match = situation.match
        match happening:
            case happenings.Left(seat, why):
                between_sessions = match.terms.unlimited and not match.game_in_play
                if why is Departure.SERVER_ERROR or between_sessions:
                    return Adjourn(seat, why, blamed=None)
                stalled = self.is_stalling(1 - seat, situation)
                return Adjourn(seat, why, blamed=1 - seat if stalled else seat)
            case happenings.PutOff(seat):  # or a friend's invitation would undo a rated loss
                is_at_stake = match.terms.rated
                return Adjourn(seat, Departure.LEFT, blamed=seat if is_at_stake else None)
            case happenings.Dropped(seat) if not match.disconnected[seat]:
                return actions.Disconnect(seat)
            case happenings.Returned(seat) if match.disconnected[seat]:
                return actions.Reconnect(seat)
        return None

    def _judge_saved(
        self, happening: Happening, saved: Adjourn, situation: Situation
    ) -> Action | None:
        match happening:
            case happenings.Asked(seat):
                stops_clock = situation.match.clocks and saved.blamed == seat
                waiting = Adjourn(seat, Departure.WAITING, seat)
                return waiting if stops_clock and saved != waiting else None
            case happenings.StoppedAsking(seat):
                was_waiting = saved == Adjourn(seat, Departure.WAITING, seat)
                return Adjourn(seat, Departure.LEFT, seat) if was_waiting else None
            case happenings.Declined(seat):
                return _blame(seat, saved, situation)
            case happenings.Unanswered(seat, seconds):
                return _blame(seat, saved, situation) if seconds >= self.patience else None
            case happenings.WalkedAway(seat, seconds):
                noticed = seconds >= self.patience * _MOMENT
                return _blame(seat, saved, situation) if noticed else None
            case happenings.Missed(seat, seconds):
                overdue = saved.why is Departure.RESTART and seconds >= self.patience
                return _blame(seat, saved, situation) if overdue else None
            case happenings.DateChecked(now_ms):
                since_ms = situation.absence.since_ms
                if since_ms is None or now_ms < since_ms + self.days * _DAY_MS:
                    return None
                if saved.blamed is None:
                    return actions.VoidMatch()
                return actions.Forfeit(saved.blamed, Ending.ABANDONED)
            case (
                happenings.Left()
                | happenings.PutOff()
                | happenings.Dropped()
                | happenings.Returned()
                | happenings.Interrupted()
                | happenings.Absent()
            ):
                return None
            case _:
                assert_never(happening)


def _blame(seat: Seat, saved: Adjourn, situation: Situation) -> Adjourn | None:
    ignored = Adjourn(None, Departure.IGNORED, seat)
    if saved.blamed == seat:
        clock_stands = situation.match.clocks and not situation.match.running_clocks()
        return ignored if clock_stands else None
    pestered = saved.blamed is not None and situation.absence.empty_returns >= _EMPTY_RETURNS
    return None if pestered else ignored
