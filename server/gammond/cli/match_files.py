"""Reading the file that a command is given."""

import sys
from pathlib import Path

from gammond.cli.errors import CommandError
from gammond.formats.reading import MAX_FILE_BYTES, MatchFileError, read_match_file
from gammond.rules.journal import MatchLog

STANDARD_INPUT = Path("-")


def read_start(path: Path, size: int) -> bytes:
    """The first `size` bytes of a file, or of standard input for `-`."""
    try:
        if path == STANDARD_INPUT:
            return sys.stdin.buffer.read(size)
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None


def load_match(path: Path) -> MatchLog:
    """The match in a file. Warnings go to standard error."""
    try:
        log, warnings = read_match_file(read_start(path, MAX_FILE_BYTES + 1))
    except MatchFileError as error:
        raise CommandError(f"{path}: {error}") from None
    for warning in warnings:
        print(f"Warning: {path}: {warning}", file=sys.stderr)
    return log
