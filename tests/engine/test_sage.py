import math

import pytest

from gammond.engine import search
from gammond.engine.errors import CannotJudge, EngineFailure
from gammond.engine.situation import Owner, Plan, Situation
from gammond.formats.notation import format_play
from gammond.rules.position import STARTING_POSITION, STARTING_SIDE, Position, side_of
from tests.support.engine import LAST_ROLL, needs_engine, sage

pytestmark = needs_engine

START = Situation(STARTING_POSITION)
BLITZ = Position.of({24: 1, 13: 4, 8: 3, 6: 3, 5: 2, 4: 2}, {25: 1, 24: 2, 13: 4, 8: 3, 6: 5})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"away": (26, 3)}, "25-away"),
        ({"away": (0, 3)}, "1-away"),
        ({"cube": 3}, "cannot show 3"),
        ({"away": (3, 3), "crawford": True}, "Crawford"),
        ({"away": (3, 3), "jacoby": True}, "money play"),
        ({"position": Position(STARTING_SIDE, bytes(26))}, "15 checkers"),
        ({"position": Position(STARTING_SIDE, side_of({1: 15}))}, "one point"),
        ({"position": Position(side_of({}), STARTING_SIDE)}, "no checkers left"),
    ],
)
def test_what_bgsage_would_get_silently_wrong_is_refused(change, cause):
    with pytest.raises(CannotJudge, match=cause):
        sage().evaluate(START._replace(**change), 0)


@pytest.mark.parametrize(
    "answer",
    [
        {"probs": [1.5, 0, 0, 0, 0], "equity": 0},
        {"probs": [math.nan, 0, 0, 0, 0], "equity": 0},
        {"probs": [0.5, 0, 0, 0, 0], "equity": math.nan},
    ],
)
def test_nonsense_from_bgsage_is_a_failure(monkeypatch, answer):
    monkeypatch.setattr("bgbot_cpp.cubeful_probs_and_equity_nply", lambda *_, **__: answer)
    with pytest.raises(EngineFailure, match="impossible"):
        sage().evaluate(START, 0)


@pytest.mark.parametrize(("dice", "book"), [((3, 1), "8/5 6/5"), ((6, 5), "24/13")])
def test_the_opening_book(dice, book):
    best = search.rank_plays(sage(), START, dice, [search.Filter(3, 0.1)])[0]
    assert format_play(STARTING_POSITION, best.play) == book


def test_a_last_roll_cube_has_its_exact_equities():
    cube = search.cube_equities(sage(), Situation(LAST_ROLL), 1)
    assert cube.chances.win == pytest.approx(19 / 36, abs=1e-3)
    assert (cube.no_double, cube.taken) == pytest.approx((2 / 36, 4 / 36), abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "worth"),
    [({}, 2), ({"jacoby": True}, 1), ({"away": (1, 1)}, 1), ({"cubeless": True}, 2)],
)
def test_a_gammon_is_worth_what_the_terms_say(changes, worth):
    situation = Situation(Position.of({1: 1}, {13: 15}), **changes)
    assert search.rank_plays(sage(), situation, (2, 1))[0].equity == pytest.approx(worth)


@pytest.mark.parametrize(
    ("cube", "owner", "away"),
    [(1, Owner.CENTRE, (0, 0)), (1, Owner.CENTRE, (4, 2)), (2, Owner.MOVER, (5, 7))],
)
def test_cube_equities_agree_with_bgsages_own_front(cube, owner, away):
    from bgsage import BgBotAnalyzer

    board = [1, -2, 0, 0, 2, 2, 3, 0, 3, 0, 0, 0, -4, 4, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 1, 0]
    theirs = BgBotAnalyzer(eval_level="2ply", parallel_threads=1).cube_action(
        board,
        cube,
        "player" if owner is Owner.MOVER else "centered",
        away1=away[0],
        away2=away[1],
        jacoby=False,
        beaver=False,
    )
    ours = search.cube_equities(sage(), Situation(BLITZ, cube, owner, away), 1)
    assert (ours.no_double, ours.taken) == pytest.approx(
        (theirs.equity_nd, theirs.equity_dt), abs=0.005
    )


@pytest.mark.parametrize(
    ("mover", "opponent", "plan"),
    [
        ({6: 15}, {6: 15}, Plan.RACE),
        ({13: 3, 8: 2, 6: 4, 4: 2, 3: 2, 1: 2}, {25: 2, 13: 5, 8: 3, 6: 5}, Plan.ATTACK),
        ({13: 3, 8: 3, 7: 2, 6: 3, 5: 2, 4: 2}, {24: 2, 13: 5, 8: 3, 6: 5}, Plan.PRIME),
        ({24: 2, 22: 2, 13: 4, 8: 3, 6: 4}, {8: 4, 7: 3, 6: 4, 5: 2, 4: 2}, Plan.ANCHOR),
    ],
)
def test_game_plans(mover, opponent, plan):
    assert sage().plan(Position.of(mover, opponent)) is plan
