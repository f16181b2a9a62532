from dataclasses import replace

import pytest

from gammond.engine import review, search
from gammond.engine.analysis import analyse_match, summarise
from gammond.engine.errors import CannotJudge
from gammond.engine.pool import EnginePool
from gammond.engine.report import Analysis, Mark, mark_for
from gammond.engine.review import Question, judge_turn, list_turns
from gammond.engine.situation import CubeAction
from gammond.engine.text import decision_lines, option_lines, summary_lines
from gammond.rules import actions
from gammond.rules.game import Cube
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.match import apply
from gammond.rules.plays import legal_plays
from gammond.rules.position import Position
from gammond.rules.terms import Terms
from tests.support.engine import CLOSED_OUT, EVEN_RACE, LAST_ROLL, match_at, needs_engine, sage
from tests.support.random_matches import random_match

pytestmark = needs_engine

SHORT_GAME = [
    actions.StartGame(),
    actions.OpeningRoll((3, 1)),
    actions.Move(0, ((8, 5), (6, 5))),
    actions.Roll(1, (6, 1)),
    actions.Move(1, ((8, 2), (6, 5))),
    actions.Double(0),
    actions.Drop(1),
]


def log_of(moves, terms=Terms(3)):  # noqa: B008
    return MatchLog(("alice", "bob"), terms, [Entry(action) for action in moves])


def judge(match, chosen, seat=0):
    (decision,) = judge_turn(sage(), [Question(1, match, seat, chosen)])
    return decision


def test_the_play_made_is_ranked_by_its_loss_and_each_play_shows_its_depth():
    match = log_of(SHORT_GAME[:2]).final_state()
    decision = judge(match, match.game.position(0).after(((24, 21), (21, 20))))

    losses = [option.loss for option in decision.options]
    assert losses == sorted(losses)
    assert not decision.options[1].chosen
    heading, *rows = option_lines(decision)
    column = heading.index("depth") + len("depth") - 1
    assert [int(row[column]) for row in rows] == [option.depth for option in decision.options]


async def test_a_match_is_analysed_in_workers():
    progress = []
    async with EnginePool(2) as pool:
        analysis = await analyse_match(pool, log_of(SHORT_GAME), lambda *p: progress.append(p))
    assert progress == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert Analysis.model_validate_json(analysis.model_dump_json()) == analysis

    book, no_double, blunder, double, drop = analysis.decisions
    assert [decision.number for decision in analysis.decisions] == [3, 4, 5, 6, 7]
    assert (book.chosen, book.loss, book.mark, book.pips) == ("8/5 6/5", 0, None, (167, 167))
    assert book.luck > 0.1
    assert not no_double.counted
    assert (blunder.best, blunder.mark) == ("13/7 8/7", Mark.VERY_BAD)
    assert sorted(blunder.options[0].steps) == [(8, 7), (13, 7)]
    assert [option.notation for option in blunder.options if option.chosen] == ["8/2 6/5"]
    assert (drop.chosen, drop.best, drop.mark) == ("drop", "take", Mark.VERY_BAD)
    assert drop.chances.win == pytest.approx(1 - double.chances.win, abs=0.01)

    alice, bob = analysis.players
    assert (alice.checker.pr, alice.cube.decisions, bob.overall.decisions) == (0, 1, 2)
    assert bob.overall.pr == pytest.approx(500 * (blunder.loss + drop.loss) / 2)
    assert analysis.worst_errors(1) == [blunder, drop]
    assert "game 1, 61: 8/2 6/5; best 13/7 8/7" in "\n".join(summary_lines(analysis))
    assert next(decision_lines(analysis, blunder)) == "Game 1, bob, 61: 8/2 6/5 (very bad)"


@pytest.mark.parametrize(
    ("loss", "mark"),
    [
        (0.0299, None),
        (0.03, Mark.DOUBTFUL),
        (0.06, Mark.BAD),
        (0.1199, Mark.BAD),
        (0.12, "very_bad"),
    ],
)
def test_marks(loss, mark):
    assert mark_for(loss) == mark


def test_forced_plays_give_no_pr():
    match = match_at(Position.of({25: 1, 6: 14}, dict.fromkeys(range(1, 7), 2)), dice=(6, 5))
    dance = judge(match, match.game.position(0))
    assert (dance.counted, dance.loss) == (False, 0)
    assert summarise(("alice", "bob"), [dance]).players[0].overall.pr is None


def test_luck_averages_to_nothing():
    def luck(dice):
        return judge(match_at(EVEN_RACE, dice=dice), next(iter(legal_plays(EVEN_RACE, dice)))).luck

    assert luck((6, 6)) > 0.3
    assert search.over_all_rolls(map(luck, search.ROLLS)) == pytest.approx(0, abs=1e-4)


def test_a_missed_double_costs_what_it_gives_up():
    missed = judge(match_at(LAST_ROLL), CubeAction.NO_DOUBLE)
    assert (missed.best, missed.counted, missed.mark) == ("double", True, Mark.DOUBTFUL)
    assert missed.loss == pytest.approx(2 / 36, abs=1e-3)


def test_cashing_a_gammon_is_an_error_unless_the_jacoby_rule_voids_it():
    assert judge(match_at(CLOSED_OUT), CubeAction.DOUBLE).mark is Mark.VERY_BAD
    assert judge(match_at(CLOSED_OUT, Terms(0, jacoby=True)), CubeAction.DOUBLE).loss < 0.001


def test_a_missed_beaver_is_an_error():
    underdog = Position.of({6: 2}, {1: 2})
    match = apply(match_at(underdog, Terms(0, redoubles=1)), actions.Double(0))
    take = judge(match, CubeAction.TAKE, seat=1)
    assert [option.action for option in take.options] == ["redouble", "take", "drop"]
    assert take.mark is Mark.VERY_BAD


def test_a_huge_cube_in_a_short_match_is_judged():
    match = match_at(EVEN_RACE, Terms(3), cube=Cube(2048, 0))
    assert judge(match, CubeAction.DOUBLE).loss == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_every_play_and_cube_action_of_any_match_is_listed_once(seed):
    log = random_match(seed)
    judged = (actions.Move, actions.Double, actions.Take, actions.Drop, actions.Redouble)
    questions = [question for turn in list_turns(sage(), log) for question in turn]
    assert [q.number for q in questions if q.chosen is not CubeAction.NO_DOUBLE] == [
        step.number for step in log.replay() if isinstance(step.action, judged)
    ]


def test_matches_past_the_limits_are_refused(monkeypatch):
    log = log_of(SHORT_GAME, Terms(27))
    with pytest.raises(CannotJudge, match="up to 25 points"):
        list_turns(sage(), log)
    late = replace(log, terms=Terms(27, head_start=(2, 2)))
    assert len(list_turns(sage(), late)) == 4
    monkeypatch.setattr(review, "MAX_TURNS", 3)
    with pytest.raises(CannotJudge, match="too long"):
        list_turns(sage(), late)
