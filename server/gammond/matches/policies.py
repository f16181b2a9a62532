"""Which absence policy judges a match."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from gammond.matches.absence import LivePolicy, Situation
from gammond.model.happenings import Happening
from gammond.model.views import TableInfo
from gammond.rules.actions import Action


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
class Policies:
    live: LivePolicy
    correspondence: CorrespondencePolicy = CorrespondencePolicy()

    def of(self, info: TableInfo) -> Policy:
        return self.correspondence if info.terms.correspondence else self.live
