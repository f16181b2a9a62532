"""What a player can be told while away, and by which ways."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from gammond.rules.terms import DAY


class NotificationKind(StrEnum):
    """Each can be switched off by the player."""

    TURN = "turn"
    CHALLENGE = "challenge"
    TIME = "time"
    RESULT = "result"
    MESSAGE = "message"
    TOURNAMENT = "tournament"


class Medium(StrEnum):
    MAIL = "mail"
    PUSH = "push"


class Notification(NamedTuple):
    kind: NotificationKind
    user_id: int
    """Who is to be told."""
    other_id: int | None = None
    """The opponent, challenger or writer. A tournament's start has none; a pairing has one."""
    match_id: int | None = None
    tournament_id: int | None = None
    tournament_name: str | None = None


class Subscription(NamedTuple):
    """What a browser's push service gave it."""

    endpoint: str
    p256dh: str
    auth: str


class Choices(NamedTuple):
    """How one player wants to be told, and what this server can do."""

    kinds: dict[NotificationKind, bool]
    email: str | None
    """The confirmed private address."""
    unconfirmed_email: str | None
    mail: bool
    """Whether notifications go to `email`."""
    resets_password: bool
    devices: int
    mail_available: bool
    push_key: str | None
    """The public key that a browser subscribes with. None if the operator allows no push."""


class Deliveries(NamedTuple):
    """How one medium has fared since the server started."""

    configured: bool
    sent: int
    failed: int
    waiting: int
    last_failure: str | None
    last_failed_at: datetime | None


def low_time_ms(allowed_ms: int) -> int:
    """How little time is low, out of all that a decision had.

    >>> [low_time_ms(hours * 3_600_000) // 3_600_000 for hours in (36, 240)]
    [9, 24]
    """
    return min(allowed_ms // 4, DAY * 1000)
