"""From results to places."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations, groupby

from gammond.model.pairings import Pairing, Standing

Merit = tuple[int, ...]
"""Greater is better."""


def wins_and_losses(pairings: Iterable[Pairing]) -> tuple[Counter[int], Counter[int]]:
    wins, losses = Counter[int](), Counter[int]()
    for pairing in pairings:
        for entrant in pairing.entrants if pairing.decision else ():
            (wins if entrant == pairing.winner else losses)[entrant] += 1
    return wins, losses


def head_to_head(merits: Mapping[int, Merit], pairings: Iterable[Pairing]) -> Counter[int]:
    """Wins against those of equal merit, in the groups whose members have all met."""
    among: defaultdict[Merit, list[Pairing]] = defaultdict(list)
    for pairing in pairings:
        if pairing.is_match and pairing.decision:
            first, second = (merits[entrant] for entrant in pairing.entrants)
            if first == second:
                among[first].append(pairing)
    wins = Counter[int]()
    for merit, meetings in among.items():
        met = {frozenset(pairing.entrants) for pairing in meetings}
        tied = [entrant for entrant in merits if merits[entrant] == merit]
        if all(frozenset(two) in met for two in combinations(tied, 2)):
            wins += wins_and_losses(meetings)[0]
    return wins


def ranked(
    merits: Mapping[int, Merit],
    pairings: Iterable[Pairing],
    champions: Iterable[int],
    tie_breaks: Mapping[int, int] | None = None,
) -> list[Standing]:
    """Best first. Of the `champions`, those in first place are named so."""
    wins, losses = wins_and_losses(pairings)
    eligible = set(champions)
    standings: list[Standing] = []
    best_first = sorted(merits, key=merits.__getitem__, reverse=True)
    for _, tied in groupby(best_first, merits.__getitem__):
        place = len(standings) + 1
        for entrant in tied:
            tie_break = None if tie_breaks is None else tie_breaks[entrant]
            is_champion = place == 1 and entrant in eligible
            standings.append(
                Standing(entrant, place, wins[entrant], losses[entrant], tie_break, is_champion)
            )
    return standings
