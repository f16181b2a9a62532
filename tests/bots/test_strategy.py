from collections import Counter

import pytest

from gammond.bots.strategy import PLAUSIBLE, decide
from gammond.engine import search
from gammond.engine.situation import Situation
from gammond.engine.skills import ROSTER
from gammond.rules import actions
from gammond.rules.actions import AcceptResignation, Double, Drop, Move, Redouble, Resign, Take
from gammond.rules.game import Cube
from gammond.rules.match import apply
from gammond.rules.position import OFF, STARTING_POSITION, Level, Position
from gammond.rules.terms import Terms
from tests.support.engine import (
    CLOSED_OUT,
    EVEN_RACE,
    LAST_ROLL,
    MONEY,
    match_at,
    needs_engine,
    sage,
)

pytestmark = needs_engine

BEGINNER, CASUAL, ADVANCED, EXPERT = (bot.skill for bot in ROSTER)
FAR_AHEAD = Position.of({3: 4}, {6: 8})


def choice(match, skill=EXPERT, whim=0, **options):
    return decide(sage(), match, match.game.awaited, skill, whim, **options)


def test_weaker_bots_lose_more_and_only_by_plausible_plays():
    match = match_at(STARTING_POSITION, dice=(4, 4))
    ranked = search.rank_plays(sage(), Situation.of(match, 0), (4, 4))
    losses = {play.play: ranked[0].equity - play.equity for play in ranked[: PLAUSIBLE.plays]}
    totals = []
    for skill in BEGINNER, CASUAL, ADVANCED:
        picks = Counter(choice(match, skill, whim).play for whim in range(60))
        assert picks.keys() <= losses.keys()
        totals.append(sum(losses[play] * times for play, times in picks.items()))
    assert totals[0] > totals[1] > totals[2] > 0


def test_even_a_beginner_bears_off_what_it_can():
    match = match_at(EVEN_RACE, dice=(5, 4))
    plays = {frozenset(choice(match, BEGINNER, whim).play) for whim in range(20)}
    assert plays == {frozenset({(5, 0), (4, 0)})}


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        (match_at(STARTING_POSITION), None),
        (match_at(LAST_ROLL), Double(0)),
        (match_at(LAST_ROLL, cube=Cube(2, 1)), None),
        (match_at(LAST_ROLL, Terms(0, cube=False)), None),
        (match_at(CLOSED_OUT), None),
        (match_at(CLOSED_OUT, Terms(0, jacoby=True)), Double(0)),
        (match_at(LAST_ROLL, Terms(5), score=(0, 4), crawford=True), None),
        (match_at(LAST_ROLL, Terms(5), score=(4, 0)), None),
        (match_at(STARTING_POSITION, Terms(5), score=(2, 4)), Double(0)),
        (match_at(EVEN_RACE, Terms(5), score=(0, 3), cube=Cube(2, 0)), Double(0)),
    ],
    ids=[
        "opening",
        "last roll",
        "opponent's cube",
        "no cube",
        "too good",
        "never too good under Jacoby",
        "Crawford",
        "dead cube",
        "post-Crawford",
        "automatic redouble",
    ],
)
def test_doubling(match, expected):
    assert choice(match) == expected


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        (match_at(LAST_ROLL), Take(1)),
        (match_at(FAR_AHEAD), Drop(1)),
        (match_at(FAR_AHEAD, Terms(5), score=(4, 0)), Take(1)),
        (match_at(FAR_AHEAD.flipped()), Take(1)),
        (match_at(Position.of({6: 2}, {1: 2}), Terms(0, redoubles=1)), Redouble(1)),
    ],
    ids=["take", "drop", "a drop loses the match", "no beavers", "beaver"],
)
def test_answering_a_double(match, expected):
    assert choice(apply(match, Double(0))) == expected


@pytest.mark.parametrize(("redoubles", "expected"), [(1, Take(0)), (2, Redouble(0))])
def test_answering_a_wrong_beaver(redoubles, expected):
    match = apply(match_at(LAST_ROLL, Terms(0, redoubles=redoubles)), Double(0))
    assert choice(apply(match, Redouble(1))) == expected


@pytest.mark.parametrize("skill", [BEGINNER, EXPERT])
@pytest.mark.parametrize(
    ("match", "level", "accepted"),
    [
        (match_at(CLOSED_OUT), Level.SINGLE, False),
        (match_at(CLOSED_OUT, dice=(2, 1)), Level.SINGLE, False),
        (match_at(CLOSED_OUT), Level.GAMMON, True),
        (match_at(CLOSED_OUT, Terms(0, jacoby=True)), Level.SINGLE, True),
        (match_at(CLOSED_OUT, Terms(5), score=(4, 0)), Level.SINGLE, True),
        (match_at(CLOSED_OUT, Terms(5), score=(3, 0)), Level.SINGLE, False),
        (match_at(Position.of({1: 2}, {23: 5, 6: 10})), Level.GAMMON, False),
        (match_at(STARTING_POSITION), Level.SINGLE, True),
        (apply(match_at(CLOSED_OUT), Double(0)), Level.SINGLE, True),
    ],
)
def test_a_resignation_must_give_what_playing_on_would(match, level, accepted, skill):
    expected = AcceptResignation(0) if accepted else actions.RejectResignation(0)
    assert choice(apply(match, Resign(1, level)), skill) == expected


def test_a_resignation_on_the_resigners_own_turn_is_judged_too():
    match = match_at(CLOSED_OUT.flipped(), MONEY, dice=(2, 1))
    assert choice(apply(match, Resign(0, Level.SINGLE))) == actions.RejectResignation(1)


def test_a_bot_resigns_only_a_lost_game_with_no_gammon_in_it():
    lost = match_at(Position.of({6: 10}, {1: 2}), dice=(2, 1))
    assert choice(lost) == Resign(0, Level.SINGLE)
    assert isinstance(choice(lost, may_resign=False), Move)
    one_chance = match_at(Position.of({1: 6}, {1: 4}), dice=(2, 1))
    assert isinstance(choice(one_chance), Move)
    gammon_to_save = match_at(Position.of({7: 1, 6: 14}, {1: 2}), dice=(6, 1))
    assert choice(gammon_to_save, BEGINNER).play[-1][1] == OFF
