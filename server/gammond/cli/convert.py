"""`gammond convert`: one match file to another format, with no server."""

from pathlib import Path
from typing import Annotated

import typer

from gammond.cli.errors import CommandError
from gammond.cli.match_files import Charset, load_match
from gammond.formats.sheets import NotExportable
from gammond.formats.writing import Format, write_match


def convert(
    file: Annotated[
        Path,
        typer.Argument(help="A .mat, .txt, .xg, SGF, oldmoves or JSON file; - for standard input."),
    ],
    to: Annotated[
        Format, typer.Option(case_sensitive=False, help="The format to write.")
    ] = Format.JSON,
    charset: Charset = None,
) -> None:
    """Check a match file against the rules and print it in another format."""
    try:
        content = write_match(load_match(file, charset), to)
    except NotExportable as error:
        raise CommandError(f"{file}: {error}") from None
    # Bytes, so that the output is UTF-8 whatever the locale.
    typer.echo(content, nl=False)
