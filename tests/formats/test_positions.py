from urllib.parse import quote

import pytest

from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.position_details import count_race
from gammond.formats.positions import InvalidPosition, read_position
from gammond.formats.xgid import format_xgid
from gammond.rules.position import STARTING_POSITION, Position
from gammond.rules.terms import Terms
from tests.support.random_matches import random_match

XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:-1:31:0:0:0:0:12"
JACOBY = XGID.replace(":0:0:12", ":1:0:12")
BOARD = "-b----E-C---eE---c-e----B-"
DIAGRAM = " +13-14-15-16-17-18------19-20-21-22-23-24-+\r\n | X           O    |   | O    |\r\n"


@pytest.mark.parametrize(
    "text",
    [
        XGID,
        XGID.removeprefix("XGID="),
        f"\ufeff{XGID}\r\n\r\nX:Player 1   O:Player 2\r\n{DIAGRAM}X to play 31",
        f"What would you do ({XGID})?",
        f"White to play:\u00a0xgid = {XGID[5:]}.",
        f"https://example.org/analysis?xgid={quote(XGID)}&from=forum",
        XGID.replace("--", "\N{EM DASH}"),
        XGID.replace("---", "\N{EM DASH}"),
    ],
)
def test_an_xgid_is_found_as_people_copy_it(text):
    assert format_xgid(read_position(text)) == XGID


@pytest.mark.parametrize(
    "text",
    [
        "4HPwATDgc/ABMA:cIkFAAAAAAAA",
        "4HPwATDgc/ABMA cIkFAAAAAAAA",
        "GNUBGID 4HPwATDgc/ABMA:cIkFAAAAAAAA, anyone?",
        f" GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n   Match ID   : cIkFAAAAAAAA\n{DIAGRAM}",
    ],
)
def test_gnu_ids_are_found_as_people_copy_them(text):
    assert format_xgid(read_position(text)) == JACOBY


@pytest.mark.parametrize("terms", [Terms(3), Terms(0, jacoby=True)])
def test_both_kinds_of_id_give_back_every_position_of_a_match(terms):
    states = [each.after for each in random_match(3, terms).replay() if each.after.game_in_play]
    assert len(states) > 20
    for match in states:
        game = match.game
        gnu = f"{position_id(game.position(game.turn))}:{match_id(match)}"
        for text in (gnu, format_xgid(match)):
            assert format_xgid(read_position(text)) == format_xgid(match)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello there", "no XGID"),
        ("x" * 20_001, "at most 20000"),
        (f"XGID={BOARD[1:]}:0:0:1:00:0:0:0:0:10", "26 characters"),
        (f"XGID={BOARD.replace('C', 'D')}:0:0:1:00:0:0:0:0:10", "15 checkers, not 16"),
        (f"XGID={BOARD}:0:0:1:71:0:0:0:0:10", "dice"),
        ("XGID=-b------------------------:0:0:1:00:0:0:0:0:10", "game is over"),
        ("XGID=aBBBBBB------------bbbbbbA:0:0:1:00:0:0:0:0:10", "closed board"),
        (f"XGID={BOARD}:0:1:1:00:0:0:0:0:10", "Nobody owns"),
        (f"XGID={BOARD}:1:0:1:00:0:0:0:5:10", "has an owner"),
        (f"XGID={BOARD}:1:-1:1:D:0:0:0:0:10", "opponent owns"),
        (f"XGID={BOARD}:0:0:1:00:1:1:1:5:10", "one point from winning"),
        (f"XGID={BOARD}:1:1:1:00:4:1:1:5:10", "Crawford game"),
        ("//////////////:cIkFAAAAAAAA", "too many checkers"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_impossible_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidPosition, match=cause):
        read_position(text)


def test_race_counts():
    assert count_race(STARTING_POSITION) is None
    race = count_race(Position.of({6: 5, 5: 5, 1: 3}, {6: 5, 5: 4, 4: 4, 2: 2}))
    # 58 pips, 4 for the ace point and 1 for the gap, and a seventh; against 70 pips and 1.
    assert dict(race.keith) == {"mover": 72, "opponent": 71, "double": "redouble", "take": False}
    # 58 + 26 + 3 - 3, and a tenth; against 70 + 30 - 4.
    assert dict(race.thorp) == {"mover": 92.4, "opponent": 96, "double": "redouble", "take": False}
    assert race.kleinman == pytest.approx(0.845, abs=0.001)
