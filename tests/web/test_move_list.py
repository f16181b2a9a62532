"""The endings that a match page's move list tells."""

import html
import json
import re

import pytest

from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.position import Level
from gammond.rules.terms import Terms
from gammond.web.move_list import render_move_list

OPENING = [actions.StartGame(), actions.OpeningRoll((3, 1)), actions.Move(0, ((8, 5), (6, 5)))]
ROLL, RESIGN = actions.Roll(1, (2, 6)), actions.Resign(1, Level.SINGLE)
DROPPED = [actions.Double(1), actions.Drop(0)]
AFTER_DROP = [(1, "Doubles to 2"), (0, "Drops"), (None, "bob wins 1 point")]


def steps_after(moves, length=5):
    log = MatchLog(("alice", "bob"), Terms(length), [Entry(action) for action in OPENING + moves])
    found = re.findall("data-step='(.*?)'", render_move_list(log, 0, 0).html)
    return [json.loads(html.unescape(step)) for step in found][1:]


@pytest.mark.parametrize(
    ("moves", "told"),
    [
        (
            [ROLL, RESIGN, actions.AcceptResignation(0)],
            [(1, "Rolls 6-2"), (1, "Resigns"), (0, "Accepts"), (None, "alice wins 1 point")],
        ),
        (
            [ROLL, RESIGN, actions.RejectResignation(0), actions.Move(1, ((13, 7), (13, 11)))],
            [
                (1, "Resigns"),
                (0, "Plays on"),
                (1, "13/11 13/7"),
                (None, "This game is not finished"),
            ],
        ),
        (
            [ROLL, actions.Forfeit(1, Ending.TIMEOUT)],
            [(1, "Rolls 6-2"), (1, "Runs out of time"), (None, "alice wins 5 points on time")],
        ),
        (
            [*DROPPED, actions.Forfeit(1, Ending.CONCEDED)],
            [*AFTER_DROP, (None, "alice wins the match by forfeit")],
        ),
        ([actions.VoidGame()], [(None, "This game is void")]),
        ([actions.VoidMatch()], [(None, "The match is void")]),
        ([*DROPPED, actions.VoidMatch()], [*AFTER_DROP, (None, "The match is void")]),
    ],
)
def test_every_ending_is_told(moves, told):
    steps = steps_after(moves)

    assert [(step["seat"], step["text"]) for step in steps] == told
    numbers = [step["number"] for step in steps]
    assert numbers == sorted(set(numbers))


def test_an_unplayed_roll_shows_its_dice_on_the_board():
    assert sorted(steps_after([ROLL, RESIGN])[0]["position"]["dice"]) == [2, 6]


def test_the_end_of_a_session_is_told():
    steps = steps_after([*DROPPED, actions.EndSession(0)], length=0)
    assert steps[-1]["text"] == "The session is over"
