"""`gammond verify`: checking a match's dice without trusting the server."""

import re
from http.client import HTTPException
from pathlib import Path
from typing import Annotated
from urllib.request import urlopen

import typer

from gammond.cli.errors import CommandError
from gammond.cli.match_files import read_start
from gammond.formats.positions import first_state
from gammond.formats.reading import MatchFileError
from gammond.formats.reading.charsets import decode
from gammond.formats.reading.record import MARKER, parse_record
from gammond.formats.reading.text import shortened
from gammond.formats.verify import verify_record
from gammond.formats.xgid import format_xgid
from gammond.runtime.wording import plural

MAX_RECORD_MB = 32
_MAX_RECORD_BYTES = MAX_RECORD_MB * 1024 * 1024
_TIMEOUT_SECONDS = 30
_MATCH_PAGE = re.compile(r"(?<!/api/v1)/matches/([0-9]+)/?(?:[?#].*)?$")


def verify(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE_OR_URL", help="A JSON match record, its address, or the match's page."
        ),
    ],
    commitment: Annotated[
        list[str] | None, typer.Option(help="A commitment that you noted during play. Repeatable.")
    ] = None,
    nonce: Annotated[
        list[str] | None, typer.Option(help="A nonce that you gave during play. Repeatable.")
    ] = None,
) -> None:
    """Check that a match's rolls follow from its seeds, and are the rolls that were played."""
    try:
        text = decode(_load(source))
        if not MARKER.search(text):
            raise CommandError(
                f"{source}: This is not a JSON match record, and only that holds the dice seeds. "
                "Give the address of the match's page, or the file from /api/v1/matches/ID."
            )
        record = parse_record(text)
    except MatchFileError as error:
        raise CommandError(f"{source}: {error}") from None
    verification = verify_record(record, commitment or (), nonce or ())
    if record.terms.setup:
        xgid = format_xgid(first_state(record.terms))
        typer.echo(f"Game 1 began from a set position, which no seed vouches for: {xgid}")
    for number, rolls in verification.checked.items():
        one = "Game {game}: 1 roll follows from the committed seed."
        other = "Game {game}: {number} rolls follow from the committed seed."
        typer.echo(plural(rolls, one, other, game=number))
    for number, why in verification.unchecked.items():
        typer.echo(f"Game {number} cannot be checked: {why}.")
    for problem in verification.problems:
        typer.echo(problem)
    if verification.problems:
        raise CommandError("The record failed the check.")
    if not verification.passed:
        raise CommandError("There is nothing to check: no roll has a revealed seed.")
    one, other = "Verified 1 of 1 game.", "Verified {checked} of {number} games."
    typer.echo(plural(len(record.games), one, other, checked=len(verification.checked)))


def _load(source: str) -> bytes:
    if source.lower().startswith(("http://", "https://")):
        data = _fetch(_MATCH_PAGE.sub(r"/api/v1/matches/\1", source))
    else:
        data = read_start(Path(source), _MAX_RECORD_BYTES + 1)
    if len(data) > _MAX_RECORD_BYTES:
        raise CommandError(f"{source}: The record is over the limit of {MAX_RECORD_MB} MB.")
    return data


def _fetch(url: str) -> bytes:
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            return bytes(response.read(_MAX_RECORD_BYTES + 1))
    except (OSError, HTTPException, ValueError) as error:
        raise CommandError(f"Cannot fetch {url}: {shortened(str(error), 200)}") from None
