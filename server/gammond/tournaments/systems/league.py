"""A round-robin league: everyone meets everyone, once or twice."""

from collections import Counter
from collections.abc import Collection, Iterator

from gammond.model.pairings import Decision, Layout, Pairing, Progress, Slot, Stage
from gammond.tournaments.systems.places import head_to_head, ranked, wins_and_losses


def schedule(progress: Progress) -> Iterator[Pairing]:
    """By the circle method. With an odd number, a late entrant can take the resting place."""
    size = max(progress.seeds) + max(progress.seeds) % 2
    for index in range(progress.rounds * (size - 1)):
        circle = [1, *(2 + (step - index) % (size - 1) for step in range(size - 1))]
        for table in range(size // 2):
            first, second = (progress.seeds.get(circle[at]) for at in (table, -1 - table))
            slot = Slot(Stage.MAIN, index + 1, table + 1)
            if first is not None and second is not None:
                players = (first, second) if index < size - 1 else (second, first)
                yield progress.pairings.get(slot) or Pairing(slot, players)


def due(progress: Progress) -> list[Pairing]:
    """Each plays their pairings in order, and waits for nobody but the next opponent."""
    made = progress.pairings
    taken = {entrant for each in made.values() if not each.decision for entrant in each.entrants}
    pairings = []
    for pairing in schedule(progress):
        if pairing.slot not in made:
            if taken.isdisjoint(pairing.entrants):
                pairings.append(pairing)
            taken.update(pairing.entrants)
    return pairings


def ahead(progress: Progress, free: Collection[int]) -> list[Pairing]:
    """Later pairings for those who are `free` now, unless their present opponents are too."""
    idle = set(free)
    for pairing in progress.pairings.values():
        if not pairing.decision and idle.issuperset(pairing.entrants):
            idle.difference_update(pairing.entrants)
    pairings = []
    for pairing in schedule(progress) if len(idle) > 1 else ():
        if pairing.slot not in progress.pairings and idle.issuperset(pairing.entrants):
            pairings.append(pairing)
            idle.difference_update(pairing.entrants)
    return pairings


def lay_out(progress: Progress) -> Layout:
    pairings = list(schedule(progress))
    counted = _with_quitters_beaten(pairings, progress.withdrawn)
    points = wins_and_losses(counted)[0]
    beaten = Counter[int]()
    for pairing in counted:
        if pairing.winner is not None and pairing.loser is not None:
            beaten[pairing.winner] += points[pairing.loser]
    merits = {each: (points[each], beaten[each]) for _, each in sorted(progress.seeds.items())}
    among_tied = head_to_head(merits, counted)
    final = {entrant: (*merit, among_tied[entrant]) for entrant, merit in merits.items()}
    is_over = all(pairing.decision for pairing in pairings)
    return Layout(pairings, ranked(final, counted, points if is_over else (), beaten), is_over)


def _with_quitters_beaten(pairings: list[Pairing], withdrawn: frozenset[int]) -> list[Pairing]:
    """One who quits loses all, even those played, so that it helps no opponent over another."""
    quitters = withdrawn & {
        entrant
        for pairing in pairings
        for entrant in pairing.entrants
        if pairing.decision in (None, Decision.WALKOVER) and pairing.winner != entrant
    }
    counted = []
    for pairing in pairings:
        stayers = [entrant for entrant in pairing.entrants if entrant not in quitters]
        if len(stayers) < 2:
            pairing = pairing._replace(decision=Decision.WALKOVER, winner=next(iter(stayers), None))
        counted.append(pairing)
    return counted
