"""What the evidence about fair play is made from."""

from typing import NamedTuple


class Sample(NamedTuple):
    """One player's decisions in one rated match."""

    hard: int
    """How many were hard; see engine/difficulty.py."""
    loss: float
    """The equity that the hard ones lost."""
    squared_loss: float
    """The sum of the squares of those losses, which gives the interval."""
    hard_timed: int = 0
    hard_ms: int = 0
    easy_timed: int = 0
    easy_ms: int = 0
    last_chance: float | None = None
    """The chance of winning the last game, after the player's last decision in it."""


class Meetings(NamedTuple):
    """The recent rated matches that one player won against another."""

    winner_id: int
    loser_id: int
    wins: int
    given_away: int
    """Those that were over after a few plays, or were given up in a good position."""
    points: float
    """What the winner gained."""
    lead: float
    """The winner's rating less the loser's, on average."""
    length: float
    """On average."""
