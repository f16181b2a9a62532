"""An account, as it stood when it was read."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from gammond.model.preferences import Preferences


class Kind(StrEnum):
    REGISTERED = "registered"
    GUEST = "guest"
    HOUSE_BOT = "house_bot"
    DELETED = "deleted"


class Role(StrEnum):
    PLAYER = "player"
    MODERATOR = "moderator"
    ADMINISTRATOR = "administrator"

    def includes(self, other: "Role") -> bool:
        """Each role may do all that the earlier ones may."""
        ranks = list(Role)
        return ranks.index(self) >= ranks.index(other)


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str
    kind: Kind
    role: Role
    is_bot: bool
    password_hash: str | None = field(repr=False)
    email: str | None
    preferences: Preferences
    rating: float
    experience: int
    wins: int
    losses: int
    abandoned: int
    """How many of the losses came from leaving a match and not coming back."""
    created_at: datetime
    last_login_at: datetime | None
    last_logout_at: datetime | None
    last_address: str | None
    muted_until: datetime | None
    display_name: str | None
    """In any script, and not unique: show it only together with `name`."""
    second_factor: bool
    withheld_role: Role | None = None
    """Not stored. The role whose powers this login lacks, for want of a second factor."""

    @property
    def is_guest(self) -> bool:
        return self.kind is Kind.GUEST

    @property
    def is_house_bot(self) -> bool:
        return self.kind is Kind.HOUSE_BOT

    @property
    def is_staff(self) -> bool:
        return self.role is not Role.PLAYER

    @property
    def muted_seconds(self) -> float:
        """How much longer the account is muted."""
        until = self.muted_until
        return max(0, (until - datetime.now(UTC)).total_seconds()) if until else 0

    def without_powers(self) -> "Account":
        return replace(self, role=Role.PLAYER, withheld_role=self.role) if self.is_staff else self

    def may_see_address(self, name: str) -> bool:
        return name == self.name or self.role is Role.ADMINISTRATOR


class Player(NamedTuple):
    """As much of an account as a table needs."""

    id: int
    name: str
    is_house_bot: bool = False
    preferences: Preferences = Preferences()

    @classmethod
    def of(cls, account: Account) -> "Player":
        return cls(account.id, account.name, account.is_house_bot, account.preferences)
