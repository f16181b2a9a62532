"""The pairing systems. Pure: entrants and results go in, and pairings come out."""

from collections.abc import Collection

from gammond.model.pairings import Format, Layout, Pairing, Progress, Slot
from gammond.tournaments.systems import brackets, league, swiss

_SYSTEMS = {Format.SWISS: swiss, Format.LEAGUE: league}


def lay_out(progress: Progress) -> Layout:
    layout: Layout = _SYSTEMS.get(progress.format, brackets).lay_out(progress)
    return layout


def due(progress: Progress) -> list[Pairing]:
    """The pairings to make now. None has a player who is in an undecided one."""
    pairings: list[Pairing] = _SYSTEMS.get(progress.format, brackets).due(progress)
    return pairings


def outdated(progress: Progress) -> list[Slot]:
    """The pairings made that no longer follow, after a ruling or a late entry."""
    if not progress.format.is_bracket:
        return []
    players = {pairing.slot: pairing.players for pairing in brackets.resolve(progress)}
    return [slot for slot, made in progress.pairings.items() if players.get(slot) != made.players]


def late_seed(progress: Progress, newcomer: int, begun: Collection[Slot]) -> int | None:
    """The number in the draw that a late entrant can take without undoing what has `begun`."""
    highest = max(progress.seeds)
    if progress.format is Format.SWISS:
        return highest + 1 if swiss.takes_late_entries(progress) else None
    if progress.format is Format.LEAGUE:
        return highest + 1 if highest % 2 else None
    for seed in range(1, brackets.size_for(highest) + 1):
        if seed not in progress.seeds:
            joined = progress._replace(seeds={**progress.seeds, seed: newcomer})
            if not any(slot in begun for slot in outdated(joined)):
                return seed
    return None
