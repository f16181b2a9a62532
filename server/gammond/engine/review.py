"""The verdict on each decision of a match. This runs in the workers.

Every decision is looked at one roll deep. Only where that finds fault, or leaves the cube in
doubt, does the engine look two rolls deep, which costs twenty times as much.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from gammond.engine import counting, search
from gammond.engine.errors import CannotJudge
from gammond.engine.report import (
    CubeDecision,
    CubeOption,
    Decision,
    Outlook,
    PlayDecision,
    PlayOption,
    mark_for,
)
from gammond.engine.search import Filter
from gammond.engine.situation import (
    Chances,
    CubeAction,
    RankedPlay,
    Situation,
    terms_objection,
)
from gammond.formats.notation import format_play
from gammond.formats.xgid import format_xgid
from gammond.rules import actions
from gammond.rules.game import Game, Phase
from gammond.rules.journal import MatchLog
from gammond.rules.match import Match
from gammond.rules.position import Dice, Position, pips
from gammond.rules.terms import Seat

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

MAX_TURNS = 5000

_OPTIONS_SHOWN = 5
_FIRST_LOOK = Filter(plays=5, window=0.12)
_SECOND_LOOK = Filter(plays=2, window=0.02)
_HINT_LOOK = Filter(plays=3, window=0.04)
_WORTH_A_SECOND_LOOK = 0.02
_CLOSE_CUBE = 0.06
_CUBE_ACTIONS = {
    actions.Roll: CubeAction.NO_DOUBLE,
    actions.Double: CubeAction.DOUBLE,
    actions.Take: CubeAction.TAKE,
    actions.Drop: CubeAction.DROP,
    actions.Redouble: CubeAction.REDOUBLE,
}


class Question(NamedTuple):
    """A decision to judge."""

    number: int
    match: Match
    """The state in which it was made."""
    seat: Seat
    chosen: Position | CubeAction | None
    """Where the play led, or what was done with the cube; None while it is still open."""

    @property
    def game(self) -> Game:
        assert self.match.game is not None
        return self.match.game

    @property
    def situation(self) -> Situation:
        return Situation.of(self.match, self.seat)


def list_turns(_: Sage, log: MatchLog) -> list[list[Question]]:
    """The decisions of a match, in groups that share work: a roll goes with its play."""
    if objection := terms_objection(log.terms):
        raise CannotJudge(objection)
    turns: list[list[Question]] = []
    questions = (question_of(t.number, t.before, t.action, t.after) for t in log.replay())
    for question in filter(None, questions):
        previous = turns[-1][-1] if turns else None
        if (
            previous
            and previous.chosen is CubeAction.NO_DOUBLE
            and previous.situation == question.situation
        ):
            turns[-1].append(question)
        else:
            turns.append([question])
        if len(turns) > MAX_TURNS:
            raise CannotJudge(f"A match of more than {MAX_TURNS} turns is too long to analyse.")
    return turns


def judge_turn(sage: Sage, turn: list[Question]) -> list[Decision]:
    """The verdicts on one group of `list_turns`, or on one open question."""
    if turn[0].game.offer:
        return [_judge_answer(sage, turn[0])]
    plays = search.best_plays(sage, turn[0].situation)
    return [
        _judge_play(sage, question, plays)
        if question.game.phase is Phase.MOVE
        else _judge_double(sage, question, plays)
        for question in turn
    ]


def question_of(
    number: int, before: Match, action: actions.Action, after: Match
) -> Question | None:
    """None for an action that the engine does not judge."""
    match action:
        case actions.Move(seat) if after.game:
            return Question(number, before, seat, after.game.position(seat))
        case actions.Roll(seat) if not Situation.of(before, seat).has_live_cube:
            return None
        case (
            actions.Roll() | actions.Double() | actions.Take() | actions.Drop() | actions.Redouble()
        ):
            return Question(number, before, action.seat, _CUBE_ACTIONS[type(action)])
        case _:
            return None


def _judge_play(sage: Sage, question: Question, plays: dict[Dice, RankedPlay]) -> PlayDecision:
    situation, dice = question.situation, question.game.dice
    assert dice is not None
    dice = max(dice), min(dice)
    chosen = question.chosen if isinstance(question.chosen, Position) else None
    ranked = search.rank_plays(sage, situation, dice, [_FIRST_LOOK], keep=chosen)
    if chosen is None:
        ranked = search.deepen(sage, situation, ranked, _HINT_LOOK)
    elif ranked[0].equity - _find(ranked, chosen).equity >= _WORTH_A_SECOND_LOOK:
        ranked = search.deepen(sage, situation, ranked, _SECOND_LOOK, keep=chosen)
    best = ranked[0]
    played = _find(ranked, chosen) if chosen else best
    # The search puts deeper plays first, and the play made is always among the deepest.
    by_equity = [best, *sorted(ranked[1:], key=lambda play: -play.equity)]
    options = [
        PlayOption(
            notation=format_play(situation.position, play.play),
            steps=play.play,
            equity=play.equity,
            loss=max(0.0, best.equity - play.equity),
            chances=_outlook(play.chances),
            depth=play.depth,
            chosen=play.after == chosen,
        )
        for rank, play in enumerate(by_equity)
        if rank < _OPTIONS_SHOWN or play is played
    ]
    return PlayDecision(
        **_verdict(sage, question, played.chances, best.equity - played.equity),
        chosen=next((option.notation for option in options if option.chosen), ""),
        best=options[0].notation,
        counted=counting.is_play_decision([play.equity for play in ranked]),
        dice=dice,
        luck=plays[dice].equity - _equity_before_roll(sage, question, plays),
        options=options,
    )


def _find(ranked: list[RankedPlay], after: Position) -> RankedPlay:
    return next(play for play in ranked if play.after == after)


def _equity_before_roll(sage: Sage, question: Question, plays: dict[Dice, RankedPlay]) -> float:
    if any(question.game.has_played) or (question.match.terms.setup and question.game.number == 1):
        return search.over_all_rolls(play.equity for play in plays.values())
    # The opening roll is never a doublet, and might have gone to the opponent.
    theirs = search.best_plays(sage, question.situation.flipped())
    leads = [plays[dice].equity - theirs[dice].equity for dice in plays if dice[0] != dice[1]]
    return sum(leads) / (2 * len(leads))


def _judge_double(sage: Sage, question: Question, plays: dict[Dice, RankedPlay]) -> CubeDecision:
    depth = 1
    cube = search.cube_equities(sage, question.situation, depth, plays)
    if question.chosen is not CubeAction.NO_DOUBLE or cube.no_double - cube.double < _CLOSE_CUBE:
        depth = 2
        cube = search.cube_equities(sage, question.situation, depth, plays)
    return _cube_decision(
        sage,
        question,
        {CubeAction.NO_DOUBLE: cube.no_double, CubeAction.DOUBLE: cube.double},
        cube.chances,
        depth=depth,
        if_taken=cube.taken,
        counted=counting.is_double_decision(cube, doubled=question.chosen is CubeAction.DOUBLE),
    )


def _judge_answer(sage: Sage, question: Question) -> CubeDecision:
    answers, chances = search.cube_answers(sage, question.match, depth=2)
    counted = counting.is_answer_decision(answers)
    return _cube_decision(sage, question, answers, chances, depth=2, if_taken=None, counted=counted)


def _cube_decision(
    sage: Sage,
    question: Question,
    equities: dict[CubeAction, float],
    chances: Chances,
    **details: Any,
) -> CubeDecision:
    best = max(equities.values())
    options = [
        CubeOption(
            action=action, equity=equity, loss=best - equity, chosen=action is question.chosen
        )
        for action, equity in sorted(equities.items(), key=lambda pair: -pair[1])
    ]
    chosen = next((option for option in options if option.chosen), None)
    return CubeDecision(
        **_verdict(sage, question, chances, chosen.loss if chosen else 0.0),
        chosen=chosen.action.words if chosen else "",
        best=options[0].action.words,
        options=options,
        **details,
    )


def _verdict(sage: Sage, question: Question, chances: Chances, loss: float) -> dict[str, Any]:
    """The fields that plays and cube decisions have in common."""
    game = question.game
    return {
        "number": question.number,
        "game": game.number,
        "seat": question.seat,
        "xgid": format_xgid(question.match),
        "pips": (pips(game.sides[0]), pips(game.sides[1])),
        "plan": sage.plan(game.position(question.seat)),
        "chances": _outlook(chances),
        "loss": max(0.0, loss),
        "mark": mark_for(loss),
    }


def _outlook(chances: Chances) -> Outlook:
    return Outlook(**chances._asdict())
