"""Writing what happened at tables: journal rows, and the summaries and ratings that follow."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, TypeAlias

import asyncpg
from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.formats.journal import FORMAT_VERSION, encode_action, encode_terms
from gammond.formats.position_key import standing_key
from gammond.model.views import Accepted, AuditNote
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.rating import LIVE_POOL, RatingCalculation, Standing, pool_of, rate
from gammond.rules.terms import SEATS, Seat
from gammond.store.audit import add_entry
from gammond.store.match_notifications import record_notifications
from gammond.store.matches import MatchStatus, SeatResult
from gammond.store.ratings import change_rating, count_in_pool
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id
from gammond.store.tables.finding import invitations, offers
from gammond.store.tables.matches import games, journal, matches, seats
from gammond.store.tournaments.writing import attach_match
from gammond.store.turns import record_turn

RATED_RESULT = "result"
"""The reason of the rating changes that a match's result causes."""

JournalRow: TypeAlias = tuple[object, ...]
"""Values in the order of the table's columns."""

# Every table waits while the writer works, so its statements are built once.
_INSERT_JOURNAL = {
    dialect.name: str(insert(journal).compile(dialect=dialect()))
    for dialect in (postgresql.asyncpg.dialect, sqlite.aiosqlite.dialect)
}
_MATCH, _USER = bindparam("match", type_=Id), bindparam("user", type_=Id)
_INSERT_MATCH = insert(matches).returning(matches.c.id)
_INSERT_SEAT, _INSERT_GAME = insert(seats), insert(games)
_UPDATE_MATCH = update(matches).where(matches.c.id == _MATCH)
_UPDATE_SEAT = update(seats).where(seats.c.user_id == _USER, seats.c.match_id == _MATCH)
_UPDATE_GAME = update(games).where(games.c.match_id == _MATCH, games.c.number == bindparam("game"))
_LOCK_USERS = (
    select(users.c.id)
    .where(users.c.id.in_(bindparam("users", expanding=True)))
    .order_by(users.c.id)
    .with_for_update(key_share=True)
)
_COUNT_RESULT = (
    update(users)
    .where(users.c.id == _USER)
    .values(
        wins=users.c.wins + bindparam("won"),
        losses=users.c.losses + bindparam("lost"),
        abandoned=users.c.abandoned + bindparam("left"),
    )
    .returning(users.c.rating, users.c.experience)
)


class MatchWrite(NamedTuple):
    """All that one command caused at one table."""

    match_id: int | None
    """None for a match that starts with this write."""
    player_ids: tuple[int, int]
    first_o: Seat
    transitions: Sequence[Transition]
    seeds: Mapping[int, bytes]
    """For the games that start with this write, by number."""
    absent_since_ms: int | None = None
    """For a match that this write leaves saved: from when its days are counted."""
    audit: AuditNote | None = None
    """For a verdict of the staff."""
    accepted: Accepted | None = None
    """For a match that starts with this write."""
    uptime_ms: int | None = None
    """For a correspondence match: when the next decision begins."""


class Receipt(NamedTuple):
    match_id: int
    rating: RatingCalculation | None = None


async def record(connection: AsyncConnection, writes: Sequence[MatchWrite]) -> list[Receipt]:
    """Store a batch in the caller's transaction. Ratings change in the order of the batch."""
    await _lock_players(connection, writes)
    ids = [write.match_id or await _insert_match(connection, write) for write in writes]
    rows = [
        journal_row(match_id, transition)
        for match_id, write in zip(ids, writes, strict=True)
        for transition in write.transitions
    ]
    await insert_journal(connection, rows)
    for match_id, write in zip(ids, writes, strict=True):
        await record_notifications(connection, match_id, write.player_ids, write.transitions)
        if write.uptime_ms is not None:
            await record_turn(
                connection, match_id, write.player_ids, write.transitions, write.uptime_ms
            )
    return [
        Receipt(match_id)
        if is_routine(write.transitions)
        else await _summarise(connection, match_id, write)
        for match_id, write in zip(ids, writes, strict=True)
    ]


def journal_only(writes: Sequence[MatchWrite]) -> list[Receipt] | None:
    """The receipts of a batch that needs nothing but journal rows; None for any other batch."""
    receipts = [
        Receipt(w.match_id)
        for w in writes
        if w.match_id and w.uptime_ms is None and is_routine(w.transitions)
    ]
    return receipts if len(receipts) == len(writes) else None


async def append(driver: asyncpg.Connection, writes: Sequence[MatchWrite]) -> None:
    """Commit a `journal_only` batch to Postgres, atomically and in one round trip.

    It goes straight to the driver, because SQLAlchemy would add a BEGIN and a COMMIT.
    """
    rows = [
        journal_row(write.match_id, transition)
        for write in writes
        if write.match_id
        for transition in write.transitions
    ]
    await driver.executemany(_INSERT_JOURNAL["postgresql"], rows)


async def insert_journal(connection: AsyncConnection, rows: list[JournalRow]) -> None:
    await connection.exec_driver_sql(_INSERT_JOURNAL[connection.dialect.name], rows)


async def is_recorded(connection: AsyncConnection, write: MatchWrite, receipt: Receipt) -> bool:
    first = write.transitions[0]
    query = select(journal.c.at_ms).where(
        journal.c.match_id == receipt.match_id, journal.c.number == first.number
    )
    return bool(await connection.scalar(query) == first.entry.at_ms)


def journal_row(match_id: int, transition: Transition) -> JournalRow:
    action, at_ms, charged_ms, automatic = transition.entry
    kind, seat, detail = encode_action(action)
    key = standing_key(transition.after)
    return match_id, transition.number, kind, seat, detail, automatic, at_ms, charged_ms, key


def status_of(match: Match) -> MatchStatus:
    if match.outcome:
        return MatchStatus.VOID if match.outcome.ending is Ending.VOID else MatchStatus.FINISHED
    if match.adjournment is None:
        return MatchStatus.PLAYING
    return MatchStatus.SETTLED if match.is_settled else MatchStatus.SAVED


def _moment(transition: Transition) -> datetime:
    return _at(transition.entry.at_ms)


def _at(unix_ms: int) -> datetime:
    return datetime.fromtimestamp(unix_ms / 1000, UTC)


def is_routine(commit: Sequence[Transition]) -> bool:
    """Whether no game starts or ends, and the match neither stops nor resumes."""
    for transition in commit:
        if transition.game_result or type(transition.action) is actions.StartGame:
            return False
    after = transition.after
    return not (commit[0].before.adjournment or after.adjournment or after.outcome)


async def _lock_players(connection: AsyncConnection, writes: Sequence[MatchWrite]) -> None:
    """Those who get a result, in one order, so that the batches of two hosts cannot deadlock."""
    ended = [write for write in writes if write.transitions[-1].after.outcome]
    if ended and connection.dialect.name == "postgresql":
        user_ids = [user_id for write in ended for user_id in write.player_ids]
        await connection.execute(_LOCK_USERS, {"users": user_ids})


async def _insert_match(connection: AsyncConnection, write: MatchWrite) -> int:
    first = write.transitions[0]
    started_at, accepted = _moment(first), write.accepted or Accepted()
    inserted = await connection.execute(
        _INSERT_MATCH,
        {
            **({"id": accepted.match_id} if accepted.match_id else {}),
            "format_version": FORMAT_VERSION,
            "terms": encode_terms(first.before.terms),
            "correspondence": first.before.terms.correspondence,
            "tournament_id": accepted.tournament_id,
            "first_o": write.first_o,
            "player0_id": write.player_ids[0],
            "player1_id": write.player_ids[1],
            "status": MatchStatus.PLAYING,
            "started_at": started_at,
            "changed_at": started_at,
        },
    )
    match_id: int = inserted.scalar_one()
    shared = {"match_id": match_id, "result": SeatResult.OPEN, "started_at": started_at}
    await connection.execute(
        _INSERT_SEAT,
        [
            {"user_id": write.player_ids[seat], "opponent_id": write.player_ids[1 - seat], **shared}
            for seat in SEATS
        ],
    )
    for table, used in ((invitations, accepted.invitation), (offers, accepted.offer)):
        if used is not None:
            await connection.execute(delete(table).where(table.c.id == used))
    if accepted.tournament_id:
        await attach_match(connection, accepted, write.player_ids, match_id)
    return match_id


async def _summarise(connection: AsyncConnection, match_id: int, write: MatchWrite) -> Receipt:
    if write.audit:
        await add_entry(connection, write.audit)
    for transition in write.transitions:
        game = transition.after.game
        if game and isinstance(transition.action, actions.StartGame):
            row = {"match_id": match_id, "number": game.number, "seed": write.seeds[game.number]}
            await connection.execute(_INSERT_GAME, row)
        elif game and (result := transition.game_result):
            this_game = {"match": match_id, "game": game.number}
            await connection.execute(_UPDATE_GAME, this_game | result._asdict())
    before, last = write.transitions[0].before, write.transitions[-1]
    after = last.after
    if after.adjournment or after.score != before.score or status_of(after) != status_of(before):
        await _update_summary(connection, match_id, write)
    if after.outcome and after.outcome.winner is not None and not after.terms.setup:
        return Receipt(match_id, await _credit(connection, match_id, write, after.outcome.winner))
    return Receipt(match_id)


async def _update_summary(connection: AsyncConnection, match_id: int, write: MatchWrite) -> None:
    before, last = write.transitions[0].before, write.transitions[-1]
    match = last.after
    outcome, adjournment = match.outcome, match.adjournment
    await connection.execute(
        _UPDATE_MATCH,
        {
            "match": match_id,
            "status": status_of(match),
            "score0": match.score[0],
            "score1": match.score[1],
            "winner": outcome and outcome.winner,
            "ending": outcome and outcome.ending,
            "blamed": adjournment.blamed if adjournment else None,
            "saved_why": adjournment.why if adjournment else None,
            "changed_at": _moment(last),
            "absent_since": _at(write.absent_since_ms) if write.absent_since_ms else None,
        },
    )
    changed = [
        {"user": write.player_ids[seat], "match": match_id, "result": result}
        for seat in SEATS
        if (result := seat_result(match, seat)) != seat_result(before, seat)
    ]
    if changed:
        await connection.execute(_UPDATE_SEAT, changed)


def seat_result(match: Match, seat: Seat) -> SeatResult:
    if match.outcome is None:
        return SeatResult.SETTLED if status_of(match) is MatchStatus.SETTLED else SeatResult.OPEN
    if match.outcome.winner is None:
        return SeatResult.VOID if match.outcome.ending is Ending.VOID else SeatResult.DRAWN
    if match.terms.setup:
        return SeatResult.UNCOUNTED
    return SeatResult.WON if match.outcome.winner == seat else SeatResult.LOST


def is_abandoned(ending: Ending | None, *, while_saved: bool) -> bool:
    """Whether a loss came from leaving: the match expired, or the absent player's flag fell."""
    return ending == Ending.ABANDONED or (ending == Ending.TIMEOUT and while_saved)


async def _credit(
    connection: AsyncConnection, match_id: int, write: MatchWrite, winner: Seat
) -> RatingCalculation | None:
    """Count the win and the loss and, in a rated match, move both ratings."""
    last = write.transitions[-1]
    winner_id, loser_id = write.player_ids[winner], write.player_ids[1 - winner]
    ending = last.after.outcome and last.after.outcome.ending
    abandoned = is_abandoned(ending, while_saved=last.before.adjournment is not None)
    counts = {
        winner_id: {"won": 1, "lost": 0, "left": 0},
        loser_id: {"won": 0, "lost": 1, "left": int(abandoned)},
    }
    standings = {}
    for user_id, values in counts.items():
        row = await connection.execute(_COUNT_RESULT, {"user": user_id, **values})
        standings[user_id] = Standing(*row.one())
    if not last.after.terms.rated:
        return None
    if (pool := pool_of(last.after.terms)) != LIVE_POOL:
        for user_id, n in counts.items():
            standings[user_id] = await count_in_pool(connection, user_id, pool, n["won"], n["lost"])
    rating = rate(standings[winner_id], standings[loser_id], last.after.terms.length)
    for user_id, change in ((winner_id, rating.winner), (loser_id, rating.loser)):
        await change_rating(
            connection, user_id, match_id, pool, RATED_RESULT, change, _moment(last)
        )
    return rating
