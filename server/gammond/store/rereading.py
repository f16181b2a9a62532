"""What a process reads to make up for another that has died."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import and_, false, func, or_, select

from gammond.model.layout import SHARDS
from gammond.rules.rating import RatingCalculation, Standing, rate
from gammond.runtime.tasks import in_slices
from gammond.store.database import Database
from gammond.store.matches import (
    SUMMARIES,
    MatchStatus,
    MatchSummary,
    SeatResult,
    find_match,
    summary_of,
)
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.matches import matches, rating_changes, seats

_USERS_AT_ONCE = 500
_IS_LIVE = matches.c.correspondence == false()
_PLAYED_HERE = [status for status in MatchStatus if status is not MatchStatus.IMPORTED]


async def reserve_match_id(database: Database) -> int:
    """Postgres only. The id says which host is to start the match."""
    query = select(func.nextval(func.pg_get_serial_sequence(matches.name, matches.c.id.name)))
    return int((await database.execute(query)).scalar_one())


async def rating_of(database: Database, match_id: int) -> RatingCalculation | None:
    """As it was worked out when the match ended."""
    change = rating_changes.c
    query = select(change.user_id, change.rating_before, change.experience_before).where(
        change.match_id == match_id, change.reason == RATED_RESULT
    )
    before = {user_id: Standing(*standing) for user_id, *standing in await database.execute(query)}
    if not before or not (summary := await find_match(database, match_id)):
        return None
    winner, ids = summary.winner or 0, summary.player_ids
    return rate(before[ids[winner]], before[ids[1 - winner]], summary.terms.length)


async def needing_tables(database: Database, shards: Collection[int]) -> Sequence[int]:
    """The live matches in play, and the saved ones in which a clock may run."""
    is_timed = and_(
        matches.c.status == MatchStatus.SAVED,
        matches.c.blamed.is_not(None),
        matches.c.terms["clock"].as_string().is_not(None),
    )
    query = select(matches.c.id).where(
        _IS_LIVE,
        or_(matches.c.status == MatchStatus.PLAYING, is_timed),
        (matches.c.id % SHARDS).in_(shards),
    )
    return (await database.execute(query)).scalars().all()


async def in_play(database: Database) -> list[MatchSummary]:
    """The live ones, oldest first."""
    query = SUMMARIES.where(_IS_LIVE, matches.c.status == MatchStatus.PLAYING)
    rows = await database.execute(query.order_by(matches.c.id))
    return [summary_of(row) async for row in in_slices(rows)]


async def saved_among(database: Database, user_ids: Sequence[int]) -> list[MatchSummary]:
    """The live matches that any of these users could resume."""
    found = []
    for start in range(0, len(user_ids), _USERS_AT_ONCE):
        theirs = select(seats.c.match_id).where(
            seats.c.user_id.in_(user_ids[start : start + _USERS_AT_ONCE]),
            seats.c.result.in_((SeatResult.OPEN, SeatResult.SETTLED)),
        )
        is_saved = matches.c.status != MatchStatus.PLAYING
        query = SUMMARIES.where(_IS_LIVE, is_saved, matches.c.id.in_(theirs))
        found += [summary_of(row) for row in await database.execute(query)]
    return found


async def changed_since(database: Database, moment: datetime) -> list[MatchSummary]:
    """The matches whose status, score or blame has changed, in the order of those changes."""
    query = SUMMARIES.where(
        matches.c.status.in_(_PLAYED_HERE),  # which leads to the index
        matches.c.changed_at >= moment,
    )
    return [summary_of(row) for row in await database.execute(query.order_by(matches.c.changed_at))]
