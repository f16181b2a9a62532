"""What a match can be played as."""

from enum import StrEnum


class Variant(StrEnum):
    STANDARD = "standard"
    NACKGAMMON = "nackgammon"
    HYPERGAMMON = "hypergammon"
    PORTES = "portes"
    PLAKOTO = "plakoto"
    FEVGA = "fevga"
    TAVLI = "tavli"
    TAKHTEH = "takhteh"
    NARDY = "nardy"
    ACEY_DEUCEY = "acey_deucey"

    @property
    def has_cube(self) -> bool:
        return self in (Variant.STANDARD, Variant.NACKGAMMON, Variant.HYPERGAMMON)

    @property
    def is_backgammon(self) -> bool:
        """Whether only the start differs, so that engines and position ids are right about it."""
        return self in (Variant.STANDARD, Variant.NACKGAMMON)

    def of_game(self, number: int) -> "Variant":
        """
        >>> [Variant.TAVLI.of_game(number).value for number in (1, 2, 3, 4)]
        ['portes', 'plakoto', 'fevga', 'portes']
        """
        if self is not Variant.TAVLI:
            return self
        return (Variant.PORTES, Variant.PLAKOTO, Variant.FEVGA)[(number - 1) % 3]
