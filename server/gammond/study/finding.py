"""Finding a position that makes a fair problem, at a glance. This runs in the workers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from gammond.engine import search
from gammond.engine.errors import CannotJudge
from gammond.engine.review import Question, list_turns
from gammond.engine.situation import Situation
from gammond.formats.journal import StoredLog
from gammond.rules import actions
from gammond.rules.match import Match, apply
from gammond.rules.terms import Terms

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

_OPENING_PLAYS = 4
_PLAYS_LOOKED_AT = 60
_FEWEST_PLAYS = 5
_CLEAR, _OBVIOUS = 0.04, 0.15
"""Bounds on the best play's lead: there is one right answer, and it takes some finding."""


def find_in_match(sage: Sage, stored: StoredLog) -> Question | None:
    try:
        turns = list_turns(sage, stored.decode())
    except CannotJudge:
        return None
    return _first_fair(sage, (turn[-1] for turn in turns if turn[-1].game.dice))


def find_in_bot_games(sage: Sage, seed: int) -> Question:
    """From games that the engine plays against itself."""
    random = Random(seed)
    while not (found := _first_fair(sage, _bot_game(sage, random))):
        pass
    return found


def _first_fair(sage: Sage, plays: Iterable[Question]) -> Question | None:
    for question in islice(plays, _OPENING_PLAYS, _PLAYS_LOOKED_AT):
        assert question.game.dice is not None
        ranked = search.rank_plays(sage, question.situation, question.game.dice)
        if len(ranked) >= _FEWEST_PLAYS and _CLEAR < ranked[0].equity - ranked[1].equity < _OBVIOUS:
            return question
    return None


def _bot_game(sage: Sage, random: Random) -> Iterator[Question]:
    first, second = random.sample(range(1, 7), 2)
    match = apply(Match.start(Terms(0)), actions.StartGame())
    match = apply(match, actions.OpeningRoll((first, second)))
    while game := match.game_in_play:
        if game.dice is None:
            dice = random.randint(1, 6), random.randint(1, 6)
            match = apply(match, actions.Roll(game.turn, dice))
        else:
            yield Question(0, match, game.turn, chosen=None)
            best = search.rank_plays(sage, Situation.of(match, game.turn), game.dice)[0]
            match = apply(match, actions.Move(game.turn, best.play))
