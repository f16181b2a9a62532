"""Which absence policy judges a match."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from gammond.matches.absence import LivePolicy, Situation
from gammond.model.happenings import Absent, DateChecked, Happening, Interrupted
from gammond.model.views import TableInfo
from gammond.rules.actions import Action, Adjourn, Departure


class Policy(Protocol):
    def judge(self, happening: Happening, situation: Situation) -> Action | None: ...

    def expiry(self, absent_since: datetime) -> datetime:
        """When a saved match is decided."""


@dataclass(frozen=True)
class CorrespondencePolicy:
    """Nobody has to be there, so nothing saves the match or blames a player. Only clocks count."""

    def judge(self, happening: Happening, situation: Situation) -> Action | None:
        return None

    def expiry(self, absent_since: datetime) -> datetime:
        return datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class TournamentPolicy:
    """A live match whose director calls the players back, and decides it if one stays away.

    So the players' own calls stop no clock. The rest is as in any live match, which also ends one
    whose tournament was cancelled.
    """

    live: LivePolicy

    def judge(self, happening: Happening, situation: Situation) -> Action | None:
        saved = situation.match.adjournment
        if isinstance(happening, Absent):
            if saved is None or saved.blamed != 1 - happening.seat:
                return None
            clock_stands = saved.why is Departure.RESTART
            return Adjourn(None, saved.why if clock_stands else Departure.IGNORED, happening.seat)
        if saved and not isinstance(happening, Interrupted | DateChecked):
            return None
        return self.live.judge(happening, situation)

    def expiry(self, absent_since: datetime) -> datetime:
        return self.live.expiry(absent_since)


@dataclass(frozen=True)
class Policies:
    live: LivePolicy
    correspondence: CorrespondencePolicy = CorrespondencePolicy()

    def of(self, info: TableInfo) -> Policy:
        if info.terms.correspondence:
            return self.correspondence
        return TournamentPolicy(self.live) if info.tournament_id else self.live
