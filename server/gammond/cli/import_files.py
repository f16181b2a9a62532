"""`gammond import`: match files from elsewhere, into one player's collection."""

import asyncio
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from gammond.archive.library import Imported, Library
from gammond.cli.errors import CommandError
from gammond.cli.library import open_library
from gammond.cli.match_files import Charset, read_start
from gammond.cli.options import with_settings
from gammond.cli.progress import progress_bar
from gammond.formats.reading import MAX_FILE_BYTES
from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.runtime.settings import Settings

_SUFFIXES = (".mat", ".txt", ".xg", ".sgf", ".json", ".oldmoves")


@with_settings("database_url")
def import_files(
    settings: Settings,
    files: Annotated[
        list[Path], typer.Argument(help="Match files, or folders of them; - for standard input.")
    ],
    owner: Annotated[str, typer.Option(help="The account that the matches will belong to.")],
    share: Annotated[bool, typer.Option("--share", help="Let anyone see them.")] = False,
    charset: Charset = None,
) -> None:
    """Check match files against the rules and store them, unrated. A bad file stops no other."""
    if not (found := list(_files_in(files))):
        raise CommandError(f"Found no file that ends in {', '.join(_SUFFIXES)}.")
    tally = asyncio.run(_import_all(settings, found, owner, share, charset))
    print(f"{tally['new']} imported, {tally['known']} already there, {tally['refused']} refused.")
    if tally["refused"]:
        raise typer.Exit(1)


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for found in sorted(path.rglob("*")):
            hidden = found.name.startswith(".")  # macOS leaves a "._" file beside each real one
            if found.suffix.lower() in _SUFFIXES and found.is_file() and not hidden:
                yield found


async def _import_all(
    settings: Settings, files: Sequence[Path], name: str, share: bool, charset: str | None
) -> Counter[str]:
    tally: Counter[str] = Counter()
    async with open_library(settings) as library:
        owner = await library.player(name)
        with progress_bar("Importing") as progress:
            for done, path in enumerate(files):
                progress(done, len(files))
                try:
                    match, is_new, warnings = await _import_one(
                        library, owner, path, share, charset
                    )
                except CommandError as error:
                    tally["refused"] += 1
                    print(printable(str(error)), file=sys.stderr)
                    continue
                tally["new" if is_new else "known"] += 1
                for warning in warnings:
                    print(printable(f"Warning: {path}: {warning}"), file=sys.stderr)
                print(printable(f"{path}: {'' if is_new else 'already '}match {match.id}"))
    return tally


async def _import_one(
    library: Library, owner: Account, path: Path, share: bool, charset: str | None
) -> Imported:
    try:
        data = read_start(path, MAX_FILE_BYTES + 1)
        return await library.add(owner, data, share=share, charset=charset)
    except Refusal as refusal:
        if refusal.reason is Reason.NEEDS_ACCOUNT:
            raise
        raise CommandError(f"{path}: {refusal}") from None
