import pytest

from gammond.formats.xgid import InvalidXgid, format_xgid, parse_xgid
from gammond.rules.game import Cube
from gammond.rules.position import STARTING_POSITION
from gammond.rules.terms import Terms
from tests.support.random_matches import random_match

BOARD = "-b----E-C---eE---c-e----B-"


def test_every_field_is_read():
    xgid = parse_xgid(f" xgid={BOARD}:2:-1:-1:13:3:6:1:7:10\n")

    assert (xgid.position, xgid.turn, xgid.dice) == (STARTING_POSITION, 1, (1, 3))
    assert (xgid.cube, xgid.score, xgid.length, xgid.crawford) == (Cube(4, 1), (3, 6), 7, True)


@pytest.mark.parametrize(
    ("turn", "after"), [(1, "-b---BD-B---eE---c-e----B-"), (-1, "-b----E-C---eE---b-db---B-")]
)
def test_the_board_after_a_play_keeps_its_orientation(turn, after):
    assert parse_xgid(f"{BOARD}:0:0:{turn}:31:0:0:0:0:10").board_after(((8, 5), (6, 5))) == after


@pytest.mark.parametrize("terms", [Terms(3), Terms(0, jacoby=True, redoubles=1)])
def test_what_is_written_reads_back(terms):
    for match in (transition.after for transition in random_match(4, terms).replay()):
        xgid, game = parse_xgid(format_xgid(match)), match.game
        assert (xgid.position, xgid.turn) == (game.position(game.turn), game.turn)
        assert (xgid.cube, xgid.doubled) == (game.cube, game.offer is not None)
        assert (xgid.crawford, xgid.jacoby, xgid.beavers) == (
            game.crawford,
            terms.jacoby,
            terms.jacoby,
        )
        assert xgid.score == match.score or game.result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "10 fields"),
        (f"{BOARD[1:]}:0:0:1:00:0:0:0:0:10", "26 characters"),
        (f"A{BOARD[1:]}:0:0:1:00:0:0:0:0:10", "26 characters"),
        (f"{BOARD[:-1]}A:0:0:1:00:0:0:0:0:10", "15 checkers"),
        (f"{BOARD}:13:0:1:00:0:0:0:0:10", "cube must"),
        (f"{BOARD}:0:2:1:00:0:0:0:0:10", "cube owner"),
        (f"{BOARD}:0:0:0:00:0:0:0:0:10", "turn"),
        (f"{BOARD}:0:0:1:70:0:0:0:0:10", "dice"),
        (f"{BOARD}:0:0:1:00:5:0:0:5:10", "score"),
        (f"{BOARD}:0:0:1:00:0:0:0:five:10", "match length"),
    ],
)
def test_a_bad_xgid_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidXgid, match=cause):
        parse_xgid(text)
