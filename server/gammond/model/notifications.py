"""What a player can be told while away, and by which ways."""

from enum import StrEnum
from typing import NamedTuple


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
