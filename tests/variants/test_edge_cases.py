"""Each variant's own rules, with the board drawn.

X moves from 24 to 1. `X2o` is two of X's checkers that pin one of O's, and `O1x` the reverse.
"""

import pytest

from gammond.protocols.fibs.board import Viewpoint, draw_board
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.errors import Fault, IllegalAction, InvalidTerms
from gammond.rules.game import Game, Phase, VariantState
from gammond.rules.match import Match, apply
from gammond.rules.position import BAR, Level, side_of
from gammond.rules.terms import Terms
from gammond.rules.variants.layout import Marks
from gammond.rules.variants.names import Variant
from gammond.rules.variants.rulesets import RULESETS
from tests.rules.boards import steps

CELLS = [*range(13, 19), BAR, *range(19, 25), *range(12, 6, -1), BAR, *range(6, 0, -1)]


def rolled(name, dice, diagram, hit=0):
    """A match in which X, seat 0, has just rolled. Checkers not shown are off."""
    variant, (_, top, bottom, _) = Variant(name), diagram.strip().splitlines()
    sides, pinned = ({}, {}), (set(), set())
    for point, cell in zip(CELLS, top.split() + bottom.split(), strict=True):
        if cell[0] in "XO":
            seat = "XO".index(cell[0])
            own = point, BAR if point == BAR else RULESETS[variant].facing(point)
            sides[seat][own[seat]] = int(cell[1:].rstrip("xo"))
            if cell[-1] in "xo":
                sides[1 - seat][own[1 - seat]] = 1
                pinned[1 - seat].add(own[1 - seat])
    marks = Marks(frozenset(pinned[0]), hit), Marks(frozenset(pinned[1]))
    game = Game(
        sides=tuple(map(side_of, sides)), phase=Phase.ROLL, extra=VariantState(variant, marks)
    )
    return apply(Match(Terms(5, cube=False, variant=variant), (0, 0), game), actions.Roll(0, dice))


def opened(name, dice):
    match = Match.start(Terms(5, cube=False, variant=Variant(name)))
    for action in (actions.StartGame(), actions.OpeningRoll((2, 1)), actions.Roll(0, dice)):
        match = apply(match, action)
    return match


def play(match, text):
    return apply(match, actions.Move(0, steps(text)))


def fault(match, text):
    with pytest.raises(IllegalAction) as refusal:
        play(match, text)
    return refusal.value.fault


def test_a_game_without_a_cube_refuses_one():
    with pytest.raises(InvalidTerms, match="without the cube"):
        Terms(5, variant=Variant.PLAKOTO)


def test_tavli_goes_round_and_the_winner_starts():
    match, seen = opened("tavli", (3, 3)), []
    assert match.game.steps_due == 4
    for loser in (0, 0, 1):
        match = apply(match, actions.Resign(loser, Level.SINGLE))
        match = apply(apply(match, actions.AcceptResignation(1 - loser)), actions.StartGame())
        seen.append((match.game.variant, match.game.phase, match.game.turn))
    assert seen == [("plakoto", "roll", 1), ("fevga", "roll", 1), ("portes", "roll", 0)]


def test_portes_has_no_backgammon():
    match = rolled(
        "portes",
        (2, 1),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  . O1 O14 .  .  .  .  .
         .  .  .  .  .  .  |  .  .  .  .  . X1
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert play(match, "1/off").score == (2, 0)


def test_a_pin_holds_until_the_last_checker_leaves():
    diagram = """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  . O1x .  .  .  | O1  . X2o .  . X9
         .  .  .  .  .  .  |  .  .  .  .  . O9
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """
    match = rolled("plakoto", (5, 3), diagram)
    assert play(match, "24/19 24/21").game.pinned == ([15], [4, 6])
    assert play(match, "21/16 24/21").game.pinned == ([15], [4])
    assert play(match, "21/16 21/18").game.pinned == ([15], [])
    assert fault(match, "15/10 24/21") is Fault.PINNED
    assert fault(rolled("plakoto", (6, 3), diagram), "21/15 24/21") is Fault.BLOCKED


def test_a_pinner_can_be_forced_to_leave_and_a_pinned_player_cannot_bear_off():
    match = rolled(
        "plakoto",
        (6, 2),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  | O9  .  .  .  .  .
         .  .  .  .  .  .  | X1o . . O1x . X12
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert match.game.plays() == [steps("6/4")]
    assert fault(match, "6/off") is Fault.PINNED_AT_HOME


@pytest.mark.parametrize(
    ("head", "result"),
    [
        ("X2", None),
        (".", (0, 2, Level.GAMMON, Ending.MOTHER_PINNED)),
        ("O1x", (None, 0, Level.SINGLE, Ending.TIED)),
    ],
)
def test_pinning_the_mother(head, result):
    match = rolled(
        "plakoto",
        (6, 2),
        f"""
        13 14 15 16 17 18  | 19 20 21 22 23 24
        X9  .  .  .  .  .  | O9  .  .  .  . {head}
         .  .  .  .  . X1  |  .  .  .  .  . O1
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert play(match, "7/1 13/11").game.result == result


def test_a_pinned_mother_loses_once_the_pinner_has_left_the_start():
    match = rolled(
        "plakoto",
        (2, 2),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
        X9  .  .  .  .  .  | O9  .  .  .  . X2
         .  .  .  .  .  .  |  .  .  .  .  . X1o
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert play(match, "24/22 24/22 13/11 13/11").score == (2, 0)


@pytest.mark.parametrize(
    ("die", "only"), [(6, "24/18"), (4, "24/20 20/16"), (3, "24/21 21/18 18/15")]
)
def test_fevga_opening_doublets(die, only):
    assert opened("fevga", (die, die)).game.plays() == [steps(only)]


def test_fevga_frees_the_rest_of_the_roll_once_the_first_checker_has_passed():
    match = rolled(
        "fevga",
        (3, 1),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         . X1  .  .  .  .  |  .  .  .  .  . X14
       O15  .  .  .  .  .  |  .  .  .  .  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert play(match, "14/11 24/23").game.turn == 1
    assert fault(match, "14/13 24/21") is Fault.FIRST_CHECKER


def test_fevga_keeps_a_point_of_the_starting_quarter_open():
    match = rolled(
        "fevga",
        (5, 1),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  |  . X1 X1 X1 X1 X10
       O14  .  .  . O1  .  | X1  .  .  .  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert fault(match, "24/19 6/5") is Fault.STARTING_QUARTER
    assert play(match, "24/19 19/18").game.turn == 1  # only the end of the play counts


@pytest.mark.parametrize(
    ("behind", "other", "is_legal"), [("O15", ".", False), ("O14", "O1", True)]
)
def test_fevga_allows_a_prime_unless_every_enemy_is_just_behind_it(behind, other, is_legal):
    match = rolled(
        "fevga",
        (2, 1),
        f"""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  |  .  .  .  .  . X9
   {other} {behind} X1 X1 X1 X1  | X1 X1  .  .  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    if is_legal:
        assert play(match, "24/22 24/23").game.turn == 1
    else:
        assert fault(match, "24/22 24/23") is Fault.ILLEGAL_PRIME
        assert play(match, "24/22 5/4").game.turn == 1


def test_fevga_allows_any_play_if_none_opens_the_prime():
    match = rolled(
        "fevga",
        (6, 5),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  |  .  .  .  .  . X3
         .  .  .  .  . O15 | X2 X2 X2 X2 X2 X2
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert play(match, "24/18 24/19").game.turn == 1


def test_nardy_lets_one_leave_the_head_but_two_on_a_blocked_first_doublet():
    assert fault(opened("nardy", (6, 5)), "24/18 24/19") is Fault.ONE_FROM_THE_HEAD
    assert opened("nardy", (6, 6)).game.plays() == [steps("24/18 24/18")]
    assert play(opened("nardy", (4, 4)), "24/20 24/20 20/16 20/16").game.turn == 1
    assert play(opened("nardy", (3, 3)), "24/21 24/21 21/18 21/18").game.turn == 1
    assert opened("nardy", (5, 5)).game.plays() == [steps("24/19 19/14 14/9 9/4")]


@pytest.mark.parametrize(("head", "ahead", "is_legal"), [("O15", ".", False), ("O14", "O1", True)])
def test_a_nardy_prime_may_wrap_and_needs_an_enemy_ahead(head, ahead, is_legal):
    match = rolled(
        "nardy",
        (2, 1),
        f"""
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  . {ahead} . . X1 | .  .  .  . X1 X9
    {head}  .  .  .  .  .  |  .  .  . X1 X1 X1
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    if is_legal:
        assert play(match, "24/22 18/17").game.turn == 1
    else:
        assert fault(match, "24/22 18/17") is Fault.ILLEGAL_PRIME


def test_a_nardy_run_across_13_and_12_blocks_nobody():
    match = rolled(
        "nardy",
        (2, 1),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
        X1 X1 X1  .  .  .  |  .  .  .  .  . X9
        X1 X1 X1  . O15 .  |  .  .  .  .  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert play(match, "24/22 22/21").game.turn == 1


def test_a_nardy_prime_may_be_made_in_passing():
    diagram = """
        13  14  15  16  17  18  bar 19  20  21  22  23  24
        .   .   .   X1  X1  X1  .   X1  X1  .   X1  .   X9
        O15 .   .   .   .   .   .   .   .   .   .   .   .
        12  11  10  9   8   7   bar 6   5   4   3   2   1
    """
    match = rolled("nardy", (6, 1), diagram)
    assert play(match, "22/21 20/14").game.turn == 1
    assert fault(match, "22/21 24/18") is Fault.ILLEGAL_PRIME


def test_no_checker_is_borne_off_unasked_while_a_prime_could_shut_the_opponent_in():
    diagram = """
        13  14  15  16  17  18  bar 19  20  21  22  23  24
        .   .   .   .   .   .   .   .   .   .   .   .   .
        .   .   .   .   .   O15 .   X5  X3  .   X2  X2  X3
        12  11  10  9   8   7   bar 6   5   4   3   2   1
    """
    match = rolled("nardy", (6, 2), diagram)
    assert fault(match, "6/0 6/4") is Fault.ILLEGAL_PRIME
    assert match.game.turn_with(0, (6, 2)).race() is None


def test_takhteh_forbids_hit_and_run_at_home_but_not_covering():
    match = rolled(
        "takhteh",
        (3, 2),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  | O9  .  .  .  .  .
         .  .  .  . X2 X1  |  . O1  . X2  .  .
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert fault(match, "8/5 5/3") is Fault.HIT_AND_RUN
    assert play(match, "8/5 7/5").game.hit == (0, 1)
    assert play(match, "7/5 5/2").game.hit == (0, 1)


def test_takhteh_allows_hit_and_run_when_nothing_else_is_legal():
    match = rolled(
        "takhteh",
        (4, 1),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  .  .  .  .  .  | O9  .  .  .  .  .
         .  .  .  .  .  .  | X1 O1  .  . O2 X5
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert match.game.plays() == [steps("6/5 5/1")]


ENTERING = """
    13 14 15 16 17 18  | 19 20 21 22 23 24
    X1  .  .  .  .  . X14 O2 .  .  .  . O1
     .  .  .  .  .  . O10 .  .  .  .  .  .
    12 11 10  9  8  7  |  6  5  4  3  2  1
"""


def test_in_acey_deucey_only_a_hit_checker_must_enter_first():
    assert play(rolled("acey_deucey", (4, 3), ENTERING), "13/9 9/6").game.turn == 1
    match = rolled("acey_deucey", (4, 1), ENTERING, hit=1)
    assert fault(match, "13/9 bar/24") is Fault.MUST_ENTER
    assert play(match, "bar/24 13/9").game.hit == (0, 1)


def test_acey_deucey_earns_a_doublet_and_a_roll_unless_part_cannot_be_played():
    match = play(rolled("acey_deucey", (1, 2), ENTERING), "bar/23 bar/24")
    assert fault(match, "bar/20") is Fault.MUST_CHOOSE
    again = play(apply(match, actions.Choose(0, 5)), "bar/20 bar/20 bar/20 bar/20").game
    assert (again.turn, again.phase, again.rolls) == (0, Phase.ROLL, 1)
    match = play(rolled("acey_deucey", (1, 2), ENTERING, hit=3), "bar/23 bar/24")
    assert play(apply(match, actions.Choose(0, 6)), "").game.turn == 1
    blocked = rolled("acey_deucey", (1, 2), ENTERING.replace("O1\n", "O2\n"), hit=3)
    assert play(blocked, "bar/23").game.turn == 1


def test_the_text_board_shows_a_pinned_checker_at_the_foot_of_its_point():
    match = rolled(
        "plakoto",
        (5, 3),
        """
        13 14 15 16 17 18  | 19 20 21 22 23 24
         .  . O1x .  .  .  |  .  . X2o .  . X9
         .  .  .  .  .  .  |  .  .  .  .  . O9
        12 11 10  9  8  7  |  6  5  4  3  2  1
    """,
    )
    assert draw_board(match, Viewpoint(("ann", "bob"), 1, 0), 3)[2:5] == [
        "   |       o          |   |        x        O |",
        "   |       X          |   |        O        O |",
        "   |                  |   |        O        O |",
    ]
