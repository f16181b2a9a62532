"""The validator, the enumerator and the step graph are written apart, and must agree."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from gammond.rules.errors import IllegalAction
from gammond.rules.plays import check_play, greedy_bearoff, legal_plays, step_graph, steps_due
from gammond.rules.position import BAR, CHECKERS, OFF, pips
from tests.rules.boards import random_turn

turns = st.randoms(use_true_random=True).map(random_turn)
seeded = settings(max_examples=300, derandomize=True, deadline=None)


def attempts(position, unused):
    """Every way to move checkers by the dice, heedless of blocks, the bar and the home board."""
    yield ()
    for die in set(unused):
        rest = list(unused)
        rest.remove(die)
        for start in range(1, BAR + 1):
            if position.mover[start]:
                step = start, max(start - die, OFF)
                for play in attempts(position.after_step(*step), rest):
                    yield step, *play


def accepted_plays(position, dice):
    accepted = {}
    for play in attempts(position, dice * 2 if dice[0] == dice[1] else dice):
        with suppress(IllegalAction):
            accepted[play] = check_play(position, dice, play)
    return accepted


def paths(graph, node=0):
    if not graph[node]:
        return [()]
    return [(branch, *rest) for branch in graph[node] for rest in paths(graph, branch.next)]


@seeded
@given(turns)
def test_checkers_are_conserved_and_never_share_a_point(turn):
    for mover, opponent in legal_plays(*turn):
        assert sum(mover) == sum(opponent) == CHECKERS
        assert not any(mover[point] and opponent[BAR - point] for point in range(1, BAR))


@seeded
@given(turns)
def test_a_play_gains_the_pips_of_its_steps_and_only_hits_move_the_opponent(turn):
    position, dice = turn
    for reached, play in legal_plays(position, dice).items():
        assert len(play) == steps_due(position, dice)
        assert pips(position.mover) - pips(reached.mover) == sum(a - b for a, b in play)
        hit_on = [end for (_, end), hit in zip(play, position.hits(play), strict=True) if hit]
        assert pips(reached.opponent) - pips(position.opponent) == sum(hit_on)


@seeded
@given(turns)
def test_the_validator_agrees_with_the_enumerator(turn):
    accepted, listed = accepted_plays(*turn), legal_plays(*turn)
    assert set(accepted.values()) == set(listed)
    assert all(accepted[play] == reached for reached, play in listed.items())


@seeded
@given(turns)
def test_the_paths_of_the_step_graph_are_exactly_the_legal_plays(turn):
    position, dice = turn
    plays = set()
    for path in paths(step_graph(position, dice)):
        play = tuple((branch.start, branch.end) for branch in path)
        plays.add(play)
        assert tuple(branch.hit for branch in path) == position.hits(play)
        assert all(max(branch.start - branch.die, OFF) == branch.end for branch in path)
    assert plays == set(accepted_plays(position, dice))


@seeded
@given(turns)
def test_a_greedy_bearoff_is_legal_and_no_play_takes_off_more(turn):
    if play := greedy_bearoff(*turn):
        most = max(reached.mover[OFF] for reached in legal_plays(*turn))
        assert check_play(*turn, play).mover[OFF] == most


@seeded
@given(turns, st.integers(0, 3), st.tuples(st.integers(-30, 30), st.integers(-30, 30)))
def test_a_play_with_one_step_garbled_is_still_legal_or_is_refused(turn, index, step):
    listed = legal_plays(*turn)
    play = next(iter(listed.values()))
    with suppress(IllegalAction):
        assert check_play(*turn, (*play[:index], step, *play[index + 1 :])) in listed
