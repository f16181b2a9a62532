"""Who meets whom in a tournament, and what came of it. Entrants are user ids."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple


class Format(StrEnum):
    KNOCKOUT = "knockout"
    CONSOLATION = "consolation"
    DOUBLE = "double"
    SWISS = "swiss"
    LEAGUE = "league"

    @property
    def is_bracket(self) -> bool:
        return self not in (Format.SWISS, Format.LEAGUE)

    @property
    def is_knockout(self) -> bool:
        """Whether the last round of the main stage is the final."""
        return self in (Format.KNOCKOUT, Format.CONSOLATION)


class Stage(StrEnum):
    MAIN = "main"
    CONSOLATION = "consolation"
    LOWER = "lower"
    FINAL = "final"
    """Of a double elimination: its second round is played only if the unbeaten finalist loses."""


class Decision(StrEnum):
    PLAYED = "played"
    BYE = "bye"
    WALKOVER = "walkover"
    AWARDED = "awarded"
    OVER_THE_BOARD = "over_the_board"


class Slot(NamedTuple):
    """Where a pairing stands in its tournament. Rounds and tables count from 1."""

    stage: Stage
    round: int
    table: int

    def __str__(self) -> str:
        return f"{self.stage}-{self.round}-{self.table}"

    @classmethod
    def parse(cls, text: str) -> "Slot":
        """Raises `ValueError`.

        >>> str(Slot.parse("lower-2-1"))
        'lower-2-1'
        """
        stage, number, table = text.split("-")
        return cls(Stage(stage), int(number), int(table))


class Pairing(NamedTuple):
    slot: Slot
    players: tuple[int | None, int | None]
    """None for the empty side of a bye, and for a player who is not known yet."""
    decision: Decision | None = None
    winner: int | None = None
    """None in a decided pairing means that both forfeited."""

    @property
    def entrants(self) -> list[int]:
        return [player for player in self.players if player is not None]

    @property
    def is_match(self) -> bool:
        return None not in self.players

    @property
    def loser(self) -> int | None:
        """The one who lost to the winner."""
        if self.winner is None:
            return None
        return self.players[1 - self.players.index(self.winner)]


class Progress(NamedTuple):
    """All that a pairing system needs to know."""

    format: Format
    seeds: Mapping[int, int]
    """The entrants by their number in the draw, from 1. A late entrant may leave a gap."""
    pairings: Mapping[Slot, Pairing]
    """Those that have been made, decided or not."""
    withdrawn: frozenset[int] = frozenset()
    rounds: int = 1
    """The rounds of a Swiss, or how often everyone meets in a league."""


class Standing(NamedTuple):
    entrant: int
    place: int
    """Entrants whom nothing separates share one, and the next places are skipped."""
    wins: int
    """A bye counts in a Swiss only."""
    losses: int
    tie_break: int | None = None
    is_champion: bool = False


class Layout(NamedTuple):
    """A tournament as it stands."""

    pairings: Sequence[Pairing]
    """In the order of rounds, with those to come as far as the format foresees them."""
    standings: Sequence[Standing]
    is_over: bool
