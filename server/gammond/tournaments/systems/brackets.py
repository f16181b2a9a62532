"""Knockout, knockout with a consolation, and double elimination.

A bracket is a fixed plan of who feeds whom. Byes are never stored: they follow from the plan.
"""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

from gammond.model.pairings import Decision, Format, Layout, Pairing, Progress, Slot, Stage
from gammond.tournaments.systems.places import Merit, ranked, wins_and_losses

_FINAL, _SECOND_FINAL = Slot(Stage.FINAL, 1, 1), Slot(Stage.FINAL, 2, 1)


class Feed(NamedTuple):
    """The winner, or else the loser, of an earlier pairing."""

    slot: Slot
    winner: bool


class _Vacancy(Enum):
    UNKNOWN = auto()
    NOBODY = auto()


Source: TypeAlias = int | Feed
"""A number in the draw, or an earlier pairing."""


class Node(NamedTuple):
    sources: tuple[Source, Source]
    depth: int
    """Who goes out at a greater depth is placed higher."""


def size_for(entrants: int) -> int:
    """
    >>> [size_for(entrants) for entrants in (2, 3, 4, 5, 256)]
    [2, 4, 4, 8, 256]
    """
    return 1 << (entrants - 1).bit_length()


def seeding(size: int) -> list[int]:
    """The draw from top to bottom. The last numbers are the byes, so no bye meets another.

    >>> seeding(8)
    [1, 8, 4, 5, 2, 7, 3, 6]
    """
    if size == 1:
        return [1]
    return [each for seed in seeding(size // 2) for each in (seed, size + 1 - seed)]


@cache
def plan(format: Format, size: int) -> dict[Slot, Node]:
    """Every pairing comes after those that feed it."""
    nodes: dict[Slot, Node] = {}

    def add_round(stage: Stage, number: int, sources: list[Source], depth: int) -> list[Source]:
        slots = [Slot(stage, number, table + 1) for table in range(len(sources) // 2)]
        for slot, first, second in zip(slots, sources[::2], sources[1::2], strict=True):
            nodes[slot] = Node((first, second), depth)
        return [Feed(slot, winner=True) for slot in slots]

    def losers(number: int) -> list[Source]:
        tables = range(1, (size >> number) + 1)
        return [Feed(Slot(Stage.MAIN, number, table), winner=False) for table in tables]

    rounds = size.bit_length() - 1
    upper: list[Source] = list(seeding(size))
    for number in range(1, rounds + 1):
        upper = add_round(Stage.MAIN, number, upper, 3 * number)
    if format is Format.KNOCKOUT:
        return nodes

    is_double = format is Format.DOUBLE
    stage = Stage.LOWER if is_double else Stage.CONSOLATION
    lower = losers(1)
    for number in range(1, rounds + is_double):
        if number > 1:
            meetings = zip(lower, _crosswise(losers(number), number), strict=True)
            sources = [source for two in meetings for source in two]
            lower = add_round(stage, 2 * number - 2, sources, 3 * number + 1)
        if len(lower) > 1:
            lower = add_round(stage, 2 * number - 1, lower, 3 * number + 2)
    if is_double:
        add_round(Stage.FINAL, 1, upper + lower, 3 * rounds + 2)
        both: list[Source] = [Feed(_FINAL, winner=False), Feed(_FINAL, winner=True)]
        add_round(Stage.FINAL, 2, both, 3 * rounds + 3)
    return nodes


def _crosswise(losers: list[Source], number: int) -> list[Source]:
    """Losers drop in far from those whom they have beaten, a different way each round."""
    half = len(losers) // 2
    return losers[::-1] if number % 2 == 0 else losers[half:] + losers[:half]


def resolve(progress: Progress) -> list[Pairing]:
    """The whole bracket. A pairing that nobody reaches is a bye with no players."""
    pairings: dict[Slot, Pairing] = {}

    def occupant(source: Source) -> int | _Vacancy:
        if isinstance(source, int):
            return progress.seeds.get(source, _Vacancy.NOBODY)
        earlier = pairings[source.slot]
        if earlier.decision is None:
            return _Vacancy.UNKNOWN
        entrant = earlier.winner if source.winner else earlier.loser
        return _Vacancy.NOBODY if entrant is None else entrant

    for slot, node in plan(progress.format, size_for(max(progress.seeds))).items():
        if slot == _SECOND_FINAL and not _needs_second_final(pairings[_FINAL]):
            continue
        sides = [occupant(source) for source in node.sources]
        first, second = (side if isinstance(side, int) else None for side in sides)
        pairing, made = Pairing(slot, (first, second)), progress.pairings.get(slot)
        if made and made.players == pairing.players:
            pairing = made
        elif _Vacancy.NOBODY in sides and _Vacancy.UNKNOWN not in sides:
            winner = second if first is None else first
            pairing = pairing._replace(decision=Decision.BYE, winner=winner)
        pairings[slot] = pairing
    return list(pairings.values())


def _needs_second_final(final: Pairing) -> bool:
    return final.is_match and final.winner == final.players[1]


def due(progress: Progress) -> list[Pairing]:
    return [
        each for each in resolve(progress) if each.is_match and each.slot not in progress.pairings
    ]


def lay_out(progress: Progress) -> Layout:
    pairings = resolve(progress)
    nodes = plan(progress.format, size_for(max(progress.seeds)))
    last = {entrant: pairing for pairing in pairings for entrant in pairing.entrants}
    matches = [pairing for pairing in pairings if pairing.is_match]
    wins, losses = wins_and_losses(matches)
    final = max(node.depth for node in nodes.values())
    merits: dict[int, Merit] = {}
    for _, entrant in sorted(progress.seeds.items()):
        pairing = last[entrant]
        if pairing.decision is None:
            # Still in: above those who are out, but a consolation leads only to third place.
            best = final - (pairing.slot.stage is Stage.CONSOLATION)
            merits[entrant] = (best, 0, 1, -losses[entrant], wins[entrant])
        else:
            merits[entrant] = (nodes[pairing.slot].depth, pairing.winner == entrant, 0)
    is_over = all(pairing.decision for pairing in pairings)
    champions = [
        entrant
        for entrant, pairing in last.items()
        if is_over
        and pairing.winner == entrant
        and (pairing.is_match or entrant not in progress.withdrawn)
    ]
    return Layout(pairings, ranked(merits, matches, champions), is_over)
