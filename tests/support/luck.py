"""Chance that repeats, so that no test of a server in this process fails by its dice alone."""

import itertools
from random import Random
from types import SimpleNamespace

from gammond.rules import dice

_SOURCES = (
    "bots.house.random",
    "matches.automatic.secrets",
    "matches.tables.secrets",
    "model.names.secrets",
    "study.daily.secrets",
    "tournaments.plans.secrets",
)

PLAYERS = Random()
"""Chooses the plays of the tests' own players, on which a dance depends as much as on the dice."""


class Luck(Random):
    """Stands in for the modules `secrets` and `random`."""

    token_bytes = Random.randbytes
    randbelow = Random.randrange
    randbits = Random.getrandbits

    def token_urlsafe(self, size):
        return self.randbytes(size).hex()


def install(monkeypatch, seed):
    PLAYERS.seed(seed)
    for source in _SOURCES:
        monkeypatch.setattr(f"gammond.{source}", Luck(f"{source} {seed}"))


def open_with(monkeypatch, *rolls):
    """Every new game gets a seed that fairly gives these rolls first."""
    seeds = (number.to_bytes(dice.SEED_BYTES) for number in itertools.count())
    seed = next(
        seed
        for seed in seeds
        if all(dice.roll(seed, index, ("", "")) == roll for index, roll in enumerate(rolls))
    )
    loaded = SimpleNamespace(token_bytes=lambda size: seed)
    monkeypatch.setattr("gammond.matches.automatic.secrets", loaded)
