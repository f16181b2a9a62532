"""What a bot does in a variant that the engine cannot judge. This runs in the workers.

Where fifteen checkers move as in backgammon, the engine's first impression picks the play.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.bots import hypergammon
from gammond.bots.heuristics import merit
from gammond.bots.strategy import Choice
from gammond.engine.situation import Situation
from gammond.rules import actions
from gammond.rules.game import Game, Phase, worst_loss
from gammond.rules.match import Match
from gammond.rules.position import OFF, Play, Position, full_side, rearmost
from gammond.rules.terms import Seat
from gammond.rules.turn import Turn
from gammond.rules.variants.rulesets import Hypergammon

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

_DOUBLES_AT = 0.7
_TAKES_AT = 0.25
_ANOTHER_ROLL = 8


def decide_casually(sage: Sage, match: Match, seat: Seat) -> Choice:
    """The action of `seat`, who is awaited in a game."""
    game = match.game_in_play
    assert game is not None
    if game.resignation:
        is_fair = game.resignation.level >= worst_loss(game, match.terms, 1 - seat)
        return actions.AcceptResignation(seat) if is_fair else actions.RejectResignation(seat)
    if game.offer:
        chance = _chance(sage, game.position(game.turn))
        takes = (chance if game.turn == seat else 1 - chance) >= _TAKES_AT
        is_free = Situation.of(match, seat).loss_ends_match
        return actions.Take(seat) if takes or is_free else actions.Drop(seat)
    if game.phase is Phase.CHOOSE:
        return actions.Choose(seat, max(range(1, 7), key=lambda die: _worth(sage, game, die)))
    if game.dice:
        return actions.Move(seat, _best(sage, game.turn_with(seat, game.dice))[1])
    may_gain = match.may_double(seat) and Situation.of(match, seat).has_live_cube
    doubles = may_gain and _chance(sage, game.position(seat)) >= _DOUBLES_AT
    return actions.Double(seat) if doubles else None


def _worth(sage: Sage, game: Game, die: int) -> float:
    value, play = _best(sage, game.turn_with(game.turn, (die, die)))
    return value + _ANOTHER_ROLL * (len(play) == 4)


def _best(sage: Sage, turn: Turn) -> tuple[float, Play]:
    rules = turn.rules
    is_like_backgammon = rules.hits_blots and not rules.has_acey_deucey
    ranked = []
    for layout, play in turn.outcomes().items():
        if rearmost(layout.mover) == OFF:
            return float("inf"), play
        if isinstance(rules, Hypergammon):
            ranked.append((hypergammon.network().merit(layout.position), play))
        elif is_like_backgammon:
            ranked.append((-_chance(sage, layout.position.flipped()), play))
        else:
            ranked.append((merit(rules, layout), play))
    return max(ranked)


def _chance(sage: Sage, position: Position) -> float:
    """That the mover wins. The engine takes Hypergammon's missing checkers to be off."""
    situation = Situation(Position(*map(full_side, position)), cubeless=True)
    return sage.evaluate(situation, 0).chances.win
