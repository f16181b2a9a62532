"""Reading the file that a command is given."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from gammond.cli.errors import CommandError
from gammond.formats.reading import MAX_FILE_BYTES, MatchFileError, read_match_file
from gammond.formats.reading.charsets import codec_named
from gammond.rules.journal import MatchLog

STANDARD_INPUT = Path("-")


def _known_charset(charset: str) -> str:
    try:
        return codec_named(charset)
    except MatchFileError as error:
        raise typer.BadParameter(str(error)) from None


Charset = Annotated[
    str | None,
    typer.Option(
        parser=_known_charset,
        metavar="NAME",
        help="How the text is encoded, such as windows-1251. UTF-8, UTF-16 and Windows-1252 "
        "need no naming.",
    ),
]


def read_start(path: Path, size: int) -> bytes:
    """The first `size` bytes of a file, or of standard input for `-`."""
    try:
        if path == STANDARD_INPUT:
            return sys.stdin.buffer.read(size)
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None


def load_match(path: Path, charset: str | None = None) -> MatchLog:
    """The match in a file. Warnings go to standard error."""
    try:
        log, warnings = read_match_file(read_start(path, MAX_FILE_BYTES + 1), charset)
    except MatchFileError as error:
        raise CommandError(f"{path}: {error}") from None
    for warning in warnings:
        print(f"Warning: {path}: {warning}", file=sys.stderr)
    return log
