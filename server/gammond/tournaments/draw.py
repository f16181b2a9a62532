"""The order of the draw. A random one follows from a committed seed, so anyone can check it."""

import hmac
from collections.abc import Mapping


def at_random(seed: bytes, nonces: Mapping[int, str]) -> list[int]:
    """The entries' numbers, first in the draw first. `nonces` has each entry's, or "".

    >>> at_random(bytes(32), {1: "", 2: "abc", 4: ""})
    [4, 1, 2]
    """
    mixed = ":".join(nonces[number] for number in sorted(nonces))
    return sorted(
        nonces, key=lambda number: hmac.digest(seed, f"{number}:{mixed}".encode(), "sha256")
    )


def by_rating(ratings: Mapping[int, float]) -> list[int]:
    """The entries' numbers, best first. Of equal ratings, the earlier entry comes first."""
    return sorted(ratings, key=lambda number: (-ratings[number], number))
