"""A match as the list of what happened in it, and its replay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Final, NamedTuple

from gammond.rules.actions import Action
from gammond.rules.match import Match, apply
from gammond.rules.terms import Terms


class Automatic(StrEnum):
    """Why the server acted for a player."""

    ROLL = "roll"
    NO_PLAY = "no_play"
    FORCED = "forced"
    GREEDY = "greedy"


class Entry(NamedTuple):
    """One row of a journal."""

    action: Action
    at_ms: int = 0
    """Wall time, in Unix milliseconds; 0 when unknown."""
    charged_ms: int = 0
    """The time since the previous entry that counts against whoever was awaited."""
    automatic: Automatic | None = None


class Transition:
    """One entry with the states around it: all that a front end needs to tell of it."""

    __slots__ = ("action", "after", "before", "entry", "game_result", "number")

    def __init__(self, number: int, entry: Entry, before: Match, after: Match) -> None:
        self.number: Final = number
        """The entry's place in the journal, from 1."""
        self.entry: Final = entry
        self.action: Final = entry.action
        self.before: Final = before
        self.after: Final = after
        result = after.game.result if after.game else None
        self.game_result: Final = result if result and before.game_in_play else None
        """The result of the game that this entry ended, if it ended one."""


@dataclass(frozen=True, slots=True)
class MatchLog:
    """A whole match, played here or elsewhere, finished or not. Safe to show to anyone."""

    players: tuple[str, str]
    terms: Terms
    entries: Sequence[Entry]
    seeds: Mapping[int, bytes] = field(default_factory=dict)
    """The dice seeds of the games that have ended, by game number."""
    id: int | None = None
    started_at: datetime | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """Headers of an imported file, such as Site and Event. Untrusted text."""

    def replay(self) -> Iterator[Transition]:
        """Every entry in turn; raises `IllegalAction` at one that the rules refuse."""
        match = Match.start(self.terms)
        for number, entry in enumerate(self.entries, 1):
            before, match = match, apply(match, entry.action, entry.charged_ms)
            yield Transition(number, entry, before, match)

    def final_state(self) -> Match:
        match = Match.start(self.terms)
        for transition in self.replay():
            match = transition.after
        return match
