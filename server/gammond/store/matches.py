"""Reading stored matches: their summaries and their journals."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, bindparam, exists, false, func, select, union_all, update

from gammond.formats.journal import FORMAT_VERSION, StoredLog, decode_entry, decode_terms
from gammond.rules.actions import Departure, Ending
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.terms import Seat, Terms
from gammond.store.database import Database
from gammond.store.errors import StoreError
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, could_be_id, now
from gammond.store.tables.matches import (
    VOIDED_RESULT,
    games,
    imports,
    journal,
    matches,
    rating_changes,
    seats,
)

_MOST_SETTLED = 500
ROWS_PER_READ = 1000
_ENTRIES = select(*journal.c["kind", "seat", "detail", "automatic", "at_ms", "charged_ms"])
"""The query whose rows `decode_entry` reads."""
_ENTRIES_AFTER = _ENTRIES.where(
    journal.c.match_id == bindparam("match", type_=Id), journal.c.number > bindparam("after")
).order_by(journal.c.number)


class MatchStatus(StrEnum):
    PLAYING = "playing"
    SAVED = "saved"
    SETTLED = "settled"
    """An unlimited session left between games: finished for history, yet resumable."""
    FINISHED = "finished"
    VOID = "void"
    IMPORTED = "imported"


class SeatResult(StrEnum):
    """How a match stands for one of its players."""

    OPEN = "open"
    SETTLED = "settled"
    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"
    """An unlimited session that was ended level."""
    UNCOUNTED = "uncounted"
    """Played out from a set position, which makes it no win and no loss."""
    VOID = "void"


class MatchSummary(NamedTuple):
    id: int
    players: tuple[str, str]
    player_ids: tuple[int, ...]
    """By seat; empty for an imported match."""
    terms: Terms
    first_o: Seat
    status: MatchStatus
    score: tuple[int, int]
    winner: Seat | None
    ending: Ending | None
    blamed: Seat | None
    saved_why: Departure | None
    started_at: datetime
    changed_at: datetime
    absent_since: datetime | None
    """From when the days of a saved match are counted."""
    owner_id: int | None
    """Who imported the match; None for one played here."""
    shared: bool
    tags: dict[str, str]
    voided: bool = False
    """Whether the staff took its result back. `winner` still says how it was played."""
    tournament_id: int | None = None

    @property
    def is_unfinished(self) -> bool:
        return self.status in (MatchStatus.PLAYING, MatchStatus.SAVED)

    def is_visible_to(self, user_id: int | None) -> bool:
        return self.owner_id is None or self.shared or self.owner_id == user_id


def is_voided(match_id: ColumnElement[int]) -> ColumnElement[bool]:
    change = rating_changes.c
    return exists().where(change.match_id == match_id, change.reason == VOIDED_RESULT)


_first, _second = users.alias("player0"), users.alias("player1")
SUMMARIES = select(
    matches,
    _first.c.name.label("name0"),
    _second.c.name.label("name1"),
    imports.c.owner_id,
    imports.c.shared,
    imports.c.players,
    imports.c.tags,
    is_voided(matches.c.id).label("voided"),
).select_from(
    matches.outerjoin(_first, _first.c.id == matches.c.player0_id)
    .outerjoin(_second, _second.c.id == matches.c.player1_id)
    .outerjoin(imports, imports.c.match_id == matches.c.id)
)
"""The query whose rows `summary_of` reads."""
# One lookup for each result: given both at once, Postgres's reused plan reads a whole history.
_OWN_SEATS = select(seats.c.match_id).where(seats.c.user_id == bindparam("user"))
_LATEST_SETTLED = (
    _OWN_SEATS.where(seats.c.result == SeatResult.SETTLED)
    .order_by(seats.c.match_id.desc())
    .limit(bindparam("most_settled"))
    .subquery()
)
_RESUMABLE = union_all(_OWN_SEATS.where(seats.c.result == SeatResult.OPEN), select(_LATEST_SETTLED))
_UNFINISHED = SUMMARIES.where(matches.c.id.in_(_RESUMABLE)).order_by(matches.c.id.desc())
_UNFINISHED_LIVE = _UNFINISHED.where(matches.c.correspondence.is_not(True))


def summary_of(row: Row[*tuple[Any, ...]]) -> MatchSummary:
    if row.format_version > FORMAT_VERSION:
        raise StoreError(f"match {row.id} was stored by a newer release; upgrade gammond")
    imported = row.owner_id is not None
    return MatchSummary(
        id=row.id,
        players=(row.players[0], row.players[1]) if imported else (row.name0, row.name1),
        player_ids=() if imported else (row.player0_id, row.player1_id),
        terms=decode_terms(row.terms),
        first_o=row.first_o,
        status=MatchStatus(row.status),
        score=(row.score0, row.score1),
        winner=row.winner,
        ending=Ending(row.ending) if row.ending else None,
        blamed=row.blamed,
        saved_why=Departure(row.saved_why) if row.saved_why else None,
        started_at=row.started_at,
        changed_at=row.changed_at,
        absent_since=row.absent_since,
        owner_id=row.owner_id,
        shared=bool(row.shared),
        tags=row.tags or {},
        voided=bool(row.voided),
        tournament_id=row.tournament_id,
    )


async def find_match(database: Database, match_id: int) -> MatchSummary | None:
    if not could_be_id(match_id):
        return None
    row = (await database.execute(SUMMARIES.where(matches.c.id == match_id))).first()
    return summary_of(row) if row else None


async def is_correspondence(database: Database, match_id: int) -> bool:
    """Whether that is a correspondence match that was played here, finished or not."""
    query = select(matches.c.correspondence).where(matches.c.id == match_id)
    return could_be_id(match_id) and bool((await database.execute(query)).scalar())


async def unfinished_matches(database: Database, user_id: int) -> list[MatchSummary]:
    """All of a player's matches in play or saved, and the latest settled ones; newest first."""
    values = {"user": user_id, "most_settled": _MOST_SETTLED}
    return [summary_of(row) for row in await database.execute(_UNFINISHED, values)]


async def unfinished_live_matches(database: Database, user_id: int) -> list[MatchSummary]:
    """Those of `unfinished_matches` that are not played by correspondence."""
    values = {"user": user_id, "most_settled": _MOST_SETTLED}
    return [summary_of(row) for row in await database.execute(_UNFINISHED_LIVE, values)]


async def unfinished_between(database: Database, user_id: int, opponent_id: int) -> int | None:
    """The id of the match between two players that is in play or saved, if there is one."""
    query = select(seats.c.match_id).where(
        seats.c.user_id == user_id,
        seats.c.opponent_id == opponent_id,
        seats.c.result == SeatResult.OPEN,
    )
    match_id: int | None = (await database.execute(query)).scalar()
    return match_id


async def saved_before(database: Database, moment: datetime) -> Sequence[int]:
    query = select(matches.c.id).where(
        matches.c.status == MatchStatus.SAVED, matches.c.absent_since < moment
    )
    return (await database.execute(query)).scalars().all()


async def save_interrupted(database: Database) -> None:
    """At start-up: the live matches left in play are saved, and nobody is to blame."""
    moment = now()
    await database.execute(
        update(matches)
        .where(matches.c.correspondence == false(), matches.c.status == MatchStatus.PLAYING)
        .values(
            status=MatchStatus.SAVED,
            saved_why=Departure.RESTART,
            changed_at=moment,
            absent_since=moment,
        )
    )


async def journal_length(database: Database, match_id: int) -> int:
    query = select(func.max(journal.c.number)).where(journal.c.match_id == match_id)
    return (await database.execute(query)).scalar() or 0


async def entries_after(database: Database, match_id: int, seq: int) -> list[Entry]:
    stored = await database.execute(_ENTRIES_AFTER, {"match": match_id, "after": seq})
    return [decode_entry(*row) for row in stored]


async def load_log(database: Database, summary: MatchSummary) -> MatchLog:
    return (await load_stored_log(database, summary)).decode()


async def load_stored_log(database: Database, summary: MatchSummary) -> StoredLog:
    """The whole match, with the seeds of its ended games only."""
    revealed = select(games.c.number, games.c.seed).where(
        games.c.match_id == summary.id, games.c.ending.is_not(None), games.c.seed.is_not(None)
    )
    # Seeds first: a game that ends between the reads then only lacks its seed.
    seeds = {row.number: row.seed for row in await database.execute(revealed)}
    rows = await journal_rows(database, [summary.id])
    heading = MatchLog(
        summary.players, summary.terms, (), seeds, summary.id, summary.started_at, summary.tags
    )
    return StoredLog(heading, rows[summary.id])


async def journal_rows(
    database: Database, ids: Collection[int]
) -> dict[int, list[tuple[Any, ...]]]:
    """By match. They are read in parts, to keep the event loop free."""
    query = _ENTRIES.add_columns(journal.c.match_id).order_by(journal.c.match_id, journal.c.number)
    found: dict[int, list[tuple[Any, ...]]] = {match_id: [] for match_id in ids}
    read = 0
    while ids := [match_id for match_id in ids if len(found[match_id]) == read]:
        first, read = read + 1, read + max(1, ROWS_PER_READ // len(ids))
        part = query.where(journal.c.match_id.in_(ids), journal.c.number.between(first, read))
        for row in await database.execute(part):
            found[row[-1]].append(row[:-1])
    return found
