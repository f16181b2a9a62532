"""Dice that anyone can check: each roll follows from a committed seed and the players' nonces."""

import hashlib
import hmac
import re

from gammond.rules.position import Dice

SEED_BYTES = 32
_NONCE = re.compile(r"[A-Za-z0-9_-]{1,64}")
_UNBIASED_BELOW = 252  # the largest multiple of 6 that a byte can count to


def commitment(seed: bytes) -> str:
    """What is published about a seed before its first roll."""
    return hashlib.sha256(seed).hexdigest()


def is_valid_nonce(nonce: str) -> bool:
    return _NONCE.fullmatch(nonce) is not None


def roll(seed: bytes, index: int, nonces: tuple[str, str]) -> Dice:
    """Roll number `index` of a game, from 0, given the nonces added so far ("" for none)."""
    block = hmac.digest(seed, f"{index}:{nonces[0]}:{nonces[1]}".encode(), "sha256")
    return dice_from(block)


def dice_from(block: bytes) -> Dice:
    """The first two unbiased bytes of `block` as dice, extending it by its hash if need be."""
    faces = []
    while True:
        for byte in block:
            if byte < _UNBIASED_BELOW:
                faces.append(byte % 6 + 1)
                if len(faces) == 2:
                    return faces[0], faces[1]
        block = hashlib.sha256(block).digest()
