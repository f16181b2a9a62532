"""Secret codes that people copy by hand: for recovery, and for invitations."""

import re
import secrets

from gammond.store.tokens import hash_secret

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # nothing that looks like something else


def new_code() -> str:
    """99 bits, as four groups of five."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(5)) for _ in range(4))


def hash_code(code: str) -> bytes:
    """The same however the code is capitalised, spaced or hyphenated."""
    return hash_secret(re.sub(r"[\W_]", "", code.lower()))
