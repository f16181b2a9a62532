"""The words that choose the terms of a match, as in `invite bob unlimited jacoby`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from gammond.model.proposal import Proposal
from gammond.rules.errors import InvalidTerms
from gammond.rules.terms import (
    AGREED_TERMS,
    CLOCK_PRESETS,
    CORRESPONDENCE_PRESETS,
    MAX_AUTO_DOUBLES,
    MAX_LENGTH,
    UNLIMITED,
    UNLIMITED_REDOUBLES,
    Terms,
    TimeControl,
)
from gammond.rules.variants.names import Variant

_SWITCHES = [term for term in AGREED_TERMS if term.default is False]
"""A term that is off by default is turned on by its name."""
_WORDS: dict[str, dict[str, Any]] = {
    **{term.name: {term.name: True} for term in _SWITCHES},
    **{variant.value: {"variant": variant} for variant in Variant},
    "tavla": {"variant": Variant.PORTES},
    "acey-deucey": {"variant": Variant.ACEY_DEUCEY},
    "cubeless": {"cube": False},
    "unrated": {"rated": False},
    "nocrawford": {"crawford": False},
    "beavers": {"redoubles": 1},
    "raccoons": {"redoubles": 2},
    "otters": {"redoubles": 3},
    "redoubles=unlimited": {"redoubles": UNLIMITED_REDOUBLES},
    "murphy": {"auto_doubles": MAX_AUTO_DOUBLES},
    **{name: {"clock": clock} for name, clock in CLOCK_PRESETS.items()},
    **{f"clock={name}": {"clock": clock} for name, clock in CLOCK_PRESETS.items()},
    **{
        name: {"clock": clock, "correspondence": True}
        for name, clock in CORRESPONDENCE_PRESETS.items()
    },
}
_COUNT = re.compile(r"(redoubles|autodoubles|murphy)=([0-9]{1,9})")
_CLOCK = re.compile(r"clock=([0-9]{1,9})\+([0-9]{1,9})")
_NUMBER = re.compile(r"-?[0-9]{1,9}")


def parse_length(word: str) -> int | None:
    """None if the word is not meant as a length."""
    if _NUMBER.fullmatch(word):
        if not 1 <= int(word) <= MAX_LENGTH:
            raise InvalidTerms(f"You can't play a {int(word)} point match.")
        return int(word)
    return UNLIMITED if word and "unlimited".startswith(word.lower()) else None


def parse_proposal(length: int, words: Iterable[str]) -> Proposal:
    """Raises `InvalidTerms`.

    >>> parse_proposal(5, ["clock=fast"]).asked["clock"]
    TimeControl(reserve=60, delay=10)
    """
    asked: dict[str, Any] = {}
    for word in map(str.lower, words):
        if count := _COUNT.fullmatch(word):
            asked["redoubles" if count[1] == "redoubles" else "auto_doubles"] = int(count[2])
        elif clock := _CLOCK.fullmatch(word):
            asked["clock"] = TimeControl(int(clock[1]), int(clock[2]))
        elif word in _WORDS:
            asked |= _WORDS[word]
        else:
            raise InvalidTerms(f"'{word}' is not a term of a match. Type 'help terms'.")
    return Proposal({"length": length, **asked})


def describe_terms(terms: Terms) -> str:
    """What the length does not say, in the words that choose it.

    >>> describe_terms(Terms(0, jacoby=True, redoubles=1))
    'unrated jacoby redoubles=1'
    >>> describe_terms(Terms(5, True, clock=CORRESPONDENCE_PRESETS["1day"], correspondence=True))
    'rated correspondence 1day'
    """
    return " ".join(_words_of(terms))


def _words_of(terms: Terms) -> Iterator[str]:
    if terms.is_variant:
        yield terms.variant.value
    if not terms.rated:
        yield "unrated"
    yield from (term.name for term in _SWITCHES if getattr(terms, term.name))
    if terms.variant.has_cube and not terms.cube:
        yield "cubeless"
    if terms.variant.has_cube and not terms.crawford and not terms.unlimited:
        yield "nocrawford"
    if terms.redoubles:
        endless = terms.redoubles == UNLIMITED_REDOUBLES
        yield f"redoubles={'unlimited' if endless else terms.redoubles}"
    if terms.auto_doubles:
        yield f"autodoubles={terms.auto_doubles}"
    if terms.clock:
        presets = (name for name, clock in CORRESPONDENCE_PRESETS.items() if clock == terms.clock)
        yield next(presets, f"clock={terms.clock}")
