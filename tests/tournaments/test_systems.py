"""The pairing systems: every format at every size, and the cases that players argue about."""

import random
from collections import Counter
from itertools import combinations

import networkx
import pytest

from gammond.model.pairings import Decision, Format, Pairing, Progress, Slot, Stage
from gammond.tournaments import systems
from gammond.tournaments.systems import league, swiss


def drawn(format, size, rounds=None):
    usual = swiss.usual_rounds(size) if format is Format.SWISS else 1
    return Progress(format, {seed: seed for seed in range(1, size + 1)}, {}, rounds=rounds or usual)


def decide(progress, pairing, winner, how=Decision.PLAYED):
    progress.pairings[pairing.slot] = pairing._replace(decision=how, winner=winner)


def play_out(progress, pick=min):
    while due := systems.due(progress):
        for pairing in due:
            decide(progress, pairing, pick(pairing.entrants), pairing.decision or Decision.PLAYED)
    return systems.lay_out(progress)


def places(layout):
    return {standing.entrant: standing.place for standing in layout.standings}


def check_swiss_round(progress, due):
    met = {frozenset(pairing.players) for pairing in progress.pairings.values()}
    seated = [player for pairing in due for player in pairing.players]
    assert set(seated) - {None} == set(progress.seeds.values()) - progress.withdrawn
    repeated = [pairing for pairing in due if frozenset(pairing.players) in met]
    assert all(pairing.is_match for pairing in repeated), "a second bye"
    if repeated:
        fresh = [two for two in combinations([each or 0 for each in seated], 2)
                 if frozenset(each or None for each in two) not in met]  # fmt: skip
        possible = networkx.max_weight_matching(networkx.Graph(fresh), maxcardinality=True)
        assert len(possible) < len(due), "a repeat that could have been avoided"


def play_ahead(progress, free):
    for pairing in league.ahead(progress, free):
        for made in list(progress.pairings.values()):
            if not made.decision and set(made.entrants) & set(pairing.entrants):
                del progress.pairings[made.slot]
        progress.pairings[pairing.slot] = pairing


def run_with_mishaps(progress, chance):
    """Results come in any order, among withdrawals, no-shows and late entries."""
    for _ in range(20_000):
        due = systems.due(progress)
        if due and progress.format is Format.SWISS:
            check_swiss_round(progress, due)
        progress.pairings.update({pairing.slot: pairing for pairing in due})
        if progress.format is Format.LEAGUE and chance.random() < 0.3:
            play_ahead(progress, chance.sample(list(progress.seeds.values()), 2))
        waiting = [pairing for pairing in progress.pairings.values() if not pairing.decision]
        seated = [entrant for pairing in waiting for entrant in pairing.entrants]
        assert len(seated) == len(set(seated)), "in two matches at once"
        if not waiting:
            return progress
        for pairing in chance.sample(waiting, chance.randint(len(waiting) // 2, len(waiting))):
            came = [e for e in pairing.entrants if e not in progress.withdrawn]
            came = [entrant for entrant in came if chance.random() > 0.1]
            how = Decision.PLAYED if len(came) == 2 else Decision.WALKOVER
            decide(progress, pairing, chance.choice(came or [None]), how)
        if chance.random() < 0.15:
            quitter = chance.choice(list(progress.seeds.values()))
            progress = progress._replace(withdrawn=progress.withdrawn | {quitter})
        newcomer = max(progress.seeds.values()) + 1
        begun = {slot for slot, pairing in progress.pairings.items() if pairing.decision}
        if chance.random() < 0.1 and (seed := systems.late_seed(progress, newcomer, begun)):
            progress = progress._replace(seeds={**progress.seeds, seed: newcomer})
            for slot in systems.outdated(progress):
                assert not progress.pairings.pop(slot).decision
    pytest.fail("it never ends")


@pytest.mark.parametrize("format", Format)
def test_every_size_ends_with_a_place_for_everyone(format):
    for size in range(2, 65):
        chance = random.Random(f"{format} {size}")
        rounds = {
            Format.SWISS: chance.randint(1, min(swiss.most_rounds(size), 8)),
            Format.LEAGUE: 2 if size % 3 == 0 and size <= 32 else 1,
        }.get(format)
        progress = run_with_mishaps(drawn(format, size, rounds), chance)
        layout = systems.lay_out(progress)
        assert layout.is_over, size
        assert not systems.outdated(progress)
        assert sorted(places(layout)) == sorted(progress.seeds.values())
        found = [standing.place for standing in layout.standings]
        assert found == [1 + sum(other < place for other in found) for place in found]


@pytest.mark.parametrize("size", [*range(2, 34), 256])
def test_brackets_put_players_out_after_the_right_number_of_losses(size):
    chance = random.Random(size)
    for format, lives in ((Format.KNOCKOUT, 1), (Format.DOUBLE, 2)):
        champion, *rest = play_out(drawn(format, size), chance.choice).standings
        assert (champion.is_champion, champion.losses < lives) == (True, True)
        assert {(each.losses, each.is_champion) for each in rest} == {(lives, False)}
    standings = play_out(drawn(Format.CONSOLATION, size), chance.choice).standings
    assert [each.losses for each in standings] == [0, 1, 1, *[2] * size][:size]
    assert [each.place for each in standings[:3]] == [1, 2, 3][:size]


def test_the_best_seeds_get_the_byes_and_meet_last():
    layout = play_out(drawn(Format.KNOCKOUT, 6))
    byes = [(each.slot.round, each.winner) for each in layout.pairings if not each.is_match]
    assert byes == [(1, 1), (1, 2)]
    assert places(layout) == {1: 1, 2: 2, 3: 3, 4: 3, 5: 5, 6: 5}


def test_a_bracket_does_not_wait_for_the_whole_round():
    progress = drawn(Format.KNOCKOUT, 8)
    first_round = systems.due(progress)
    progress.pairings.update({pairing.slot: pairing for pairing in first_round})
    for pairing in first_round[:2]:
        decide(progress, pairing, min(pairing.entrants))
    assert systems.due(progress) == [Pairing(Slot(Stage.MAIN, 2, 1), (1, 4))]


def test_those_still_in_a_consolation_stand_below_the_finalists():
    progress = drawn(Format.CONSOLATION, 4)
    while main := [each for each in systems.due(progress) if each.slot.stage is Stage.MAIN]:
        decide(progress, main[0], min(main[0].entrants))
    assert places(systems.lay_out(progress)) == {1: 1, 2: 2, 3: 3, 4: 3}


def test_losers_drop_in_crosswise():
    layout = play_out(drawn(Format.DOUBLE, 16))
    early = [
        each for each in layout.pairings if each.slot.round <= 2 and each.slot.stage != "final"
    ]
    assert max(Counter(frozenset(each.players) for each in early).values()) == 1


def test_the_unbeaten_finalist_must_be_beaten_twice():
    winners = iter([1, 2, 2])
    layout = play_out(drawn(Format.DOUBLE, 2), lambda _: next(winners))
    assert [str(each.slot) for each in layout.pairings] == ["main-1-1", "final-1-1", "final-2-1"]
    assert places(layout) == {2: 1, 1: 2}


def test_a_final_that_nobody_attends_has_no_champion():
    layout = play_out(drawn(Format.KNOCKOUT, 2), lambda _: None)
    assert layout.is_over
    assert not any(standing.is_champion for standing in layout.standings)


def test_a_late_entrant_takes_a_bye_until_its_holder_has_begun():
    progress = drawn(Format.KNOCKOUT, 5)
    progress.pairings.update({pairing.slot: pairing for pairing in systems.due(progress)})
    assert systems.late_seed(progress, 9, begun=[]) == 6
    assert systems.late_seed(progress, 9, begun=[Slot(Stage.MAIN, 2, 2)]) == 8
    assert systems.late_seed(drawn(Format.KNOCKOUT, 4), 9, begun=[]) is None


@pytest.mark.parametrize(("size", "cycles"), [(2, 2), (5, 1), (6, 2), (32, 1)])
def test_everyone_meets_everyone_in_a_league(size, cycles):
    layout = play_out(drawn(Format.LEAGUE, size, cycles))
    met = Counter(frozenset(pairing.players) for pairing in layout.pairings)
    assert met == {frozenset(two): cycles for two in combinations(range(1, size + 1), 2)}


def test_a_league_breaks_ties_by_those_beaten_and_then_head_to_head():
    beats = {(1, 2), (1, 4), (2, 3), (2, 4), (3, 1), (4, 3)}
    layout = play_out(drawn(Format.LEAGUE, 4), lambda two: two[tuple(two) not in beats])
    table = [(each.entrant, each.wins, each.tie_break) for each in layout.standings]
    assert table == [(1, 2, 3), (2, 2, 2), (3, 1, 2), (4, 1, 1)]


def test_who_quits_a_league_loses_even_the_matches_played():
    progress = drawn(Format.LEAGUE, 4)
    for pairing in systems.due(progress):
        decide(progress, pairing, min(pairing.entrants))
    standings = systems.lay_out(progress._replace(withdrawn=frozenset([1]))).standings
    assert {each.entrant: each.wins for each in standings} == {1: 0, 2: 2, 3: 1, 4: 1}


def test_a_swiss_opens_with_the_upper_half_against_the_lower_and_a_bye_for_the_last():
    first_round = systems.due(drawn(Format.SWISS, 7))
    assert [each.players for each in first_round] == [(1, 4), (2, 5), (3, 6), (7, None)]


def test_a_swiss_pairs_like_scores_and_breaks_ties_by_buchholz_less_the_worst():
    layout = play_out(drawn(Format.SWISS, 8))
    points = {each.entrant: each.wins for each in layout.standings}
    assert sorted(points.values()) == [0, 1, 1, 1, 2, 2, 2, 3]
    for standing in layout.standings:
        own = [each.entrants for each in layout.pairings if standing.entrant in each.players]
        faced = [points[sum(two) - standing.entrant] for two in own]
        assert standing.tie_break == sum(faced) - min(faced)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_the_leaders_of_a_swiss_meet_so_that_one_alone_is_unbeaten(size):
    for seed in range(40):
        order = random.Random(seed).sample(range(1, size + 1), size)
        layout = play_out(drawn(Format.SWISS, size)._replace(seeds=dict(enumerate(order, 1))))
        assert [each.entrant for each in layout.standings if not each.losses] == [1]


def test_a_long_swiss_repeats_a_pairing_only_when_it_must():
    for seed in range(40):
        size = 4 + seed % 7
        run_with_mishaps(drawn(Format.SWISS, size, swiss.most_rounds(size)), random.Random(seed))
