"""English that can still be translated, for text that is made far from its reader."""

from collections.abc import Mapping
from typing import Any


class Sentence(str):
    """It is the English text, and remembers how it was made: see `Language.translate`.

    Joining it to other text forgets that, so make it a value of another sentence instead.

    >>> Sentence("Line {line}: {cause}", line=3, cause=Sentence("The file is empty."))
    'Line 3: The file is empty.'
    """

    singular: str
    template: str
    values: Mapping[str, object]

    def __new__(cls, template: str, singular: str = "", /, **values: object) -> "Sentence":
        english = singular if singular and values["number"] == 1 else template
        sentence = super().__new__(cls, english.format_map(values))
        sentence.template, sentence.singular, sentence.values = template, singular, values
        return sentence

    @classmethod
    def counted(cls, one: str, other: str, number: int, /, **values: object) -> "Sentence":
        """As `ngettext`."""
        return cls(other, one, number=number, **values)

    def __str__(self) -> "Sentence":
        """So that `str(error)` forgets nothing."""
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.template, self.singular), dict(self.values)
