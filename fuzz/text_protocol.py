"""Coverage-guided fuzzing of the text protocol's parsers.

    pip install atheris
    python fuzz/text_protocol.py -max_total_time=120 -timeout=10

Bytes must give the same clean lines however they are cut, and each line must be understood or
refused, as a command, as terms and as a play.
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["gammond.protocols.fibs", "gammond.formats"]):
    import gammond.protocols.fibs.commands  # noqa: F401 (declares them)
    from gammond.formats.absolute import Colour, parse_board_play
    from gammond.formats.notation import NotationError
    from gammond.model.refusals import Refusal
    from gammond.model.text import printable
    from gammond.protocols.fibs.command_table import parse_command
    from gammond.protocols.fibs.telnet import LineReader, Signal
    from gammond.protocols.fibs.terms import parse_length, parse_proposal
    from gammond.rules.errors import IllegalAction, InvalidTerms
    from gammond.rules.plays import check_play
    from gammond.rules.position import STARTING_POSITION

_WORDS = [b"invite ", b"clock=", b"redoubles=", b"unlimited ", b"bar/", b"/off", b"(2)", b"13/7 "]
_TELNET = [b"\r\n", b"\xff\xfa", b"\xff\xf0", b"\xff\xfd\x06", b"\x1b[", b"\x7f", b"x" * 255]


def lines_of(data: bytes, size: int) -> list[str | Signal]:
    reader = LineReader()
    lines: list[str | Signal] = []
    for start in range(0, len(data), size):
        reader.feed(data[start : start + size])
        lines += iter(reader.read, None)
    return lines


def check_line(line: str) -> None:
    assert printable(line) == line
    with suppress(Refusal):
        parse_command(line)
    with suppress(InvalidTerms):
        first, *words = line.split(" ")
        parse_proposal(parse_length(first) or 0, words)
    for colour in Colour:
        try:
            play = parse_board_play(line, STARTING_POSITION, (3, 3), colour)
        except (NotationError, IllegalAction):
            continue
        check_play(STARTING_POSITION, (3, 3), play)


def check(data: bytes) -> None:
    lines = lines_of(data, len(data) + 1)
    assert lines == lines_of(data, 1 + len(data) % 7)
    for line in lines:
        if isinstance(line, str) and line:
            check_line(line)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Regular expressions give the fuzzer no coverage to follow, so it is handed their words."""
    if seed % 2:
        return bytes(atheris.Mutate(data, max_size))
    words = _WORDS + _TELNET
    at = seed // 64 % (len(data) + 1)
    return (data[:at] + words[seed // 2 % len(words)] + data[at:])[:max_size]


if __name__ == "__main__":
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
