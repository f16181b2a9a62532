"""An account, as it stood when it was read."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from gammond.model.preferences import Preferences
from gammond.model.refusals import Reason, Refusal
from gammond.rules.rating import INITIAL_RATING, PROVISIONAL_BELOW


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


def is_provisional(kind: Kind, experience: int) -> bool:
    """Whether a rating says little as yet. A house bot starts at one that fits it."""
    return experience < PROVISIONAL_BELOW and kind is not Kind.HOUSE_BOT


def is_within(rating: float, lowest: float | None, highest: float | None) -> bool:
    """None is no limit."""
    return (lowest is None or lowest <= rating) and (highest is None or rating <= highest)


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
    marked_at: datetime | None = None
    """Since when the staff have kept it from rated play."""
    initial_rating: float = INITIAL_RATING
    """Where it starts in every pool."""
    withheld_role: Role | None = None
    """Not stored. The role whose powers this login lacks, for want of a second factor."""

    @property
    def is_guest(self) -> bool:
        return self.kind is Kind.GUEST

    @property
    def is_house_bot(self) -> bool:
        return self.kind is Kind.HOUSE_BOT

    @property
    def may_play_rated(self) -> bool:
        return not (self.is_guest or self.marked_at)

    @property
    def is_provisional(self) -> bool:
        return is_provisional(self.kind, self.experience)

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

    def require_registered(self) -> None:
        if self.is_guest:
            raise Refusal(Reason.NEEDS_ACCOUNT)

    def require_rated_play(self) -> None:
        if not self.may_play_rated:
            raise Refusal(Reason.GUEST_UNRATED if self.is_guest else Reason.MARKED, self.name)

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
