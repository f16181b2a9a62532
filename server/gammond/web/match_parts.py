"""A long match is listed in parts, so that its page stays small."""

from typing import NamedTuple

from gammond.rules.journal import Transition

PART_ACTIONS = 3000
_OVERLAP = 500  # enough for any real game to be whole in each part that it touches


def part_of(number: int) -> int:
    """The part, from 0, that holds a journal entry."""
    return max(number - 1, 0) // PART_ACTIONS


class Part(NamedTuple):
    games: list[list[Transition]]
    """Each with its first and last transition, and those between that are near the part."""
    lowest: int
    highest: int
    """The page can show the journal entries from `lowest` to `highest`."""
    earlier: int | None
    later: int | None
    """An entry of the part before and of the part after, if there is one."""


def select_part(games: list[list[Transition]], index: int) -> Part:
    """The games that touch a part, or else the nearest one."""
    last_index = part_of(games[-1][-1].number)
    index = min(index, last_index)
    before, end = index * PART_ACTIONS, (index + 1) * PART_ACTIONS
    first, *rest = (game for game in games if game[-1].number >= before)
    touching = [first, *(game for game in rest if game[0].number <= end)]
    near = range(before - _OVERLAP, end + _OVERLAP)
    return Part(
        [[t for t in game if t.number in near or t in (game[0], game[-1])] for game in touching],
        lowest=max(first[0].number, near.start) if index else 0,
        highest=near.stop,
        earlier=before if index else None,
        later=end + 1 if index < last_index else None,
    )
