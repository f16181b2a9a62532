import pytest

from gammond.rules.actions import (
    AddNonce,
    Adjourn,
    Departure,
    Disconnect,
    Double,
    Ending,
    Forfeit,
    Ready,
    Reconnect,
    RejectResignation,
    Resign,
    Resume,
    Roll,
    Take,
)
from gammond.rules.clock import ALLOWANCE_MS, Clock
from gammond.rules.errors import Fault
from gammond.rules.match import Outcome, apply
from gammond.rules.position import Level, Position
from gammond.rules.terms import Terms, TimeControl
from tests.rules.tables import (
    ALICE,
    BOB,
    after,
    after_turn,
    alice_to_roll,
    any_move,
    next_game,
    refusal,
    won_by,
)

TERMS = Terms(3, clock=TimeControl(reserve=20, delay=8))
MATCH = alice_to_roll(TERMS)
RESERVE, DELAY, HOUR = 60_000, 8_000, 3_600_000
ALICE_LEAVES = Adjourn(ALICE, Departure.LEFT, blamed=ALICE)


def spent(match):
    """What each player has used of their reserve."""
    return tuple(RESERVE - clock.reserve for clock in match.clocks)


def test_each_player_starts_with_a_reserve_for_every_point():
    assert MATCH.clocks == (Clock(RESERVE, DELAY, ALLOWANCE_MS),) * 2
    assert MATCH.next_flag() == (RESERVE + DELAY, ALICE)


def test_a_match_without_a_clock_has_no_flag():
    match = alice_to_roll(Terms(3))
    assert match.next_flag() is None
    assert match.after_waiting(HOUR) == match


def test_a_turn_within_the_delay_is_free_and_banks_nothing():
    match = apply(MATCH, Roll(ALICE, (3, 1)), 1_000)
    assert apply(match, any_move(match), 2_000).clocks == MATCH.clocks


def test_the_roll_and_the_play_share_one_delay():
    match = apply(MATCH, Roll(ALICE, (3, 1)), 5_000)
    match = apply(match, any_move(match), 5_000)
    assert spent(match) == (2_000, 0)
    assert match.next_flag() == (RESERVE + DELAY, BOB)


def test_a_double_is_answered_on_the_takers_clock_and_the_doubler_gets_a_new_delay():
    match = apply(MATCH, Double(ALICE), DELAY + 1_000)
    match = apply(match, Take(BOB), DELAY + 3_000)
    assert spent(match) == (1_000, 3_000)
    assert match.next_flag() == (RESERVE - 1_000 + DELAY, ALICE)


def test_a_resignation_is_answered_on_the_opponents_clock_and_renews_no_delay():
    match = apply(MATCH, Resign(ALICE, Level.SINGLE), 7_000)
    match = apply(match, RejectResignation(BOB), DELAY + 2_000)
    assert spent(match) == (0, 2_000)
    assert match.next_flag() == (RESERVE + 1_000, ALICE)


def test_a_nonce_renews_no_delay():
    assert apply(MATCH, AddNonce(ALICE, "x"), DELAY).next_flag() == (RESERVE, ALICE)


def test_each_level_may_be_offered_once_a_turn():
    match = MATCH
    for level in Level:
        match = after(match, Resign(ALICE, level), RejectResignation(BOB))
        assert refusal(match, Resign(ALICE, level)) is Fault.ALREADY_OFFERED
    assert after(match, Resign(BOB, Level.SINGLE)).awaited == (ALICE,)
    assert won_by(after_turn(match), BOB).score == (0, 1)


def test_an_offer_that_is_lowered_to_a_rejected_level_is_a_repeat():
    match = alice_to_roll(TERMS, Position.of({6: 1}, {6: 1}))
    match = after(match, Resign(ALICE, Level.SINGLE), RejectResignation(BOB))
    assert refusal(match, Resign(ALICE, Level.GAMMON)) is Fault.ALREADY_OFFERED


def test_stalling_between_games_costs_time_and_the_reserve_carries_over():
    match = apply(won_by(MATCH, BOB), Ready(BOB), DELAY + 1_000)
    match = apply(match, Ready(ALICE), 4_000)
    assert match.next_flag() is None
    assert next_game(match).clocks == (Clock(RESERVE - 5_000, DELAY), Clock(RESERVE - 1_000, DELAY))


def test_between_games_the_flag_is_that_of_the_player_with_less_time():
    match = won_by(after_turn(MATCH).after_waiting(DELAY + 5_000), BOB)
    assert match.next_flag() == (RESERVE - 5_000 + DELAY, BOB)


def test_running_out_loses_the_whole_match():
    match = MATCH.after_waiting(HOUR)
    assert match.next_flag() == (0, ALICE)
    match = apply(match, Forfeit(ALICE, Ending.TIMEOUT))
    assert (match.score, match.outcome) == ((0, 3), Outcome(BOB, Ending.TIMEOUT))
    assert match.next_flag() is None


def test_a_dropped_player_spends_the_delay_then_the_allowance_then_the_reserve():
    match = after(MATCH, Disconnect(ALICE))
    assert match.next_flag() == (DELAY + ALLOWANCE_MS + RESERVE, ALICE)
    match = apply(match, Reconnect(ALICE), DELAY + 30_000)
    assert match.clocks[ALICE] == Clock(RESERVE, 0, ALLOWANCE_MS - 30_000)
    assert match.next_flag() == (RESERVE, ALICE)


def test_dropping_does_not_stop_the_opponents_clock():
    assert spent(after(MATCH, Disconnect(BOB)).after_waiting(DELAY + 1_000)) == (1_000, 0)


def test_there_is_one_allowance_for_the_whole_match():
    match = apply(after(MATCH, ALICE_LEAVES), Resume(), ALLOWANCE_MS - 1_000)
    assert spent(match) == (0, 0)
    match = next_game(won_by(match, BOB))
    assert spent(apply(after(match, ALICE_LEAVES), Resume(), 5_000)) == (4_000, 0)


@pytest.mark.parametrize("match", [MATCH, after_turn(MATCH)], ids=["on turn", "off turn"])
def test_the_clock_of_the_player_who_left_runs_out(match):
    assert after(match, ALICE_LEAVES).next_flag() == (ALLOWANCE_MS + RESERVE, ALICE)


def test_a_restart_is_charged_to_nobody():
    match = after(MATCH, Disconnect(ALICE), Adjourn(None, Departure.RESTART, blamed=None))
    assert match.next_flag() is None
    assert apply(match, Resume(), HOUR) == MATCH


@pytest.mark.parametrize("why", [Departure.WAITING, Departure.RESTART])
def test_the_blamed_players_clock_stops_while_the_wait_is_not_their_doing(why):
    assert after(MATCH, ALICE_LEAVES, Adjourn(None, why, blamed=ALICE)).next_flag() is None


def test_ignoring_a_call_to_resume_gets_no_allowance():
    match = after(MATCH, Adjourn(None, Departure.RESTART, blamed=None))
    match = apply(match, Adjourn(BOB, Departure.IGNORED, blamed=BOB), HOUR)
    assert match.next_flag() == (RESERVE, BOB)
