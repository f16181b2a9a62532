import pytest

from gammond.rules.actions import (
    AcceptResignation,
    Double,
    Ending,
    Move,
    OpeningRoll,
    Redouble,
    RejectResignation,
    Resign,
    Roll,
    StartGame,
    Take,
)
from gammond.rules.errors import Fault
from gammond.rules.game import GameResult
from gammond.rules.match import Match
from gammond.rules.position import Level, Position
from gammond.rules.terms import UNLIMITED, Terms
from tests.rules.tables import ALICE, BOB, after, after_cube_turn, alice_to_roll, refusal, won_by

MATCH = alice_to_roll(Terms(7))


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("winner", [ALICE, BOB])
def test_either_player_may_resign_for_the_level_times_the_cube(winner, level):
    result = won_by(after_cube_turn(MATCH), winner, level).game.result
    assert result == GameResult(winner, 2 * level, level, Ending.RESIGNED)


def test_an_unanswered_double_does_not_count_in_a_resignation():
    assert won_by(after(MATCH, Double(ALICE)), ALICE, Level.GAMMON).score == (2, 0)


@pytest.mark.parametrize("before", [[], [Roll(ALICE, (6, 5))], [Double(ALICE)]])
@pytest.mark.parametrize("seat", [ALICE, BOB])
def test_play_goes_on_as_it_was_after_a_rejection(before, seat):
    match = after(MATCH, *before)
    offered = after(match, Resign(seat, Level.SINGLE))
    assert offered.awaited == (1 - seat,)
    assert after(offered, RejectResignation(1 - seat)).game._replace(refused=()) == match.game


@pytest.mark.parametrize(
    ("resigner", "opponent", "level"),
    [
        ({6: 14}, {24: 1}, Level.SINGLE),
        ({12: 15}, {6: 1}, Level.GAMMON),
        ({12: 15}, {20: 1}, Level.BACKGAMMON),
    ],
    ids=["a checker off", "a race", "contact"],
)
def test_a_level_that_is_no_longer_possible_is_lowered(resigner, opponent, level):
    match = alice_to_roll(Terms(7), Position.of(resigner, opponent))
    assert won_by(match, BOB, Level.BACKGAMMON).game.result.level is level


def test_under_jacoby_a_gammon_is_lowered_until_the_cube_is_turned():
    match = alice_to_roll(Terms(UNLIMITED, jacoby=True))
    assert won_by(match, BOB, Level.GAMMON).score == (0, 1)
    assert won_by(after_cube_turn(match), BOB, Level.GAMMON).score == (0, 4)


@pytest.mark.parametrize(
    ("action", "fault"),
    [
        (Roll(ALICE, (2, 1)), Fault.AWAITING_RESIGNATION_ANSWER),
        (Double(ALICE), Fault.AWAITING_RESIGNATION_ANSWER),
        (Resign(ALICE, Level.GAMMON), Fault.AWAITING_RESIGNATION_ANSWER),
        (AcceptResignation(ALICE), Fault.NOTHING_TO_ANSWER),
        (RejectResignation(ALICE), Fault.NOTHING_TO_ANSWER),
        (Move(BOB, ()), Fault.MUST_ANSWER_RESIGNATION),
        (Take(BOB), Fault.MUST_ANSWER_RESIGNATION),
        (Redouble(BOB), Fault.MUST_ANSWER_RESIGNATION),
        (Resign(BOB, Level.SINGLE), Fault.MUST_ANSWER_RESIGNATION),
    ],
)
def test_play_stops_until_the_answer(action, fault):
    assert refusal(after(MATCH, Resign(ALICE, Level.SINGLE)), action) is fault


def test_a_resignation_before_the_opening_roll_is_answered_first():
    match = after(Match.start(Terms(7)), StartGame(), Resign(ALICE, Level.SINGLE))
    assert match.awaited == (BOB,)
    assert refusal(match, OpeningRoll((2, 1))) is Fault.MUST_ANSWER_RESIGNATION


def test_there_is_nothing_to_accept_without_an_offer():
    assert refusal(MATCH, AcceptResignation(BOB)) is Fault.NOTHING_TO_ANSWER


def test_without_a_clock_a_rejected_offer_may_be_repeated():
    match = after(MATCH, Resign(ALICE, Level.SINGLE), RejectResignation(BOB))
    assert won_by(match, BOB).score == (0, 1)
