"""Whole matches between players who try anything, legal or not."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.errors import IllegalAction
from gammond.rules.game import Phase
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.match import Match, apply
from gammond.rules.position import CHECKERS, Level
from gammond.rules.terms import MAX_CUBE, SEATS, UNLIMITED, Terms, TimeControl
from tests.rules.tables import BOB, any_move

PLAYERS = ("alice", "bob")
TERMS = [
    Terms(1),
    Terms(3, cube=False),
    Terms(5, clock=TimeControl(600, 8)),
    Terms(7, crawford=False),
    Terms(25, clock=TimeControl(10, 5)),
    Terms(UNLIMITED, jacoby=True, redoubles=3, auto_doubles=2),
]


def whim(rng, match):
    """Some action, chosen with hardly a look at the match."""
    seat, dice = rng.choice(SEATS), (rng.randint(1, 6), rng.randint(1, 6))
    moving = match.game and match.game.phase is Phase.MOVE
    weights = {
        any_move(match) if moving else actions.Roll(seat, dice): 300,
        actions.StartGame(): 30,
        actions.OpeningRoll(dice): 30,
        actions.Resume(): 30,
        actions.Take(seat): 30,
        actions.RejectResignation(seat): 30,
        actions.Redouble(seat): 20,
        actions.Ready(seat): 10,
        actions.Drop(seat): 10,
        actions.AcceptResignation(seat): 10,
        actions.Double(seat): 10,
        actions.Resign(seat, rng.choice(list(Level))): 3,
        actions.AddNonce(seat, "nonce"): 3,
        actions.Disconnect(seat): 2,
        actions.Reconnect(seat): 2,
        actions.Adjourn(seat, Departure.LEFT, blamed=seat): 1,
        actions.VoidGame(): 0.2,
        actions.VoidMatch(): 0.05,
        actions.Forfeit(seat, Ending.CONCEDED): 0.05,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def play(terms, seed):
    """The journal of the actions that the rules allowed, and the live state after each."""
    rng = random.Random(seed)
    match, entries, states = Match.start(terms), [], []
    for _ in range(800):
        entry = Entry(whim(rng, match), charged_ms=rng.randrange(6000))
        with suppress(IllegalAction):
            match = apply(match, entry.action, entry.charged_ms)
            entries.append(entry)
            states.append(match)
    return MatchLog(PLAYERS, terms, entries), states


matches = st.builds(play, st.sampled_from(TERMS), st.integers())
seeded = settings(max_examples=20, derandomize=True, deadline=None)


@seeded
@given(matches)
def test_replaying_a_journal_gives_the_live_state_at_every_step(played):
    log, states = played
    assert [(step.number, step.after) for step in log.replay()] == list(enumerate(states, 1))
    assert log.final_state() == states[-1]


@seeded
@given(matches)
def test_no_order_of_actions_loses_a_checker_or_adds_time_or_stalls_the_game(played):
    log, _ = played
    for transition in log.replay():
        before, match = transition.before, transition.after
        if game := match.game_in_play:
            assert [sum(side) for side in game.sides] == [CHECKERS, CHECKERS]
            assert MAX_CUBE % game.cube.value == 0
            assert match.awaited or match.adjournment or game.phase is Phase.OPENING
        for earlier, later in zip(before.clocks or (), match.clocks or (), strict=True):
            assert 0 <= later.reserve <= earlier.reserve
            assert 0 <= later.allowance <= earlier.allowance


@seeded
@given(matches)
def test_the_score_is_the_sum_of_the_results_with_at_most_one_crawford_game(played):
    log, _ = played
    score, crawford_games = [0, 0], 0
    for step in log.replay():
        if (result := step.game_result) and result.winner is not None:
            score[result.winner] += result.points
            crawford_games += step.after.game.crawford
        if result or not isinstance(step.action, actions.Forfeit):
            assert step.after.score == tuple(score)
    assert crawford_games <= 1


def test_an_empty_journal_is_a_match_yet_to_start():
    assert MatchLog(PLAYERS, Terms(5), []).final_state() == Match.start(Terms(5))


def test_a_journal_that_breaks_the_rules_does_not_replay():
    opening = [actions.StartGame(), actions.OpeningRoll((2, 1)), actions.Roll(BOB, (6, 6))]
    with pytest.raises(IllegalAction, match="not your turn"):
        MatchLog(PLAYERS, Terms(5), [Entry(action) for action in opening]).final_state()
