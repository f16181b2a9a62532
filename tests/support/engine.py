"""Positions for the engine's tests, and tasks that misbehave inside a worker."""

import os
import signal
import time
from functools import cache
from pathlib import Path

import pytest

from gammond.engine.availability import unavailable_reason
from gammond.rules import actions
from gammond.rules.game import Cube, Game, Phase
from gammond.rules.match import Match, apply
from gammond.rules.position import Position
from gammond.rules.terms import Terms

needs_engine = pytest.mark.skipif(bool(unavailable_reason()), reason=str(unavailable_reason()))

MONEY = Terms(0)
EVEN_RACE = Position.of({6: 5, 5: 5, 4: 5}, {6: 5, 5: 5, 4: 5})
LAST_ROLL = Position.of({5: 1, 2: 1}, {1: 2})
"""The mover wins with 19 rolls of 36."""
CLOSED_OUT = Position.of({6: 3, 5: 3, 4: 3, 3: 2, 2: 2, 1: 2}, {25: 3, 13: 5, 8: 3, 6: 4})
"""The mover nearly always wins a gammon."""


@cache
def sage():
    from gammond.engine.sage import Sage

    return Sage()


def match_at(position, terms=MONEY, *, dice=None, score=(0, 0), cube=Cube(), crawford=False):  # noqa: B008
    """A match in which seat 0 is on turn in `position`."""
    game = Game(
        sides=position, phase=Phase.ROLL, cube=cube, crawford=crawford, has_played=(True, True)
    )
    match = Match(terms, score, game)
    return apply(match, actions.Roll(0, dice)) if dice else match


def own_pid(_):
    return os.getpid()


def crash_once(_, marker: Path):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return os.getpid()


def hang_once(_, marker: Path):
    if not marker.exists():
        marker.write_text(str(os.getpid()))
        time.sleep(3600)
    return os.getpid()


def always_crash(_):
    os.kill(os.getpid(), signal.SIGKILL)


def evaluate(engine, situation):
    print("chatter on standard output")
    return engine.evaluate(situation, 0)
