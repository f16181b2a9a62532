"""Trains the casual bot's Hypergammon network by temporal differences, and writes its weights.

    python -m benchmarks.train_hypergammon [--games N] [--seed N]

Its opponent plays at random, which suits a casual bot: it learns to stay back and hit.
"""

import argparse
import json
from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gammond.bots.hypergammon import INPUTS, WEIGHTS, Network, inputs_of, lead_of
from gammond.rules.plays import distinct_plays
from gammond.rules.position import OFF, Position, rearmost
from gammond.rules.variants.rulesets import Hypergammon

Array: TypeAlias = NDArray[np.float64]
START = Position(Hypergammon.start, Hypergammon.start)
UNITS, TABLES, REMEMBERED, BATCH = 64, 256, 50_000, 256
FIRST_RATE, LAST_RATE = 0.003, 0.0001
BATCHES_A_TURN, EXPLORES = 10, 0.1


def encoded(positions: Sequence[Position]) -> Array:
    """A row for each: its inputs, its lead, and a 1 for the biases."""
    width, inputs = INPUTS + 2, [inputs_of(each) for each in positions]
    cells = np.repeat(np.arange(len(inputs)) * width, [*map(len, inputs)])
    cells += np.fromiter(chain.from_iterable(inputs), int)
    rows = np.bincount(cells, minlength=len(inputs) * width).reshape(-1, width).astype(float)
    rows[:, -2], rows[:, -1] = [*map(lead_of, positions)], 1
    return rows


class Learner:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        # The last row is the outputs, so that Adam has one array to follow.
        self.weights = self.random.normal(0, 0.1, (INPUTS + 3, UNITS))
        self._mean, self._square = np.zeros_like(self.weights), np.ones_like(self.weights) * 1e-4

    def chances(self, rows: Array) -> Array:
        odds: Array = np.exp(np.maximum(rows @ self.weights[:-1], 0) @ self.weights[-1])
        return odds / (1 + odds)

    def learn(self, rows: Array, targets: Array, rate: float) -> None:
        units = np.maximum(rows @ self.weights[:-1], 0)
        errors = (self.chances(rows) - targets) / len(rows)
        inner = rows.T @ (np.outer(errors, self.weights[-1]) * (units > 0))
        slope = np.vstack([inner, errors @ units])
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.01 * (slope**2 - self._square)
        self.weights -= rate * self._mean / (np.sqrt(self._square) + 1e-8)

    def best(self, choices: Sequence[Sequence[Position]]) -> list[tuple[float, Position]]:
        chances = iter(self.chances(encoded([*chain.from_iterable(choices)])).tolist())
        return [
            max((next(chances) + is_won(each), each) for each in reached) for reached in choices
        ]

    def network(self) -> Network:
        *rows, race, biases, outputs = self.weights.round(3).tolist()
        return Network(rows, race, biases, outputs)


def is_won(position: Position) -> bool:
    return rearmost(position.mover) == OFF


def rolled(position: Position, random: Random) -> list[Position]:
    dice = random.randint(1, 6), random.randint(1, 6)
    return [position.after(play) for play in distinct_plays(position, dice)]


def train(games: int, seed: int) -> Network:
    learner, random = Learner(seed), Random(seed)
    rows, targets = np.zeros((REMEMBERED, INPUTS + 2)), np.zeros(REMEMBERED)
    tables, played, turns = [START] * TABLES, 0, 0
    while played < games:
        replies = [random.choice(rolled(each.flipped(), random)) for each in tables]
        choices = [rolled((START if is_won(each) else each).flipped(), random) for each in replies]
        best = learner.best(choices)
        places = np.arange(turns, turns := turns + TABLES) % REMEMBERED
        rows[places] = encoded(tables)
        targets[places] = [
            0 if is_won(reply) else min(1, chance)
            for reply, (chance, _) in zip(replies, best, strict=True)
        ]
        rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (played / games)
        for _ in range(BATCHES_A_TURN):
            batch = learner.random.integers(min(turns, REMEMBERED), size=BATCH)
            learner.learn(rows[batch], targets[batch], rate)
        tables = [
            random.choice(reached) if random.random() < EXPLORES else position
            for reached, (_, position) in zip(choices, best, strict=True)
        ]
        played += sum(map(is_won, tables + replies))
        tables = [START if is_won(each) else each for each in tables]
    return learner.network()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=150_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    network = train(options.games, options.seed)
    WEIGHTS.write_text(json.dumps(network._asdict(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
