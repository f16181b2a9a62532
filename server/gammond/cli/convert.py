"""`gammond convert`: one match file to another format, with no server."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gammond.cli.match_files import load_match
from gammond.formats.mat import format_mat
from gammond.formats.record import MatchRecord
from gammond.formats.sgf import format_sgf
from gammond.rules.journal import MatchLog


class Format(StrEnum):
    JSON = "json"
    MAT = "mat"
    SGF = "sgf"


def _format_json(log: MatchLog) -> str:
    return MatchRecord.of(log).model_dump_json() + "\n"


_WRITERS = {Format.JSON: _format_json, Format.MAT: format_mat, Format.SGF: format_sgf}


def convert(
    file: Annotated[
        Path, typer.Argument(help="A .mat, .txt, SGF, oldmoves or JSON file; - for standard input.")
    ],
    to: Annotated[
        Format, typer.Option(case_sensitive=False, help="The format to write.")
    ] = Format.JSON,
) -> None:
    """Check a match file against the rules and print it in another format."""
    # Bytes, so that the output is UTF-8 whatever the locale.
    typer.echo(_WRITERS[to](load_match(file)).encode(), nl=False)
