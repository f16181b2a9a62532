"""What a player has played here. A page costs the same however deep in a history it lies."""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Select, case, func, select, tuple_, union_all

from gammond.rules.rating import LIVE_POOL
from gammond.store.database import Database
from gammond.store.matches import (
    SUMMARIES,
    MatchStatus,
    MatchSummary,
    SeatResult,
    is_voided,
    summary_of,
)
from gammond.store.planning import planned_afresh
from gammond.store.tables.accounts import users
from gammond.store.tables.base import MAX_ID
from gammond.store.tables.matches import VOIDED_RESULT, matches, rating_changes, seats

T = TypeVar("T")

_LATEST_DAY = date(9999, 12, 30)
"""In some zones the next one ends later than a `datetime` can say."""


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next: int | None
    """Pass it as `before` to get the page that follows; None on the last page."""


def page_of(found: Sequence[T], limit: int, key: Callable[[T], int]) -> Page[T]:
    """From a query for `limit + 1` rows: the extra one shows that there is another page."""
    return Page(list(found[:limit]), key(found[limit - 1]) if len(found) > limit else None)


class Result(StrEnum):
    """How a match stands for the player whose history it is."""

    WON = "won"
    LOST = "lost"
    FINISHED = "finished"
    """Won, lost, or an unlimited session left between games."""
    UNFINISHED = "unfinished"
    VOID = "void"
    """Ended with no winner, or with a result that the staff took back."""


_SEAT_RESULTS = {
    Result.WON: [SeatResult.WON],
    Result.LOST: [SeatResult.LOST],
    Result.FINISHED: [
        SeatResult.WON,
        SeatResult.LOST,
        SeatResult.DRAWN,
        SeatResult.SETTLED,
        SeatResult.UNCOUNTED,
    ],
    Result.UNFINISHED: [SeatResult.OPEN],
}


class MatchFilter(NamedTuple):
    opponent_id: int | None = None
    result: Result | None = None
    since: date | None = None
    until: date | None = None
    """The first and the last day on which a match may have started."""
    zone: tzinfo = UTC
    """In which those days are meant."""


EVERY_MATCH = MatchFilter()


class RatingPoint(NamedTuple):
    id: int
    match_id: int
    opponent: str
    reason: str
    before: float
    after: float
    experience: int
    at: datetime


class HeadToHead(NamedTuple):
    matches: int
    """All that the two have begun, whatever became of them."""
    wins: int
    losses: int


async def matches_of(
    database: Database,
    user_id: int,
    wanted: MatchFilter = EVERY_MATCH,
    *,
    before: int | None = None,
    limit: int = 20,
) -> Page[MatchSummary]:
    """A player's matches, newest first."""
    # The page is chosen from the seats alone, so that only its own matches are joined.
    chosen = _choose_seats(user_id, wanted, before).limit(limit + 1)
    async with planned_afresh(database) as connection:
        ids = (await connection.scalars(chosen)).all()
        page = page_of(ids, limit, int)
        rows = await connection.execute(SUMMARIES.where(matches.c.id.in_(page.items)))
        by_id = {row.id: summary_of(row) for row in rows}
    return Page([by_id[match_id] for match_id in page.items], page.next)


async def latest_results(database: Database, limit: int) -> list[MatchSummary]:
    """Everyone's matches that have a winner, the last to end first."""
    played = matches.c
    decided = played.status == MatchStatus.FINISHED, played.winner.is_not(None)
    query = SUMMARIES.where(*decided, ~is_voided(played.id)).order_by(played.changed_at.desc())
    return [summary_of(row) for row in await database.execute(query.limit(limit))]


async def rating_history(
    database: Database,
    user_id: int,
    *,
    before: int | None = None,
    limit: int = 100,
    pool: str = LIVE_POOL,
) -> Page[RatingPoint]:
    """The changes of a player's rating, newest first."""
    change = rating_changes.c
    played = matches.c
    other_id = case((played.player0_id == user_id, played.player1_id), else_=played.player0_id)
    opponent = (
        select(users.c.name)
        .join(matches, users.c.id == other_id)
        .where(played.id == change.match_id)
    )
    query = select(
        change.id,
        change.match_id,
        opponent.scalar_subquery(),
        change.reason,
        change.rating_before,
        change.rating_after,
        change.experience_after,
        change.at,
    )
    # As a range of the player's index: given an equality, Postgres may walk everyone's changes.
    key, last = tuple_(change.user_id, change.id), (user_id, before or MAX_ID)
    query = query.where(change.user_id >= user_id, key < last, change.pool == pool).order_by(
        change.user_id.desc(), change.id.desc()
    )
    async with planned_afresh(database) as connection:
        rows = await connection.execute(query.limit(limit + 1))
        return page_of([RatingPoint(*row) for row in rows], limit, lambda point: point.id)


async def rating_gains(
    database: Database, user_id: int, match_ids: Sequence[int]
) -> dict[int, float]:
    """What each of these matches did to the player's rating; unrated ones are left out."""
    change = rating_changes.c
    query = (
        select(change.match_id, func.sum(change.rating_after - change.rating_before))
        .where(change.user_id == user_id, change.match_id.in_(match_ids))
        .group_by(change.match_id)
    )
    async with planned_afresh(database) as connection:
        return dict((await connection.execute(query)).all())


async def head_to_head(database: Database, user_id: int, opponent_id: int) -> HeadToHead:
    query = select(
        func.count(),
        func.count().filter(_has_result(user_id, Result.WON)),
        func.count().filter(_has_result(user_id, Result.LOST)),
    ).where(seats.c.user_id == user_id, seats.c.opponent_id == opponent_id)
    async with planned_afresh(database) as connection:
        return HeadToHead(*(await connection.execute(query)).one())


async def count_matches(database: Database, user_id: int) -> int:
    async with planned_afresh(database) as connection:
        counted = await connection.execute(select(func.count()).where(seats.c.user_id == user_id))
        return counted.scalar_one()


def _has_result(user_id: int, result: Result) -> ColumnElement[bool]:
    """A seat keeps the result as it was played; only the rating changes tell of its voiding."""
    if result is not Result.VOID:
        return seats.c.result.in_(_SEAT_RESULTS[result]) & ~is_voided(seats.c.match_id)
    own, change = seats.alias().c, rating_changes.c
    void = union_all(
        select(own.match_id).where(own.user_id == user_id, own.result == SeatResult.VOID),
        select(change.match_id).where(change.user_id == user_id, change.reason == VOIDED_RESULT),
    )
    return seats.c.match_id.in_(void)


def _moment(day: date, time_of_day: time, zone: tzinfo) -> datetime:
    return datetime.combine(min(day, _LATEST_DAY), time_of_day, zone).astimezone(UTC)


def _choose_seats(user_id: int, wanted: MatchFilter, before: int | None) -> Select[Any]:
    seat = seats.c
    query = select(seat.match_id).where(seat.user_id == user_id)
    if wanted.opponent_id is not None:
        query = query.where(seat.opponent_id == wanted.opponent_id)
    if wanted.result:
        query = query.where(_has_result(user_id, wanted.result))
    if wanted.since is None and wanted.until is None:
        query = query if before is None else query.where(seat.match_id < before)
        return query.order_by(seat.match_id.desc())
    # Between dates the order is that of the index on time, which skips what lies outside them.
    if wanted.since:
        query = query.where(seat.started_at >= _moment(wanted.since, time.min, wanted.zone))
    if wanted.until:
        last = time.max.replace(fold=1)  # where clocks go back at midnight, it comes twice
        query = query.where(seat.started_at <= _moment(wanted.until, last, wanted.zone))
    if before is not None:
        then = select(matches.c.started_at).where(matches.c.id == before).scalar_subquery()
        earlier = (seat.started_at < then) | (seat.match_id < before)
        query = query.where(seat.started_at <= then, earlier)
    return query.order_by(seat.started_at.desc(), seat.match_id.desc())
