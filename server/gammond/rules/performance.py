"""The performance rating (PR): how much equity a player gives away per decision."""

_SCALE = 500
FEWEST_DECISIONS = 10
"""A PR from fewer says nothing about the player, so pages do not show it."""


def performance_rating(loss: float, decisions: int) -> float | None:
    """Lower is better; with no decisions there is none.

    >>> performance_rating(1.5, 100)
    7.5
    """
    return _SCALE * loss / decisions if decisions else None
