import pytest

from gammond.rules.position import BAR, OFF, STARTING_POSITION, Level, Position, pips, rearmost
from tests.rules.boards import board, steps


def test_the_starting_position():
    assert (
        board("""
        13 14 15 16 17 18  | 19 20 21 22 23 24
        X5  .  .  . O3  .  | O5  .  .  .  . X2
        O5  .  .  . X3  .  | X5  .  .  .  . O2
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """)
        == STARTING_POSITION
    )


def test_pips_count_25_for_the_bar_and_nothing_for_checkers_off():
    position = Position.of({BAR: 2, 6: 1}, {})
    assert (pips(position.mover), pips(position.opponent)) == (56, 0)
    assert (rearmost(position.mover), rearmost(position.opponent)) == (BAR, OFF)


def test_a_blot_is_hit_once_and_goes_to_the_bar():
    position = Position.of({8: 1, 6: 1}, {20: 1})
    play = steps("8/5 6/5")
    assert position.hits(play) == (True, False)
    assert position.after(play) == Position.of({5: 2}, {BAR: 1})


def test_bearing_off_does_not_hit_a_checker_on_the_bar():
    position = Position.of({1: 2}, {BAR: 1})
    assert position.hits(steps("1/off")) == (False,)
    assert position.after(steps("1/off")) == Position.of({1: 1}, {BAR: 1})


@pytest.mark.parametrize(
    ("mover", "opponent", "contact"),
    [(13, 13, True), (12, 12, False), (BAR, 1, True), (1, BAR, True), (1, 23, False)],
)
def test_contact_lasts_until_the_last_checkers_have_passed(mover, opponent, contact):
    position = Position.of({mover: 1}, {opponent: 1})
    assert position.has_contact() is position.flipped().has_contact() is contact


@pytest.mark.parametrize(
    ("mover", "opponent", "level"),
    [
        ({BAR: 14}, {6: 1}, Level.SINGLE),
        ({18: 1, 6: 14}, {6: 1}, Level.GAMMON),
        ({19: 1, 6: 14}, {5: 1}, Level.BACKGAMMON),
        ({6: 15}, {24: 1}, Level.BACKGAMMON),
    ],
    ids=["a checker off", "out of the other home", "in the other home", "can still be hit"],
)
def test_the_worst_loss_that_is_still_possible(mover, opponent, level):
    assert Position.of(mover, opponent).worst_loss() is level


@pytest.mark.parametrize(
    ("mover", "opponent", "message"),
    [
        ({6: 16}, {}, "15 checkers, not 16"),
        ({26: 1}, {}, "points 1 to 24"),
        ({0: 1}, {}, "points 1 to 24"),
        ({6: -1}, {}, "points 1 to 24"),
        ({6: 1}, {19: 1}, "both players"),
    ],
)
def test_impossible_positions_are_refused(mover, opponent, message):
    with pytest.raises(ValueError, match=message):
        Position.of(mover, opponent)
