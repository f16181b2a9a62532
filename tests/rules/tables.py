"""Short ways to bring a match to the state that a test is about."""

import pytest

from gammond.rules.actions import (
    AcceptResignation,
    Double,
    Move,
    OpeningRoll,
    Resign,
    Roll,
    StartGame,
    Take,
)
from gammond.rules.errors import IllegalAction
from gammond.rules.game import Phase
from gammond.rules.match import Match, apply
from gammond.rules.plays import legal_plays
from gammond.rules.position import STARTING_POSITION, Level

ALICE, BOB = 0, 1


def after(match, *actions):
    for action in actions:
        match = apply(match, action)
    return match


def refusal(match, action):
    """The fault for which the rules refuse an action."""
    with pytest.raises(IllegalAction) as refused:
        apply(match, action)
    return refused.value.fault


def any_move(match):
    game = match.game
    plays = legal_plays(game.position(game.turn), game.dice)
    return Move(game.turn, next(iter(plays.values())))


def after_turn(match, dice=(2, 1)):
    """The player on turn rolls and plays."""
    match = apply(match, Roll(match.game.turn, dice))
    return apply(match, any_move(match))


def next_game(match):
    """A new game, in which bob has made the opening play and alice is to roll."""
    match = after(match, StartGame(), OpeningRoll((1, 3)))
    return apply(match, any_move(match))


def alice_to_roll(terms, position=STARTING_POSITION):
    """A first game with alice, who is X in diagrams, to roll in this position."""
    match = after(Match.start(terms), StartGame())
    return match._replace(game=match.game._replace(sides=tuple(position), phase=Phase.ROLL))


def after_cube_turn(match):
    """The player on turn doubles and the other takes."""
    seat = match.game.turn
    return after(match, Double(seat), Take(1 - seat))


def won_by(match, winner, level=Level.SINGLE):
    return after(match, Resign(1 - winner, level), AcceptResignation(winner))
