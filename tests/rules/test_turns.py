"""The order of play within a game, and how a game played to its end is scored."""

import pytest

from gammond.rules.actions import AddNonce, Ending, Move, OpeningRoll, Roll, StartGame
from gammond.rules.errors import Fault
from gammond.rules.game import GameResult, Phase
from gammond.rules.match import Match
from gammond.rules.position import BAR, Level, Position
from gammond.rules.terms import UNLIMITED, Terms
from tests.rules.boards import board, steps
from tests.rules.tables import ALICE, BOB, after, after_cube_turn, alice_to_roll, refusal

STARTED = after(Match.start(Terms(7)), StartGame())


@pytest.mark.parametrize(("dice", "first"), [((5, 2), ALICE), ((2, 5), BOB)])
def test_the_higher_opening_die_plays_both(dice, first):
    game = after(STARTED, OpeningRoll(dice)).game
    assert (game.phase, game.awaited, game.dice) == (Phase.MOVE, first, (5, 2))


def test_a_tied_opening_roll_is_counted_and_rolled_again():
    match = after(STARTED, OpeningRoll((4, 4)), OpeningRoll((1, 1)))
    assert (match.game.phase, match.awaited, match.game.cube.value) == (Phase.OPENING, (), 1)
    assert after(match, OpeningRoll((1, 2))).game.rolls == 3


def test_turns_alternate_and_each_player_counts_from_their_own_side():
    game = after(
        STARTED,
        OpeningRoll((2, 1)),
        Move(ALICE, steps("13/11 6/5")),
        Roll(BOB, (3, 1)),
        Move(BOB, steps("24/21 21/20")),
    ).game
    assert (game.phase, game.awaited, game.dice) == (Phase.ROLL, ALICE, None)
    assert game.position(ALICE) == board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
        X4  .  .  . O3  . X1 O5  .  .  .  . X2
        O5 X1  .  . X3  .  | X4 O1  .  .  . O1
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)


@pytest.mark.parametrize(
    ("before", "action", "fault"),
    [
        ([], Roll(BOB, (2, 1)), Fault.NOT_YOUR_TURN),
        ([], Move(ALICE, steps("8/5 6/5")), Fault.NOT_ROLLED),
        ([], Roll(ALICE, (0, 1)), Fault.BAD_DICE),
        ([], Roll(ALICE, (1, 7)), Fault.BAD_DICE),
        ([], OpeningRoll((2, 1)), Fault.ALREADY_ROLLED),
        ([], StartGame(), Fault.GAME_IN_PLAY),
        ([Roll(ALICE, (3, 1))], Roll(ALICE, (6, 6)), Fault.ALREADY_ROLLED),
        ([Roll(ALICE, (3, 1))], Move(BOB, steps("8/5 6/5")), Fault.NOT_YOUR_TURN),
        ([Roll(ALICE, (3, 1))], Move(ALICE, ()), Fault.TOO_FEW_STEPS),
    ],
)
def test_an_action_out_of_order_is_refused(before, action, fault):
    assert refusal(after(alice_to_roll(Terms(7)), *before), action) is fault


def test_nobody_rolls_before_the_game_and_its_opening_roll():
    assert refusal(Match.start(Terms(7)), OpeningRoll((2, 1))) is Fault.NO_GAME
    assert refusal(STARTED, Roll(ALICE, (2, 1))) is Fault.NOT_YOUR_TURN


def test_a_roll_that_cannot_be_played_is_passed_with_an_empty_play():
    match = after(alice_to_roll(Terms(7), Position.of({BAR: 1}, {6: 2})), Roll(ALICE, (6, 6)))
    assert match.game.steps_due == 0
    assert after(match, Move(ALICE, ())).awaited == (BOB,)


def about_to_win(terms, loser):
    return alice_to_roll(terms, Position.of({1: 1}, loser))


def borne_off(match):
    return after(match, Roll(ALICE, (2, 1)), Move(ALICE, steps("1/off")))


@pytest.mark.parametrize(
    ("loser", "level"),
    [
        ({BAR: 1, 6: 13}, Level.SINGLE),
        ({6: 15}, Level.GAMMON),
        ({18: 1, 6: 14}, Level.GAMMON),
        ({19: 1, 6: 14}, Level.BACKGAMMON),
        ({BAR: 1, 6: 14}, Level.BACKGAMMON),
    ],
)
def test_the_last_checker_wins_the_level_times_the_cube(loser, level):
    match = borne_off(after_cube_turn(about_to_win(Terms(7), loser)))
    assert match.game.result == GameResult(ALICE, 2 * level, level, Ending.BORNE_OFF)
    assert match.score == (2 * level, 0)


def test_under_jacoby_a_gammon_counts_only_once_the_cube_is_turned():
    match = about_to_win(Terms(UNLIMITED, jacoby=True), {6: 15})
    assert borne_off(match).score == (1, 0)
    assert borne_off(after_cube_turn(match)).score == (4, 0)


def test_gammons_count_without_jacoby_and_without_the_cube():
    assert borne_off(about_to_win(Terms(UNLIMITED), {6: 15})).score == (2, 0)
    assert borne_off(about_to_win(Terms(7, cube=False), {6: 15})).score == (2, 0)


def test_each_seat_may_add_one_nonce_up_to_its_own_first_play():
    match = after(STARTED, OpeningRoll((3, 1)), Move(ALICE, steps("8/5 6/5")))
    assert refusal(match, AddNonce(ALICE, "late")) is Fault.NONCE_TOO_LATE
    match = after(match, Roll(BOB, (3, 1)), AddNonce(BOB, "in-time"))
    assert match.game.nonces == ("", "in-time")
    assert refusal(match, AddNonce(BOB, "again")) is Fault.NONCE_TOO_LATE


@pytest.mark.parametrize("nonce", ["", "a:b", "a b", "a\n", "é", "x" * 65])
def test_a_malformed_nonce_is_refused(nonce):
    assert refusal(STARTED, AddNonce(ALICE, nonce)) is Fault.BAD_NONCE
