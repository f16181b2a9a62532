"""How many simulated players the evidence of engine help lists. No backgammon is played.

python -m benchmarks.fair_play [--players N] [--seed N]

Each player is a statistical model of the loss on each hard decision, fitted to what
benchmarks/hard_decisions.py measures. The list is looked at after every match.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import exp, log, sqrt
from random import Random
from typing import NamedTuple

from gammond.model.fair_play import Sample
from gammond.moderation.engine_help import find

# Measured on bots.
_HARD_IN_A_MATCH = {1: 15, 3: 33, 5: 50, 7: 67}  # only that of 5 points; the rest are scaled
_HARD_PR_FOR_EACH_PR = 1.25
_MEAN_ERROR_AT_1, _MEAN_ERROR_POWER = 0.0115, 0.6
# Assumed, since people are less even than bots. Each makes them harder to judge.
_LARGER_ERRORS = 1.5
_ERROR_SIGMA = sqrt(log(1 + 1.5**2))  # the errors' deviation is 1.5 times their mean, not 0.9
_FORM_SIGMA = 0.3

_LENGTHS = tuple(_HARD_IN_A_MATCH)


class Group(NamedTuple):
    name: str
    prs: Callable[[Random], Sequence[float]]
    """One player's true PR in each match."""
    lengths: Sequence[int] = _LENGTHS


def _honest(random: Random) -> float:
    return random.uniform(3, 20)


def _engine(random: Random) -> float:
    """Another engine, or other settings, will not always agree with the analysis."""
    return random.uniform(0.3, 1.0)


def _improving(random: Random) -> list[float]:
    first = random.uniform(6, 20)
    return [first * (1 - match / 120) for match in range(60)]


HONEST = Group("honest, PR 3 to 20, 60 matches", lambda r: [_honest(r)] * 60)
COPYING = Group("copies the engine, 20 matches", lambda r: [_engine(r)] * 20)
GROUPS = (
    HONEST,
    Group("honest, PR 3, 60 matches", lambda _: [3.0] * 60),
    Group("honest, halves a PR of 6 to 20 in 60 matches", _improving),
    COPYING,
    COPYING._replace(name="copies the engine, 20 matches of 1 point", lengths=(1,)),
    Group("honest for 30, then copies for 20", lambda r: [_honest(r)] * 30 + [_engine(r)] * 20),
    Group(
        "copies half of the decisions, 20 matches", lambda r: [(_honest(r) + _engine(r)) / 2] * 20
    ),
)


def play_match(random: Random, pr: float, length: int) -> Sample:
    hard_pr = _HARD_PR_FOR_EACH_PR * pr * _around(random, 1, _FORM_SIGMA)
    mean_error = _LARGER_ERRORS * _MEAN_ERROR_AT_1 * hard_pr**_MEAN_ERROR_POWER
    chance = hard_pr / 500 / mean_error
    hard = round(_HARD_IN_A_MATCH[length] * random.uniform(0.4, 1.6))
    errors = [
        _around(random, mean_error, _ERROR_SIGMA) for _ in range(hard) if random.random() < chance
    ]
    return Sample(hard, sum(errors), sum(error**2 for error in errors))


def first_listed(matches: Iterable[Sample]) -> int | None:
    """After how many matches."""
    newest_first: list[Sample] = []
    for sample in matches:
        newest_first.insert(0, sample)
        if find(newest_first):
            return len(newest_first)
    return None


def simulate(group: Group, players: int, seed: int) -> Iterator[int | None]:
    random = Random(seed)
    for _ in range(players):
        prs = group.prs(random)
        yield first_listed(play_match(random, pr, random.choice(group.lengths)) for pr in prs)


def _around(random: Random, mean: float, sigma: float) -> float:
    return mean * exp(random.gauss(-(sigma**2) / 2, sigma))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000, help="in each group")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"{'players':<46} {'ever listed':>11} {'median match':>13}")
    for group in GROUPS:
        listed = sorted(filter(None, simulate(group, options.players, options.seed)))
        median = listed[len(listed) // 2] if listed else "-"
        print(f"{group.name:<46} {len(listed) / options.players:>11.1%} {median:>13}", flush=True)


if __name__ == "__main__":
    main()
