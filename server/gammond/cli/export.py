"""`gammond export`: all of a player's matches as one zip file."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from gammond.cli.errors import CommandError
from gammond.cli.library import open_library
from gammond.cli.options import with_settings
from gammond.cli.progress import progress_bar
from gammond.formats.writing import Format
from gammond.runtime.settings import Settings
from gammond.store.history import EVERY_MATCH, count_matches
from gammond.store.matches import MatchSummary

_STANDARD_OUTPUT = Path("-")


@with_settings("database_url")
def export(
    settings: Settings,
    player: Annotated[str, typer.Argument(help="Whose matches to export.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A new file, or - for standard output; by default PLAYER.zip."
        ),
    ] = None,
    to: Annotated[
        Format, typer.Option(case_sensitive=False, help="The format of each match.")
    ] = Format.MAT,
) -> None:
    """Write all of a player's matches on this server to one zip file."""
    asyncio.run(_export(settings, player, output, to))


async def _export(settings: Settings, name: str, output: Path | None, to: Format) -> None:
    written = 0

    async def counted(listed: AsyncIterator[MatchSummary]) -> AsyncIterator[MatchSummary]:
        nonlocal written
        async for match in listed:
            yield match
            written += 1
            progress(written, total)

    async with open_library(settings) as library:
        player = await library.player(name)
        output = output or Path(f"{player.name}.zip")
        total = await count_matches(library.database, player.id)
        with _created(output) as file, progress_bar("Exporting") as progress:
            async for piece in library.zip(counted(library.all_of(player.id, EVERY_MATCH)), to):
                file.write(piece)
    if output != _STANDARD_OUTPUT:
        print(f"Wrote {written} {'match' if written == 1 else 'matches'} to {output}.")


@contextmanager
def _created(path: Path) -> Iterator[BinaryIO]:
    """Never overwrites a file, and leaves none behind that is half written."""
    try:
        if path == _STANDARD_OUTPUT:
            if sys.stdout.isatty():
                raise CommandError("A zip is binary: send it to a file or a pipe.")
            yield sys.stdout.buffer
            return
        file = path.open("xb")
        try:
            with file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
