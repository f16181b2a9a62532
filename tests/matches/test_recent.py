from itertools import count

import pytest

from gammond.matches.recent import REMEMBERED, Recent
from tests.support.random_matches import random_match


def outline(transitions):
    return [(each.number, each.entry, each.before, each.after) for each in transitions]


@pytest.mark.parametrize("loaded_at", [0, 5, 16, 31])
def test_the_last_transitions_come_back_exactly_and_older_ones_not_at_all(loaded_at):
    transitions = next(t for seed in count() if len(t := list(random_match(seed).replay())) >= 70)[
        :70
    ]
    recent = Recent(loaded_at, transitions[loaded_at].before)

    for seq in range(loaded_at + 1, len(transitions) + 1):
        recent.add(transitions[seq - 1])
        for seen in range(-1, seq + 2):
            remembered = max(loaded_at, seq - REMEMBERED) <= seen
            assert outline(recent.since(seen)) == outline(transitions[seen:seq] * remembered)
