"""What the library's reading processes run. It imports no database code, so they start quickly."""

import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from gammond.formats.journal import StoredLog
from gammond.rules import actions
from gammond.rules.journal import MatchLog, Transition

_SHOWN = (actions.Move, actions.Double, actions.Redouble, actions.Take, actions.Drop)


class Step(NamedTuple):
    """One stop of a replay: a play, a cube action, or whatever else ended a game or the match."""

    number: int
    """From 1."""
    last: int
    transition: Transition


def on_log(stored: StoredLog, function: Callable[..., object], args: tuple[Any, ...]) -> bytes:
    """Pickled, so that a cache knows the result's size, and its readers share nothing."""
    return pickle.dumps(function(stored.decode(), *args))


def find_step(log: MatchLog, number: int) -> Step | None:
    """The step nearest to `number`; None if nothing has been played."""
    steps = [
        transition
        for transition in log.replay()
        if isinstance(transition.action, _SHOWN)
        or transition.game_result
        or transition.after.outcome
    ]
    number = min(max(number, 1), len(steps))
    return Step(number, len(steps), steps[number - 1]) if steps else None
