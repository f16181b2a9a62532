"""From bytes to lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gammond.protocols.fibs.telnet import LineReader, Signal


def read(*pieces):
    reader, lines = LineReader(), []
    for piece in pieces:
        reader.feed(piece)
        lines += iter(reader.read, None)
    return lines


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"a\r\nb\nc\n\rd\r\0e\r", ["a", "b", "c", "d", "e"]),
        (b"a\r\n\r\n\n", ["a", "", ""]),
        (b"  m 8-5\t6-5  \n", ["m 8-5 6-5"]),
        (b"\x7frolx\x08l\n", ["roll"]),
        ("añ€\x7f\x7fb\n".encode(), ["ab"]),
        (b"caf\xe9 \xff\xff\n", ["café ÿ"]),
        (b"oops\x15who\n", ["who"]),
        (b"oops\x03who\n", [Signal.INTERRUPT, "who"]),
        (b"oops\xff\xf4\xff\xfd\x06", [Signal.INTERRUPT, Signal.TIMING_MARK]),
        (b"a\x04\n\x04", ["a", Signal.END]),
        (b"\x1b[A\x1bOBwho\x1b[1;5D\n", ["who"]),
        (b"\xff\xfb\x1f\xff\xfa\x1f\x00\x0d\xff\xff\x0a\xff\xf0w\xff\xf1ho\n", ["who"]),
        (b"x" * 4096 + b"\n" + b"x" * 4097 + b"\nwho\n", ["x" * 4096, Signal.TOO_LONG, "who"]),
    ],
    ids=range(13),
)
def test_lines_are_the_same_whole_or_a_byte_at_a_time(data, lines):
    assert read(data) == lines
    assert read(*(bytes([byte]) for byte in data)) == lines


@pytest.mark.parametrize("unit", [b"xx", b"\0\0", b"x\x7f", b"x\x15", b"\xff\xf1"])
def test_any_64_kib_without_a_line_end_are_the_last_that_is_read(unit):
    most = unit * 32768
    assert read(most, b"\n", most, b"\nwho\n")[-1] == "who"
    assert read(most + b"x\nwho\n") == read(most, b"x", b"\nwho\r\n") == [Signal.ENDLESS]


def test_a_subnegotiation_that_never_ends_does_not_swallow_the_session():
    assert read(b"\xff\xfa" + b"x" * 1000 + b"\nwho\n")[-1] == "who"


TRICKY = [b"\xff", b"\xfa", b"\xf0", b"\xfd", b"\r", b"\n", b"\0", b"\x7f", b"\x1b[", b"a" * 255]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(TRICKY) | st.binary(max_size=3), max_size=30))
def test_any_bytes_give_clean_lines_however_they_are_cut(pieces):
    lines = read(*pieces)
    assert lines == read(b"".join(pieces))
    text = "".join(line for line in lines if isinstance(line, str))
    assert not any(char < " " or "\x7f" <= char <= "\x9f" for char in text)
