import hashlib
from collections import Counter

import pytest

from gammond.rules.dice import commitment, dice_from, is_valid_nonce, roll

SEED = bytes(range(32))


def test_the_commitment_is_the_seeds_sha256_in_hex():
    assert commitment(SEED) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"


@pytest.mark.parametrize(
    ("index", "nonces", "dice"),
    [
        (0, ("", ""), (2, 3)),
        (1, ("", ""), (5, 5)),
        (2, ("alice", ""), (5, 1)),
        (2, ("", "alice"), (6, 2)),
        (3, ("alice", "bob"), (4, 5)),
    ],
)
def test_rolls_match_those_worked_out_with_openssl(index, nonces, dice):
    assert roll(SEED, index, nonces) == dice


def test_every_face_comes_from_equally_many_bytes_and_the_rest_are_skipped():
    rolls = Counter(dice_from(bytes([byte, 5, 0])) for byte in range(256))
    assert rolls == {(face, 6): 42 for face in range(1, 7)} | {(6, 1): 4}


def test_a_block_with_too_few_usable_bytes_is_extended_by_its_hash():
    block = bytes([2] + [255] * 31)
    assert dice_from(block) == (3, hashlib.sha256(block).digest()[0] % 6 + 1)


def test_the_36_rolls_are_equally_likely():
    counts = Counter(roll(SEED, index, ("", "")) for index in range(36_000))
    chi_squared = sum((count - 1000) ** 2 / 1000 for count in counts.values())
    assert len(counts) == 36
    assert chi_squared < 66.6  # fair dice exceed this once in a thousand seeds


def test_a_nonce_may_use_letters_digits_underscores_and_hyphens_up_to_64():
    assert is_valid_nonce("Az09_-".ljust(64, "x"))
