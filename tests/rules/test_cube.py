import pytest

from gammond.rules.actions import (
    Double,
    Drop,
    Ending,
    Move,
    OpeningRoll,
    Redouble,
    Resign,
    Roll,
    StartGame,
    Take,
)
from gammond.rules.errors import Fault
from gammond.rules.game import Cube, GameResult, Phase
from gammond.rules.match import Match
from gammond.rules.position import Level
from gammond.rules.terms import MAX_CUBE, UNLIMITED, UNLIMITED_REDOUBLES, Terms
from tests.rules.tables import (
    ALICE,
    BOB,
    after,
    after_cube_turn,
    after_turn,
    alice_to_roll,
    next_game,
    refusal,
    won_by,
)

MATCH = alice_to_roll(Terms(7))


def doubled_and_redoubled(times, *, allowed):
    match = after(alice_to_roll(Terms(UNLIMITED, redoubles=allowed)), Double(ALICE))
    for _ in range(times):
        match = after(match, Redouble(match.game.awaited))
    return match


def after_ties(ties, terms):
    return after(Match.start(terms), StartGame(), *[OpeningRoll((3, 3))] * ties)


def test_the_taker_owns_the_cube_and_the_doubler_rolls():
    game = after(MATCH, Double(ALICE), Take(BOB)).game
    assert (game.cube, game.phase, game.awaited) == (Cube(2, BOB), Phase.ROLL, ALICE)


def test_a_drop_loses_the_value_before_the_double():
    match = after(after_turn(after_cube_turn(MATCH)), Double(BOB), Drop(ALICE))
    assert match.game.result == GameResult(BOB, 2, Level.SINGLE, Ending.DROPPED)


def test_the_next_game_starts_with_a_centred_cube():
    assert next_game(won_by(after_cube_turn(MATCH), BOB)).game.cube == Cube(1, None)


@pytest.mark.parametrize(
    ("before", "action", "fault"),
    [
        ([], Double(BOB), Fault.NOT_YOUR_TURN),
        ([], Take(BOB), Fault.NOTHING_TO_ANSWER),
        ([], Drop(BOB), Fault.NOTHING_TO_ANSWER),
        ([], Redouble(BOB), Fault.NOTHING_TO_ANSWER),
        ([Roll(ALICE, (2, 1))], Double(ALICE), Fault.ALREADY_ROLLED),
        ([Double(ALICE)], Double(ALICE), Fault.AWAITING_CUBE_ANSWER),
        ([Double(ALICE)], Roll(ALICE, (2, 1)), Fault.AWAITING_CUBE_ANSWER),
        ([Double(ALICE)], Take(ALICE), Fault.NOTHING_TO_ANSWER),
        ([Double(ALICE)], Redouble(ALICE), Fault.NOTHING_TO_ANSWER),
        ([Double(ALICE)], Roll(BOB, (2, 1)), Fault.MUST_ANSWER_CUBE),
        ([Double(ALICE)], Move(BOB, ()), Fault.MUST_ANSWER_CUBE),
        ([Double(ALICE)], Redouble(BOB), Fault.NO_REDOUBLES_LEFT),
        ([Double(ALICE), Take(BOB)], Double(ALICE), Fault.OPPONENT_OWNS_CUBE),
    ],
)
def test_a_cube_action_out_of_order_is_refused(before, action, fault):
    assert refusal(after(MATCH, *before), action) is fault


def test_nobody_doubles_before_the_first_play():
    started = after(Match.start(Terms(7)), StartGame())
    for match in started, after(started, OpeningRoll((2, 1))):
        assert not match.may_double(ALICE)
        assert not match.may_double(BOB)
    assert next_game(Match.start(Terms(7))).may_double(ALICE)


@pytest.mark.parametrize("terms", [Terms(7, cube=False), Terms(1)])
def test_cubeless_and_one_point_matches_have_no_cube(terms):
    assert refusal(alice_to_roll(terms), Double(ALICE)) is Fault.NO_CUBE


def test_the_cube_goes_past_64_and_stops_at_4096():
    match = alice_to_roll(Terms(UNLIMITED))
    for _ in range(12):
        match = after_turn(after_cube_turn(match))
    assert match.game.cube == Cube(4096, ALICE)
    assert refusal(match, Double(ALICE)) is Fault.CUBE_AT_LIMIT


@pytest.mark.parametrize(
    ("times", "answers", "value"),
    [(1, ALICE, 4), (2, BOB, 8), (3, ALICE, 16)],
    ids=["beaver", "raccoon", "otter"],
)
def test_an_instant_redouble_may_be_dropped_and_the_first_taker_keeps_the_cube(
    times, answers, value
):
    match = doubled_and_redoubled(times, allowed=times)
    taken = after(match, Take(answers)).game
    assert (taken.cube, taken.awaited) == (Cube(value, BOB), ALICE)
    dropped = after(match, Drop(answers)).game
    assert dropped.result == GameResult(1 - answers, value // 2, Level.SINGLE, Ending.DROPPED)
    assert refusal(match, Redouble(answers)) is Fault.NO_REDOUBLES_LEFT


def test_each_double_may_be_redoubled_afresh():
    match = after_turn(after(doubled_and_redoubled(1, allowed=1), Take(ALICE)))
    assert after(match, Double(BOB), Redouble(ALICE), Take(BOB)).game.cube == Cube(16, ALICE)


def test_unlimited_redoubles_stop_at_the_highest_cube():
    match = doubled_and_redoubled(11, allowed=UNLIMITED_REDOUBLES)
    assert match.game.offer.value == MAX_CUBE
    assert refusal(match, Redouble(ALICE)) is Fault.CUBE_AT_LIMIT


@pytest.mark.parametrize(("ties", "cap", "value"), [(1, 0, 1), (1, 2, 2), (2, 2, 4), (3, 2, 4)])
def test_tied_opening_rolls_double_a_centred_cube_up_to_the_cap(ties, cap, value):
    match = after(after_ties(ties, Terms(UNLIMITED, auto_doubles=cap)), OpeningRoll((2, 1)))
    assert match.game.cube == Cube(value, None)


def test_an_automatic_double_does_not_turn_the_cube_for_jacoby():
    match = after_ties(1, Terms(UNLIMITED, jacoby=True, auto_doubles=1))
    match = after(match, OpeningRoll((2, 1)), Resign(ALICE, Level.GAMMON))
    assert match.game.resignation.level is Level.SINGLE
