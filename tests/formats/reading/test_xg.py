import struct
import zlib

import pytest

from gammond.formats.fingerprint import fingerprint
from gammond.formats.reading import MatchFileError, read_match_file, xg
from gammond.rules import actions
from tests.support.short_matches import BLUNDERS


def record(kind, *fields):
    """Each field is an offset, a `struct` format and its values."""
    data = bytearray(2560)
    data[8] = kind
    for offset, layout, *values in fields:
        struct.pack_into(f"<{layout}", data, offset, *values)
    return bytes(data)


def header(length, first="alice", second="bob"):
    names = (880, "258s", first.encode("utf-16-le")), (1138, "258s", second.encode("utf-16-le"))
    return record(0, (92, "i", length), (100, "?", True), (128, "d", 45000.5), *names)


def move(player, dice, *points):
    played = [*(point - 1 for point in points), *[-1] * 8][:8]
    return record(3, (64, "i", player), (68, "8i", *played), (100, "2i", *dice))


def double(player, answer):
    return record(2, (12, "3i", player, 1, answer))


def result(winner, points):
    return record(4, (24, "2i", winner, points))


def xg_file(*records, thumbnail=b"picture"):
    start = b"RGMH" + bytes(16) + struct.pack("<I", len(thumbnail))
    return start.ljust(8232, b"\0") + thumbnail + zlib.compress(b"".join(records)) + b"more files"


OPENING = record(1), move(1, (3, 1), 8, 5, 6, 5), move(-1, (6, 1), 8, 2, 6, 5)
WHOLE = xg_file(header(3), *OPENING, double(1, 0), result(1, 1))


def test_it_is_the_same_match_as_its_text_export():
    log, warnings = read_match_file(WHOLE)
    assert fingerprint(log) == fingerprint(read_match_file(BLUNDERS.format(length=3).encode()).log)
    assert (f"{log.started_at:%Y-%m-%d %H}", warnings) == ("2023-03-15 12", ())


def test_a_money_session_with_a_beaver_and_a_resignation():
    played = double(1, 2), move(1, (6, 5), 24, 18, 18, 13), result(-1, 4)
    log = read_match_file(xg_file(header(99999, "Jörg", "Ελένη"), *OPENING, *played)).log
    assert (log.players, log.final_state().score) == (("Jörg", "Ελένη"), (0, 4))
    assert actions.Redouble(1) in [entry.action for entry in log.entries]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (WHOLE[:-30], "cut off or damaged"),
        (xg_file(), "holds no match"),
        (xg_file(header(-4), *OPENING), "1 to 99 points"),
        (xg_file(header(3), *OPENING, move(1, (9, 1))), "Record 5: 9 and 1 is not a roll"),
        (xg_file(header(3), *OPENING, move(1, (2, 1), 90, 88)), "Record 5: A checker moves"),
        (xg_file(header(3), *OPENING, move(1, (2, 1), 13, 7)), "Record 5: '21: 13/7' is illegal"),
        (xg_file(bytes(xg.MAX_UNPACKED_BYTES + 1)), "over the limit of 32 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(MatchFileError, match=cause):
        read_match_file(data)
