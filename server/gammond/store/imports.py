"""Matches from elsewhere. Each belongs to whoever imported it, and names no account."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, delete, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.formats.fingerprint import fingerprint
from gammond.formats.journal import FORMAT_VERSION, encode_terms
from gammond.formats.reading import MatchFileError, read_match_file
from gammond.rules.journal import MatchLog
from gammond.rules.match import Match
from gammond.store.database import Database
from gammond.store.history import Page, page_of
from gammond.store.matches import SUMMARIES, MatchStatus, MatchSummary, summary_of
from gammond.store.recording import JournalRow, insert_journal, journal_row
from gammond.store.tables.base import could_be_id, now
from gammond.store.tables.matches import games, imports, journal, matches

MAX_ACTIONS = 25_000
"""SQLite has one writer, so this bounds how long a move can wait for an import."""
_ROWS_PER_WRITE = 200
_UNDECIDED = dict.fromkeys(("winner", "points", "level", "ending"))

Values = dict[str, Any]
T = TypeVar("T")


class Prepared(NamedTuple):
    """A match file as the rows of four tables, which lack only the match's id."""

    match: Values
    source: Values
    games: list[Values]
    journal: list[JournalRow]
    warnings: tuple[str, ...]


def prepare(data: bytes, charset: str | None = None) -> Prepared | MatchFileError:
    """All the computing of an import, for a worker process, which returns a refusal as a value."""
    try:
        log, warnings = read_match_file(data, charset)
    except MatchFileError as error:
        return error
    if len(log.entries) > MAX_ACTIONS:
        return MatchFileError(f"The match has over {MAX_ACTIONS:,} rolls, plays and other actions.")
    match, game_rows, journal_rows = Match.start(log.terms), {}, []
    for transition in log.replay():
        match = transition.after
        journal_rows.append(journal_row(0, transition))
        if game := match.game:
            result = game.result._asdict() if game.result else _UNDECIDED
            game_rows[game.number] = {
                "number": game.number,
                "seed": log.seeds.get(game.number),
                **result,
            }
    winner, ending = match.outcome or (None, None)
    summary = {
        "format_version": FORMAT_VERSION,
        "terms": encode_terms(replace(log.terms, rated=False)),
        "first_o": 0,
        "status": MatchStatus.IMPORTED,
        "score0": match.score[0],
        "score1": match.score[1],
        "winner": winner,
        "ending": ending,
        "started_at": _start_of(log),
    }
    source = {"fingerprint": fingerprint(log), "players": log.players, "tags": dict(log.tags)}
    return Prepared(summary, source, list(game_rows.values()), journal_rows, warnings)


async def add_import(database: Database, owner_id: int, prepared: Prepared) -> tuple[int, bool]:
    """The match's id, and whether it is new to this owner."""
    if known := await _find_twin(database, owner_id, prepared):
        return known, False
    try:
        async with database.transaction() as connection:
            return await _insert(connection, owner_id, prepared), True
    except IntegrityError:
        if known := await _find_twin(database, owner_id, prepared):  # another process was quicker
            return known, False
        raise


async def imports_of(
    database: Database, owner_id: int, *, before: int | None = None, limit: int = 20
) -> Page[MatchSummary]:
    """The last to be imported comes first."""
    query = SUMMARIES.where(imports.c.owner_id == owner_id)
    if before is not None:
        query = query.where(imports.c.match_id < before)
    async with database.transaction() as connection:
        rows = await connection.execute(query.order_by(imports.c.match_id.desc()).limit(limit + 1))
        return page_of([summary_of(row) for row in rows], limit, lambda match: match.id)


async def set_shared(database: Database, owner_id: int, match_id: int, shared: bool) -> bool:
    """False if the owner has no such import."""
    if not could_be_id(match_id):
        return False
    async with database.transaction() as connection:
        changed = update(imports).where(_is_owned(owner_id, match_id)).values(shared=shared)
        return bool((await connection.execute(changed)).rowcount)


async def delete_import(database: Database, owner_id: int, match_id: int) -> bool:
    """With its analysis. False if the owner has no such import."""
    if not could_be_id(match_id):
        return False
    async with database.transaction() as connection:
        removed = await connection.execute(delete(imports).where(_is_owned(owner_id, match_id)))
        if not removed.rowcount:
            return False
        for column in (journal.c.match_id, games.c.match_id, matches.c.id):
            await connection.execute(delete(column.table).where(column == match_id))
    return True


def _is_owned(owner_id: int, match_id: int) -> ColumnElement[bool]:
    return (imports.c.owner_id == owner_id) & (imports.c.match_id == match_id)


def _start_of(log: MatchLog) -> datetime:
    """A file with no date, or with one that no database could hold, is dated by its import."""
    start = log.started_at
    if start is None or not 1900 < start.year < 3000:
        return now()
    return start.replace(tzinfo=start.tzinfo or UTC).astimezone(UTC)


async def _find_twin(database: Database, owner_id: int, prepared: Prepared) -> int | None:
    query = select(imports.c.match_id).where(
        imports.c.owner_id == owner_id, imports.c.fingerprint == prepared.source["fingerprint"]
    )
    async with database.transaction() as connection:
        match_id: int | None = await connection.scalar(query)
    return match_id


async def _insert(connection: AsyncConnection, owner_id: int, prepared: Prepared) -> int:
    summary = prepared.match | {"changed_at": now()}
    inserted = await connection.execute(insert(matches).returning(matches.c.id), summary)
    match_id: int = inserted.scalar_one()
    this_match = {"match_id": match_id}
    await connection.execute(insert(imports), prepared.source | this_match | {"owner_id": owner_id})
    for game_rows in _in_parts(prepared.games):
        await connection.execute(insert(games), [row | this_match for row in game_rows])
    for journal_rows in _in_parts(prepared.journal):
        await insert_journal(connection, [(match_id, *row[1:]) for row in journal_rows])
    return match_id


def _in_parts(rows: list[T]) -> list[list[T]]:
    """One part to a statement keeps the event loop free."""
    return [rows[start : start + _ROWS_PER_WRITE] for start in range(0, len(rows), _ROWS_PER_WRITE)]
