"""Scores, the Crawford rule, and matches that are saved or cut short."""

import pytest

from gammond.rules.actions import (
    Adjourn,
    Departure,
    Double,
    Ending,
    Forfeit,
    Ready,
    Resign,
    Resume,
    Roll,
    StartGame,
    VoidGame,
    VoidMatch,
)
from gammond.rules.errors import Fault
from gammond.rules.match import Match, Outcome
from gammond.rules.position import Level
from gammond.rules.terms import UNLIMITED, Terms
from tests.rules.tables import (
    ALICE,
    BOB,
    after,
    after_cube_turn,
    alice_to_roll,
    next_game,
    refusal,
    won_by,
)

ALICE_LEAVES = Adjourn(ALICE, Departure.LEFT, blamed=ALICE)


def after_games(terms, *winners):
    """The game that follows single wins by these seats."""
    match = next_game(Match.start(terms))
    for winner in winners:
        match = next_game(won_by(match, winner))
    return match


def test_reaching_the_length_wins_and_the_score_is_not_capped():
    match = won_by(after_cube_turn(alice_to_roll(Terms(3))), BOB, Level.GAMMON)
    assert (match.score, match.outcome) == ((0, 4), Outcome(BOB, Ending.RESIGNED))
    assert match.awaited == ()
    assert refusal(match, StartGame()) is Fault.MATCH_OVER


def test_a_99_point_match_takes_99_points():
    match = after_games(Terms(99), *[ALICE] * 98)
    assert (match.game.number, match.outcome) == (99, None)
    assert won_by(match, ALICE).outcome.winner == ALICE


def test_an_unlimited_session_never_ends_and_has_no_crawford_game():
    match = after_games(Terms(UNLIMITED), *[ALICE] * 100)
    assert (match.score, match.outcome, match.crawford_played) == ((100, 0), None, False)


@pytest.mark.parametrize(
    ("winners", "crawford"),
    [
        ([ALICE], False),
        ([ALICE, ALICE], True),
        ([BOB, ALICE, BOB], True),
        ([ALICE, ALICE, BOB], False),
        ([ALICE, ALICE, BOB, BOB], False),
    ],
)
def test_only_the_first_game_at_match_point_is_without_the_cube(winners, crawford):
    match = after_games(Terms(3), *winners)
    assert match.game.crawford is crawford
    assert match.may_double(ALICE) is not crawford


def test_a_double_in_the_crawford_game_is_refused_by_name():
    assert refusal(after_games(Terms(2), BOB), Double(ALICE)) is Fault.CRAWFORD_GAME


def test_without_the_crawford_rule_the_cube_is_always_live():
    assert after_games(Terms(2, crawford=False), BOB).may_double(ALICE)


@pytest.mark.parametrize(
    ("terms", "crawford"),
    [(Terms(5, head_start=(4, 2)), True), (Terms(5, head_start=(4, 4)), False), (Terms(1), False)],
)
def test_a_first_game_is_the_crawford_game_if_just_one_player_needs_a_point(terms, crawford):
    assert after_games(terms).game.crawford is crawford


def test_between_games_both_players_are_awaited_until_ready():
    playing = alice_to_roll(Terms(5))
    assert refusal(playing, Ready(ALICE)) is Fault.GAME_IN_PLAY
    match = won_by(playing, ALICE)
    assert match.awaited == (ALICE, BOB)
    assert refusal(match, Resign(BOB, Level.SINGLE)) is Fault.NO_GAME
    match = after(match, Ready(BOB))
    assert match.awaited == (ALICE,)
    assert refusal(match, Ready(BOB)) is Fault.ALREADY_READY
    assert won_by(next_game(after(match, Ready(ALICE))), BOB).awaited == (ALICE, BOB)


@pytest.mark.parametrize("pending", [Roll(ALICE, (6, 5)), Double(ALICE), Resign(BOB, Level.GAMMON)])
def test_a_saved_match_resumes_just_as_it_was(pending):
    match = after(after_games(Terms(3), BOB, BOB, ALICE), pending)
    saved = after(match, ALICE_LEAVES)
    assert saved.awaited == ()
    assert after(saved, Resume()) == match


def test_only_a_saved_match_resumes_and_it_cannot_be_played_until_then():
    match = alice_to_roll(Terms(5))
    assert refusal(match, Resume()) is Fault.NOT_ADJOURNED
    assert refusal(after(match, ALICE_LEAVES), Roll(ALICE, (2, 1))) is Fault.MATCH_ADJOURNED


def test_a_forfeit_gives_the_winner_the_points_still_needed():
    saved = after(after_games(Terms(5), ALICE, ALICE, BOB), ALICE_LEAVES)
    match = after(saved, Forfeit(ALICE, Ending.ABANDONED))
    assert (match.score, match.outcome) == ((2, 5), Outcome(BOB, Ending.ABANDONED))
    assert (match.game.result.points, match.adjournment) == (4, None)


def test_a_forfeit_between_games_leaves_the_last_result_alone():
    between = won_by(alice_to_roll(Terms(5)), ALICE)
    match = after(between, Forfeit(ALICE, Ending.CONCEDED))
    assert (match.score, match.game) == ((1, 5), between.game)


def test_a_forfeited_session_costs_the_cube_of_the_game_in_play():
    match = after_cube_turn(alice_to_roll(Terms(UNLIMITED)))
    assert after(match, Forfeit(ALICE, Ending.CONCEDED)).score == (0, 2)
    assert after(won_by(match, ALICE), Forfeit(ALICE, Ending.CONCEDED)).score == (2, 0)


def test_a_void_crawford_game_is_played_again_at_the_same_score():
    match = next_game(after(after_games(Terms(2), BOB), VoidGame()))
    assert (match.score, match.game.number, match.game.crawford) == ((0, 1), 3, True)


def test_a_void_match_has_no_winner():
    match = after(after_games(Terms(5), BOB), ALICE_LEAVES, VoidMatch())
    assert (match.score, match.outcome) == ((0, 1), Outcome(None, Ending.VOID))
    assert match.game_in_play is None
