"""`gammond db`: upgrade, check, backup, restore and copy."""

import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, TypeVar, cast

import typer

from gammond.cli.errors import CommandError
from gammond.cli.options import with_settings
from gammond.cli.progress import progress_bar
from gammond.model.text import printable
from gammond.runtime.settings import Settings
from gammond.runtime.wording import plural
from gammond.store.database import Database
from gammond.store.maintenance import loading
from gammond.store.maintenance.backup_file import read_backup, write_backup
from gammond.store.maintenance.check import check_database
from gammond.store.maintenance.contents import Progress, contents_of

T = TypeVar("T")

app = typer.Typer(help="Upgrade, check, back up, restore or copy a database.", no_args_is_help=True)

_STANDARD_STREAM = Path("-")


@app.command()
@with_settings("database_url")
def upgrade(settings: Settings) -> None:
    """Bring the database to this release's schema. Stop the server first."""
    before, after = _run("Upgrading", settings.database_url, lambda db, _: loading.upgrade(db))
    if before == after:
        print(f"The schema is already {after}.")
    else:
        print(f"Upgraded the schema from {before or 'nothing'} to {after}.")


@app.command()
@with_settings("database_url")
def check(settings: Settings) -> None:
    """Replay every match and recompute every rating. The server may be running."""
    findings = _run("Checking", settings.database_url, check_database)
    for problem in findings.problems:
        print(printable(problem))
    matches = plural(findings.matches, "1 match", "{number} matches")
    accounts = plural(findings.users, "1 account", "{number} accounts")
    print(f"Checked {matches} and {accounts}.")
    if findings.problems:
        raise CommandError(
            plural(len(findings.problems), "found 1 problem", "found {number} problems")
        )


@app.command()
@with_settings("database_url")
def backup(
    settings: Settings,
    file: Annotated[Path, typer.Argument(help="A new file; - for standard output.")],
) -> None:
    """Write everything to one file, which holds secrets. The server may be running."""

    async def work(database: Database, progress: Progress) -> int:
        async with contents_of(database) as contents:
            await write_backup(contents, output, progress)
            return contents.row_count

    with _new_file(file) as output:
        rows = _run("Backing up", settings.database_url, work)
    print(f"Backed up {_rows(rows)}.", file=sys.stderr if file == _STANDARD_STREAM else None)


@app.command()
@with_settings("database_url")
def restore(
    settings: Settings,
    file: Annotated[Path, typer.Argument(help="A backup; - for standard input.")],
) -> None:
    """Fill an empty database from a backup. Unfinished games are void; their matches go on."""
    with _existing_file(file) as source:
        contents = read_backup(source)
        voided = _run(
            "Restoring",
            settings.database_url,
            lambda database, progress: loading.restore(contents, database, progress),
        )
    games = plural(voided, "1 unfinished game", "{number} unfinished games")
    print(f"Restored {_rows(contents.row_count)}, and voided {games}.")


@app.command()
def copy(
    source: Annotated[str, typer.Argument(help="The URL of a database whose server is stopped.")],
    target: Annotated[str, typer.Argument(help="The URL of an empty database.")],
) -> None:
    """Copy everything, as from SQLite to Postgres. Afterwards, serve only the copy."""

    async def work(original: Database, progress: Progress) -> int:
        async with _opened(target) as database:
            return await loading.copy(original, database, progress)

    print(f"Copied {_rows(_run('Copying', source, work))}.")


def _rows(count: int) -> str:
    return plural(count, "1 row", "{number} rows")


def _run(title: str, url: str, work: Callable[[Database, Progress], Awaitable[T]]) -> T:
    async def run(progress: Progress) -> T:
        async with _opened(url) as database:
            return await work(database, progress)

    with progress_bar(title) as progress:
        return asyncio.run(run(progress))


@asynccontextmanager
async def _opened(url: str) -> AsyncIterator[Database]:
    database = Database(url)
    try:
        yield database
    finally:
        await database.close()


@contextmanager
def _new_file(path: Path) -> Iterator[BufferedIOBase]:
    """Only its owner can read the file, and it gets its name only once it is whole."""
    try:
        if path == _STANDARD_STREAM:
            if sys.stdout.isatty():
                raise CommandError("a backup is binary: send it to a file or a pipe")
            yield cast(BufferedIOBase, sys.stdout.buffer)
            sys.stdout.flush()
            return
        if path.exists():
            raise CommandError(f"{path} already exists")
        descriptor, partial = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(partial).rename(path)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _existing_file(path: Path) -> Iterator[BufferedIOBase]:
    try:
        if path == _STANDARD_STREAM:
            yield cast(BufferedIOBase, sys.stdin.buffer)
        else:
            with path.open("rb") as file:
                yield file
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from None
