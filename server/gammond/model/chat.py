"""Chat as it is kept, and how one player stands to another."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Relation(StrEnum):
    FOLLOWS = "follows"
    IGNORES = "ignores"


class Line(NamedTuple):
    channel: str
    """`tell` for anything private; else `say`, `kibitz`, `whisper` or `shout`."""
    sender_id: int
    sender: str
    text: str
    sent_at: datetime
    match_id: int | None
    seq: int | None
    """Of the match's last action before the line."""


class Conversation(NamedTuple):
    name: str
    """The other player's."""
    unread: int
    last: Line
