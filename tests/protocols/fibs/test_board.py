"""Boards in the three styles."""

from gammond.protocols.fibs.board import Viewpoint, draw_board
from gammond.rules.actions import Ending
from gammond.rules.game import Cube, CubeOffer, Game, GameResult, Phase
from gammond.rules.match import Match
from gammond.rules.position import Level, Position
from gammond.rules.terms import UNLIMITED, Terms, TimeControl

ALICE, BOB = (Viewpoint(("alice", "bob"), first_o=0, seat=seat, playing=True) for seat in (0, 1))
OPENING = Match(Terms(5), (0, 0), Game(phase=Phase.MOVE, dice=(3, 1), steps_due=2))
ON_THE_BAR = Match(
    Terms(5),
    (1, 2),
    Game(
        sides=tuple(
            Position.of({5: 2, 6: 4, 8: 2, 13: 5, 24: 2}, {25: 1, 24: 1, 13: 5, 8: 3, 6: 5})
        ),
        phase=Phase.MOVE,
        turn=1,
        dice=(6, 4),
        steps_due=2,
        cube=Cube(2, owner=1),
    ),
)
RACE = Game(sides=tuple(Position.of({1: 2, 2: 1}, {6: 4, 5: 3})), phase=Phase.ROLL)
RACE_POINTS = "0:2:1:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:-4:-3:0:0:0:0:0"


def raw(match, viewpoint):
    return draw_board(match, viewpoint, 3)[0]


def test_points_are_absolute_and_the_rest_is_from_the_readers_side():
    points = "-1:-1:0:0:0:2:4:0:2:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0"
    assert raw(ON_THE_BAR, BOB) == (
        f"board:You:alice:5:2:1:{points}:-1:6:4:0:0:2:1:0:0:-1:1:25:0:0:0:1:0:2:0:0:0"
    )
    assert raw(ON_THE_BAR, ALICE) == (
        f"board:You:bob:5:1:2:{points}:-1:0:0:6:4:2:0:1:0:1:-1:0:25:0:0:0:1:0:0:0:0"
    )


def test_a_pending_double_keeps_the_doublers_turn():
    game = RACE._replace(phase=Phase.DOUBLED, offer=CubeOffer(0, 2))
    match = Match(Terms(UNLIMITED), (0, 0), game)
    assert raw(match, BOB) == (
        f"board:You:alice:9999:0:0:{RACE_POINTS}:1:0:0:0:0:1:0:0:1:-1:1:25:0:8:12:0:0:0:0:0:0"
    )
    assert raw(match, ALICE) == (
        f"board:You:bob:9999:0:0:{RACE_POINTS}:1:0:0:0:0:1:0:0:0:1:-1:0:25:12:8:0:0:0:0:0:0"
    )


def test_the_crawford_fields():
    match = Match(Terms(5), (2, 4), RACE._replace(crawford=True))
    assert raw(match, ALICE) == (
        f"board:You:bob:5:2:4:{RACE_POINTS}:1:0:0:0:0:1:1:1:0:1:-1:0:25:12:8:0:0:0:0:0:0"
    )
    assert raw(match._replace(crawford_played=True), ALICE).endswith(":0:1:0")
    assert raw(match._replace(terms=Terms(5, crawford=False)), ALICE).endswith(":3:0:0")


def test_nobody_is_on_turn_between_games():
    match = Match(Terms(5), (1, 0), RACE.ended(GameResult(0, 1, Level.SINGLE, Ending.DROPPED)))
    assert raw(match, ALICE).split(":")[32] == "0"


def test_style_1():
    assert draw_board(OPENING, ALICE, 1) == [
        "   +13-14-15-16-17-18-------19-20-21-22-23-24-+ X: bob - score: 0",
        "   | O           X    |   |  X              O |",
        "   | O           X    |   |  X              O |",
        "   | O           X    |   |  X                |",
        "   | O                |   |  X                |",
        "   | O                |   |  X                |",
        "  v|                  |BAR|                   |    5-point match",
        "   | X                |   |  O                |",
        "   | X                |   |  O                |",
        "   | X           O    |   |  O                |",
        "   | X           O    |   |  O              X |",
        "   | X           O    |   |  O              X |",
        "   +12-11-10--9--8--7--------6--5--4--3--2--1-+ O: alice - score: 0",
        "",
        "   BAR: O-0 X-0   OFF: O-0 X-0   Cube: 1  alice rolled 3 1.",
    ]


def test_style_2_from_the_side_of_x():
    lines = draw_board(ON_THE_BAR, BOB, 2)
    assert lines[:3] + lines[7:8] + lines[12:] == [
        "     1  2  3  4  5  6        7  8  9 10 11 12",
        "   +------------------------------------------+ O: alice - score: 1",
        "   | X           O  O |   |     O           X |",
        "   |                  |BAR|                   |v    5-point match",
        "   | O              X | X |     X           O |",
        "   +------------------------------------------+ X: bob - score: 2",
        "    24 23 22 21 20 19       18 17 16 15 14 13",
        "",
        "   BAR: O-0 X-1   OFF: O-0 X-0   Cube: 2 (owned by bob)  bob rolled 6 4.",
    ]


def test_a_tall_stack_shows_its_count_and_an_unlimited_match_its_redoubles():
    game = RACE._replace(sides=tuple(Position.of({6: 12}, {1: 1})))
    lines = draw_board(Match(Terms(UNLIMITED, redoubles=1), (0, 0), game), ALICE, 1)
    assert lines[6].endswith("|    unlimited match")
    assert lines[7] == "   |                  |   | 12                |    1 redouble"
    assert lines[-1] == "   BAR: O-0 X-0   OFF: O-3 X-14   Cube: 1  turn: alice"


def test_clocks_are_drawn_but_leave_the_raw_board_alone():
    timed = Match.start(Terms(5, clock=TimeControl(120, 12)))._replace(game=OPENING.game)
    assert draw_board(timed, BOB, 2)[-1] == "   Clock: bob 10:00   alice 10:00 (+12 s)"
    assert draw_board(timed, BOB, 3) == draw_board(OPENING, BOB, 3)
