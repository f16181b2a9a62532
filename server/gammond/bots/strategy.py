"""What a bot does next. This runs in the workers, and sees only the public state of a match."""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, TypeAlias

from gammond.engine import search
from gammond.engine.search import Filter
from gammond.engine.situation import Chances, CubeAction, RankedPlay, Situation
from gammond.engine.skills import Skill
from gammond.rules import actions
from gammond.rules.game import Game, worst_loss
from gammond.rules.match import Match
from gammond.rules.plays import greedy_bearoff
from gammond.rules.position import HOME, Dice, Level, rearmost
from gammond.rules.terms import Seat

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

Choice: TypeAlias = (
    actions.Move
    | actions.Choose
    | actions.Double
    | actions.Redouble
    | actions.Take
    | actions.Drop
    | actions.Resign
    | actions.AcceptResignation
    | actions.RejectResignation
    | None
)
"""None is to roll, since the dice are not the bot's to choose."""

PLAUSIBLE = Filter(plays=8, window=0.4)
"""However weak the bot, it picks among these."""

_RACE_BLUR = 0.2  # people go wrong far less often once contact is over
_CUBE_BLUR = 0.6
_ALL_THE_SAME = 0.002
_FAR_FROM_A_DOUBLE = 0.25
_TIE = 1e-4  # a cash that could wait a turn at no cost is taken now
_WORTH_WAITING = 0.02
_HOPELESS = 1e-6
_ANSWERS: dict[CubeAction, Callable[[Seat], Choice]] = {
    CubeAction.TAKE: actions.Take,
    CubeAction.DROP: actions.Drop,
    CubeAction.REDOUBLE: actions.Redouble,
}


def decide(
    sage: Sage, match: Match, seat: Seat, skill: Skill, whim: int, *, may_resign: bool = True
) -> Choice:
    """The action of `seat`, who is awaited in a game. `whim` seeds its mistakes."""
    game, random = match.game_in_play, Random(whim)
    assert game is not None
    situation = Situation.of(match, seat)
    if game.resignation:
        fair = _is_fair_resignation(sage, match, game, seat, game.resignation.level)
        return actions.AcceptResignation(seat) if fair else actions.RejectResignation(seat)
    if game.offer:
        return _answer_double(sage, match, seat, skill, random)
    if game.dice is None:
        doubles = match.may_double(seat) and _wants_to_double(sage, situation, skill, random)
        return actions.Double(seat) if doubles else None
    ranked = search.rank_plays(sage, situation, game.dice, skill.filters)
    if may_resign and _is_lost(ranked[0]) and worst_loss(game, match.terms, seat) is Level.SINGLE:
        return actions.Resign(seat, Level.SINGLE)
    return actions.Move(seat, _pick_play(situation, game.dice, ranked, skill, random).play)


def _pick_play(
    situation: Situation, dice: Dice, ranked: list[RankedPlay], skill: Skill, random: Random
) -> RankedPlay:
    """The better a play, the likelier: errors are second-best ideas, not accidents."""
    best, position = ranked[0], situation.position
    plausible = [
        play for play in ranked[: PLAUSIBLE.plays] if best.equity - play.equity <= PLAUSIBLE.window
    ]
    # Where nothing is at stake, an odd play would cost nothing and only look silly.
    nothing_at_stake = best.equity - ranked[-1].equity < _ALL_THE_SAME
    if not skill.blur or nothing_at_stake or greedy_bearoff(position, dice):
        return best
    blur = skill.blur if position.has_contact() else skill.blur * _RACE_BLUR
    weights = [math.exp((play.equity - best.equity) / blur) for play in plausible]
    return random.choices(plausible, weights)[0]


def _is_lost(play: RankedPlay) -> bool:
    """Only the bearoff database is trusted to say so; the networks merely estimate."""
    return max(map(rearmost, play.after)) <= HOME and play.chances.win < _HOPELESS


def _wants_to_double(sage: Sage, situation: Situation, skill: Skill, random: Random) -> bool:
    if not situation.has_live_cube:
        return False
    at_a_glance = min(1.0, search.after_take(sage, situation, 0).equity)
    if sage.evaluate(situation, 0).equity - at_a_glance > _FAR_FROM_A_DOUBLE:
        return False
    cube = search.cube_equities(sage, situation, skill.cube_depth)
    if situation.loss_ends_match:  # the double is free, so waiting must gain something real
        return cube.double > cube.no_double - _WORTH_WAITING
    misjudged = cube._replace(taken=cube.taken + random.gauss(0, skill.blur * _CUBE_BLUR))
    return misjudged.double > cube.no_double - _TIE


def _answer_double(sage: Sage, match: Match, seat: Seat, skill: Skill, random: Random) -> Choice:
    if Situation.of(match, seat).loss_ends_match:
        return actions.Take(seat)
    answers, _ = search.cube_answers(sage, match, skill.cube_depth)
    answers[CubeAction.DROP] += random.gauss(0, skill.blur * _CUBE_BLUR)
    return _ANSWERS[max(answers, key=answers.__getitem__)](seat)


def _is_fair_resignation(sage: Sage, match: Match, game: Game, seat: Seat, level: Level) -> bool:
    """Every bot judges this at full strength, so that none can be talked out of a gammon."""
    if level >= worst_loss(game, match.terms, 1 - seat):
        return True
    offered = sage.cubeless_equity(Situation.of(match, seat), Chances.certain(level))
    return offered >= _equity_of_playing_on(sage, match, game, seat) - _ALL_THE_SAME


def _equity_of_playing_on(sage: Sage, match: Match, game: Game, seat: Seat) -> float:
    if game.offer:
        decider = 1 - game.offer.by
        equity = max(search.cube_answers(sage, match, depth=2)[0].values())
    else:
        decider = game.turn
        situation = Situation.of(match, decider)
        if game.dice:
            best = search.rank_plays(sage, situation, game.dice)[0]
            equity = -sage.evaluate(situation._replace(position=best.after).flipped(), 2).equity
        else:
            equity = sage.evaluate(situation, 2).equity
    return equity if decider == seat else -equity
