"""Worked examples of checker play. X is to move, from 24 towards 1."""

import pytest

from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.plays import check_play, greedy_bearoff, legal_plays, step_graph, steps_due
from gammond.rules.position import BAR, STARTING_POSITION, Position
from tests.rules.boards import board, steps


def assert_only_plays(position, dice, *plays):
    reached = {check_play(position, dice, steps(play)) for play in plays}
    assert set(legal_plays(position, dice)) == reached


def refused(position, dice, play):
    with pytest.raises(IllegalAction) as refusal:
        check_play(position, dice, steps(play))
    return refusal.value


@pytest.mark.parametrize(
    ("dice", "play", "fault", "message"),
    [
        ((3, 1), "", Fault.TOO_FEW_STEPS, "This roll must be played in 2 steps."),
        ((3, 1), "8/5", Fault.TOO_FEW_STEPS, "This roll must be played in 2 steps."),
        ((3, 3), "8/5 8/5 6/3", Fault.TOO_FEW_STEPS, "This roll must be played in 4 steps."),
        ((3, 1), "8/5 6/5 6/5", Fault.TOO_MANY_STEPS, "This roll allows only 2 steps."),
        ((3, 1), "9/6 6/5", Fault.NO_CHECKER, "There is no checker to move on point 9."),
        ((3, 1), "12/9 6/5", Fault.NO_CHECKER, "There is no checker to move on point 12."),
        ((3, 1), "bar/22 6/5", Fault.NO_CHECKER, "There is no checker to move on point 25."),
        ((3, 1), "30/27 6/5", Fault.NO_CHECKER, "There is no checker to move on point 30."),
        ((3, 1), "13/12 8/5", Fault.BLOCKED, "Point 12 is blocked."),
        ((3, 1), "8/5 8/5", Fault.WRONG_DISTANCE, "No die is left to move 3 pips."),
        ((3, 1), "8/4", Fault.WRONG_DISTANCE, "No die is left to move 4 pips."),
        ((6, 1), "6/off 6/5", Fault.NOT_ALL_HOME, "Bring every checker home before bearing off."),
    ],
)
def test_an_illegal_opening_play_is_refused_with_its_cause(dice, play, fault, message):
    refusal = refused(STARTING_POSITION, dice, play)
    assert (refusal.fault, str(refusal)) == (fault, message)


@pytest.mark.parametrize("play", ["8/11 6/5", "8/8 6/5", "6/3 3/-1", "24/27 6/5"])
def test_checkers_move_only_forwards_and_stay_on_the_board(play):
    assert refused(STARTING_POSITION, (3, 4), play).fault is Fault.WRONG_DISTANCE


def test_a_refusal_names_the_step_at_fault():
    assert refused(STARTING_POSITION, (3, 1), "8/5 13/12").step == 1


def test_a_doublet_is_played_up_to_four_times():
    plays = "13/8 13/8 13/8 13/8", "13/8 13/8 13/8 8/3", "13/8 13/8 8/3 8/3", "13/8 8/3 8/3 8/3"
    assert_only_plays(STARTING_POSITION, (5, 5), *plays)


def test_a_doublet_stops_at_a_block():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  |  .  .  .  .  . X1
        O2  .  .  .  .  .  |  .  .  .  .  . X9
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (4, 4), "24/20 20/16")


def test_one_checker_needs_an_open_point_between_its_two_dice():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  . O2  | O2  .  .  .  . X1
         .  .  .  .  .  .  |  .  .  .  .  . X9
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (6, 5), "")
    assert_only_plays(position, (6, 4), "24/20 20/14")
    assert refused(position, (6, 4), "24/18 18/14").fault is Fault.BLOCKED


def test_hitting_on_the_way_is_a_different_play():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
        X1  .  .  .  .  .  |  .  .  .  .  .  .
         .  .  .  .  . O1  |  .  .  .  .  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert set(legal_plays(position, (6, 2))) == {
        Position.of({5: 1}, {BAR: 1}),
        Position.of({5: 1}, {18: 1}),
    }


def test_both_dice_must_be_played_if_any_play_allows_it():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         . O2  .  .  . O2  |  .  .  .  .  . X1
         .  .  . X1  .  .  |  .  .  .  .  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (6, 4), "24/20 9/3")
    assert refused(position, (6, 4), "9/5").fault is Fault.TOO_FEW_STEPS
    assert {(step.start, step.end) for step in step_graph(position, (6, 4))[0]} == {
        (24, 20),
        (9, 3),
    }


def test_when_either_die_but_not_both_can_be_played_it_is_the_larger():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
        O2  .  .  .  .  .  |  .  .  .  .  . X1
         .  .  .  .  .  .  |  .  .  .  .  . X9
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (5, 6), "24/18")
    assert refused(position, (5, 6), "24/19").fault is Fault.LARGER_DIE


ON_THE_BAR = board("""
    13 14 15 16 17 18  | 19 20 21 22 23 24
    X2  .  .  .  .  . X2 O2 O2  . O1 O2 O2
     .  .  .  .  .  .  |  .  .  .  .  .  .
    12 11 10  9  8  7  |  6  5  4  3  2  1
""")


def test_every_checker_on_the_bar_enters_before_any_other_moves():
    assert_only_plays(ON_THE_BAR, (4, 3), "bar/21 bar/22")
    assert refused(ON_THE_BAR, (4, 3), "bar/21 13/10").fault is Fault.MUST_ENTER


def test_the_smaller_die_is_played_when_only_it_enters():
    assert_only_plays(ON_THE_BAR, (6, 3), "bar/22")


def test_entering_can_hit():
    assert check_play(ON_THE_BAR, (6, 3), steps("bar/22")).opponent[BAR] == 1


def test_a_roll_that_cannot_enter_is_not_played():
    assert steps_due(ON_THE_BAR, (6, 5)) == 0
    assert legal_plays(ON_THE_BAR, (6, 5)) == {ON_THE_BAR: ()}
    assert step_graph(ON_THE_BAR, (6, 5)) == [[]]
    assert refused(ON_THE_BAR, (6, 5), "13/7").fault is Fault.TOO_MANY_STEPS


BEARING_OFF = board("""
    13 14 15 16 17 18  | 19 20 21 22 23 24
     .  .  .  .  .  .  | O9  .  .  .  .  .
     .  .  .  .  .  .  |  . X1  .  . X2  .
    12 11 10  9  8  7  |  6  5  4  3  2  1
""")


def test_a_die_too_large_bears_off_the_rearmost_checker():
    assert_only_plays(BEARING_OFF, (6, 5), "5/off 2/off")
    assert refused(BEARING_OFF, (6, 5), "2/off 5/off").fault is Fault.CANNOT_BEAR_OFF


def test_a_die_for_an_empty_point_moves_a_higher_checker():
    assert_only_plays(BEARING_OFF, (4, 3), "5/1 2/off", "5/2 2/off")
    assert refused(BEARING_OFF, (4, 3), "2/off 5/2").fault is Fault.CANNOT_BEAR_OFF


def test_the_small_die_may_be_played_first_to_avoid_a_blot():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  | O9  .  .  .  .  .
         .  .  .  .  .  .  | X1 X2  .  .  . O2
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (6, 1), "6/off 5/4", "6/5 5/off")


def test_bearing_off_starts_as_soon_as_the_last_checker_is_home():
    position = Position.of({7: 1, 3: 1}, {6: 1})
    assert_only_plays(position, (3, 1), "7/6 3/off", "7/4 4/3", "7/4 3/2")
    assert refused(position, (3, 1), "3/off 7/6").fault is Fault.NOT_ALL_HOME


def test_a_checker_hit_during_the_bear_off_must_come_home_again():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  . X1  .  .  .  .  . O9
         .  .  .  .  .  .  |  .  .  .  . X2  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (6, 2), "bar/19 19/17")
    assert refused(position, (6, 2), "bar/19 2/off").fault is Fault.NOT_ALL_HOME


def test_a_blocked_higher_checker_keeps_lower_ones_from_going_off():
    position = board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  |  .  .  .  .  .  .
         .  .  .  .  .  .  | X1  .  . X2 O2 O2
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
    assert_only_plays(position, (5, 4), "")


def test_the_last_checker_goes_off_in_one_step_or_two():
    assert_only_plays(Position.of({4: 1}, {6: 1}), (6, 1), "4/off", "4/3 3/off")


def test_the_last_checker_uses_both_dice_where_that_hits():
    position = Position.of({4: 1}, {22: 1})
    assert_only_plays(position, (6, 1), "4/3 3/off")
    assert refused(position, (6, 1), "4/off").fault is Fault.TOO_FEW_STEPS


@pytest.mark.parametrize(
    ("position", "dice", "play"),
    [
        (BEARING_OFF, (2, 6), steps("5/off 2/off")),
        (BEARING_OFF, (6, 6), steps("5/off 2/off 2/off")),
        (BEARING_OFF, (6, 1), None),
        (Position.of({5: 2}, {24: 1}), (6, 5), None),
        (Position.of({7: 1, 5: 2}, {6: 1}), (6, 5), None),
    ],
    ids=["both off", "all off", "a miss", "contact", "not all home"],
)
def test_a_greedy_bearoff_takes_a_checker_off_with_every_die(position, dice, play):
    assert greedy_bearoff(position, dice) == play
