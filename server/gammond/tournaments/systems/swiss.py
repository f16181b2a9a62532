"""A Swiss: each round pairs those of like score who have not met."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, islice

from gammond.model.pairings import Decision, Layout, Pairing, Progress, Slot, Stage
from gammond.tournaments.systems.places import head_to_head, ranked, wins_and_losses

_NEIGHBOURS = 6
"""How many opponents are tried for each at first. The matching's time grows with the edges."""
# Each cost outweighs any sum of the lesser ones.
_SCORE_GAP, _REPEAT = 10**5, 10**14


def usual_rounds(entrants: int) -> int:
    """Enough to leave at most one unbeaten."""
    return (entrants - 1).bit_length()


def most_rounds(entrants: int) -> int:
    """After these, everyone could have met everyone."""
    return entrants - 1 + entrants % 2


def rounds_begun(progress: Progress) -> int:
    return max((slot.round for slot in progress.pairings), default=0)


def takes_late_entries(progress: Progress) -> bool:
    return 2 * rounds_begun(progress) <= progress.rounds


def needs_round(progress: Progress) -> bool:
    return _round_is_over(progress) and not _is_last_round(progress)


def due(progress: Progress) -> list[Pairing]:
    """Slow for a large field, so keep it off the event loop."""
    if not needs_round(progress):
        return []
    points = wins_and_losses(progress.pairings.values())[0]
    order = _pairing_order(_active(progress), points)
    number = rounds_begun(progress) + 1
    couples = sorted(_match(order, points, progress), key=lambda two: (two[1] == len(order), two))
    pairings = []
    for table, (first, second) in enumerate(couples, 1):
        slot, player = Slot(Stage.MAIN, number, table), order[first]
        if second == len(order):
            pairings.append(Pairing(slot, (player, None), Decision.BYE, player))
        else:
            pairings.append(Pairing(slot, (player, order[second])))
    return pairings


def lay_out(progress: Progress) -> Layout:
    pairings = sorted(progress.pairings.values())
    points = wins_and_losses(pairings)[0]
    faced: defaultdict[int, list[int]] = defaultdict(list)
    for pairing in pairings:
        if pairing.decision:
            for entrant, opponent in (pairing.players, pairing.players[::-1]):
                if entrant is not None:
                    faced[entrant].append(0 if opponent is None else points[opponent])
    merits = {entrant: (points[entrant],) for _, entrant in sorted(progress.seeds.items())}
    buchholz = {entrant: sum(sorted(faced[entrant])[1:]) for entrant in merits}
    among_tied = head_to_head(merits, pairings)
    final = {each: (points[each], among_tied[each], buchholz[each]) for each in merits}
    is_over = _round_is_over(progress) and _is_last_round(progress)
    return Layout(pairings, ranked(final, pairings, points if is_over else (), buchholz), is_over)


def _active(progress: Progress) -> list[int]:
    return [each for _, each in sorted(progress.seeds.items()) if each not in progress.withdrawn]


def _had_bye(progress: Progress) -> set[int | None]:
    return {each.players[0] for each in progress.pairings.values() if not each.is_match}


def _round_is_over(progress: Progress) -> bool:
    return all(pairing.decision for pairing in progress.pairings.values())


def _is_last_round(progress: Progress) -> bool:
    """Withdrawals end it early if they leave one player, or an odd number who all had a bye."""
    active = _active(progress)
    no_bye_left = len(active) % 2 == 1 and _had_bye(progress).issuperset(active)
    return rounds_begun(progress) >= progress.rounds or len(active) < 2 or no_bye_left


def _pairing_order(active: list[int], points: Counter[int]) -> list[int]:
    """Neighbours are the best opponents: each score's upper half alternates with its lower."""
    order: list[int] = []
    for _, tied in groupby(sorted(active, key=lambda each: -points[each]), points.__getitem__):
        group = list(tied)
        if len(order) % 2:
            order.append(group.pop(0))  # meets the one left over from the score above
        half = len(group) // 2
        order += [each for two in zip(group[:half], group[half:], strict=False) for each in two]
        order += group[2 * half :]
    return order


def _match(order: list[int], points: Counter[int], progress: Progress) -> list[tuple[int, int]]:
    """The cheapest complete pairing, as indexes into `order`. One past its end is the bye."""
    import networkx  # takes a while to load, and most servers never need it

    meetings = Counter(frozenset(each.players) for each in progress.pairings.values())
    had_bye, count = _had_bye(progress), len(order)

    def edges(neighbours: int, repeats: bool) -> Iterator[tuple[int, int, int]]:
        for first, player in enumerate(order):
            later = (
                (second, met)
                for second in range(first + 1, count)
                if not (met := meetings[frozenset((player, order[second]))]) or repeats
            )
            for second, met in islice(later, neighbours):
                # A gap counts for more near the top, so that the leaders meet.
                gap = (points[player] - points[order[second]]) * (points[player] + 1)
                yield first, second, _REPEAT * met + _SCORE_GAP * gap**2 + second - first
        if count % 2:
            lowest_first = (at for at in reversed(range(count)) if order[at] not in had_bye)
            for first in islice(lowest_first, neighbours):
                yield first, count, _SCORE_GAP * (points[order[first]] + 1) ** 2 + count - first

    attempts = (_NEIGHBOURS, False), (4 * _NEIGHBOURS, False), (count, False), (count, True)
    for neighbours, repeats in attempts:
        graph: networkx.Graph[int] = networkx.Graph()
        graph.add_weighted_edges_from(edges(neighbours, repeats))
        couples = networkx.min_weight_matching(graph)
        if 2 * len(couples) >= count:
            break
    return [(min(two), max(two)) for two in couples]
