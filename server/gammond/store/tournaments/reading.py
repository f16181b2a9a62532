"""Reading one tournament, and finding those that need their director."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Boolean, bindparam, case, exists, func, select, union

from gammond.formats.journal import KINDS
from gammond.model.accounts import Kind
from gammond.model.pairings import Slot
from gammond.model.tournaments import (
    Act,
    Entrant,
    Heading,
    LogLine,
    MatchState,
    Tournament,
    TournamentStatus,
)
from gammond.rules.actions import Departure, Move
from gammond.rules.rating import LIVE_POOL, pool_of
from gammond.rules.terms import Seat
from gammond.store.database import Database
from gammond.store.matches import SUMMARIES, MatchStatus, MatchSummary, summary_of
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, Moment, could_be_id, now
from gammond.store.tables.correspondence import holidays
from gammond.store.tables.matches import journal, matches, ratings
from gammond.store.tables.moderation import bans
from gammond.store.tables.tournaments import entries, log, pairings, tournaments
from gammond.store.tournaments.rows import HEADINGS, heading_of, meeting_of

UNDER_WAY = tournaments.c.status.in_([TournamentStatus.OPEN, TournamentStatus.RUNNING])

_ID, _NOW = bindparam("id", type_=Id), bindparam("now", type_=Moment)
_HEADING = HEADINGS.where(tournaments.c.id == _ID)
_PAIRINGS = select(pairings).where(pairings.c.tournament_id == _ID)
_IN_POOL = (ratings.c.user_id == users.c.id) & (ratings.c.pool == bindparam("pool"))
_LIVE_ENTRANTS, _POOL_ENTRANTS = (
    select(
        entries.c.user_id,
        users.c.name,
        entries.c.number,
        case((entries.c.seed.is_(None), rating), else_=entries.c.rating),
        *entries.c["nonce", "seed", "late", "withdrawn", "place", "is_champion"],
        users.c.display_name,
    )
    .join_from(entries, users)
    .outerjoin(ratings, _IN_POOL)
    .where(entries.c.tournament_id == _ID)
    .order_by(entries.c.number)
    for rating in (users.c.rating, func.coalesce(ratings.c.rating, users.c.initial_rating))
)
_MATCHES = select(
    *matches.c["id", "score0", "score1"],
    matches.c.status.in_([MatchStatus.FINISHED, MatchStatus.VOID]).cast(Boolean),
    *matches.c["winner", "saved_why", "blamed"],
).where(matches.c.tournament_id == _ID)
_LAST_PLAY = select(func.max(matches.c.changed_at)).where(matches.c.tournament_id == _ID)
_STAMP = select(tournaments.c.version, _LAST_PLAY.scalar_subquery()).where(tournaments.c.id == _ID)
_DUE = union(
    select(tournaments.c.id).where(
        tournaments.c.status == TournamentStatus.OPEN, tournaments.c.starts_at <= _NOW
    ),
    select(pairings.c.tournament_id).where(pairings.c.deadline <= _NOW),
)


async def find_heading(database: Database, tournament_id: int) -> Heading | None:
    if not could_be_id(tournament_id):
        return None
    row = (await database.execute(_HEADING, {"id": tournament_id})).first()
    return heading_of(row) if row else None


async def load(database: Database, tournament_id: int) -> Tournament | None:
    """In this order, a change between the reads leaves nothing named that is not there."""
    if (heading := await find_heading(database, tournament_id)) is None:
        return None
    this = {"id": tournament_id}
    meetings = [meeting_of(row) for row in await database.execute(_PAIRINGS, this)]
    pool = pool_of(heading.plan.terms)
    query = _LIVE_ENTRANTS if pool == LIVE_POOL else _POOL_ENTRANTS
    entrants = [Entrant(*row) for row in await database.execute(query, this | {"pool": pool})]
    played = {
        match_id: MatchState((first, second), is_over, winner, why and Departure(why), blamed)
        for match_id, first, second, is_over, winner, why, blamed in await database.execute(
            _MATCHES, this
        )
    }
    return Tournament(
        heading,
        {entrant.user_id: entrant for entrant in entrants},
        {meeting.pairing.slot: meeting for meeting in meetings},
        played,
    )


async def stamp_of(database: Database, tournament_id: int) -> str | None:
    """Changes with the tournament, and with the score or state of any of its matches."""
    if not could_be_id(tournament_id):
        return None
    row = (await database.execute(_STAMP, {"id": tournament_id})).first()
    return f"{row[0]}-{row[1].timestamp() if row[1] else 0}" if row else None


async def read_log(database: Database, tournament_id: int) -> list[LogLine]:
    query = select(*log.c[LogLine._fields]).where(log.c.tournament_id == tournament_id)
    return [
        LogLine(*row)._replace(act=Act(row.act), slot=row.slot and Slot.parse(row.slot))
        for row in await database.execute(query.order_by(log.c.id))
    ]


async def barred_from(database: Database, tournament_id: int) -> set[int]:
    """Those of its entrants and its director who are banned or deleted."""
    people = union(
        select(entries.c.user_id).where(entries.c.tournament_id == tournament_id),
        select(tournaments.c.director_id).where(tournaments.c.id == tournament_id),
    )
    banned = exists().where(bans.c.user_id == users.c.id, bans.c.ends_at > now())
    query = select(users.c.id).where(
        users.c.id.in_(people), (users.c.kind == Kind.DELETED) | banned
    )
    return set((await database.execute(query)).scalars())


async def seats_that_moved(database: Database, match_id: int) -> set[Seat]:
    query = select(journal.c.seat).where(
        journal.c.match_id == match_id, journal.c.kind == KINDS[Move], journal.c.automatic.is_(None)
    )
    return set((await database.execute(query.distinct())).scalars())


async def was_around(database: Database, user_id: int, match_id: int) -> bool:
    """Whether a player has been logged in at any time since a match began, or is on holiday."""
    began = select(matches.c.started_at).where(matches.c.id == match_id).scalar_subquery()
    came, left = users.c.last_login_at, users.c.last_logout_at
    stayed = (came.is_not(None) & left.is_(None)) | (left < came) | (left >= began)
    stayed |= users.c.kind == Kind.HOUSE_BOT
    on_holiday = exists().where(holidays.c.user_id == user_id, holidays.c.began_ms.is_not(None))
    query = select(users.c.id).where(users.c.id == user_id, stayed | on_holiday)
    return (await database.execute(query)).first() is not None


async def matches_played(database: Database, tournament_id: int) -> list[MatchSummary]:
    query = SUMMARIES.where(
        matches.c.tournament_id == tournament_id, matches.c.status != MatchStatus.VOID
    )
    return [summary_of(row) for row in await database.execute(query.order_by(matches.c.id))]


async def under_way(database: Database, user_id: int | None = None) -> Sequence[int]:
    """The ids of all that are open or running, or of those that a user enters or directs."""
    query = select(tournaments.c.id).where(UNDER_WAY)
    if user_id is not None:
        entered = select(entries.c.tournament_id).where(entries.c.user_id == user_id)
        query = query.where(tournaments.c.id.in_(entered) | (tournaments.c.director_id == user_id))
    return (await database.execute(query)).scalars().all()


async def due_at(database: Database, moment: datetime) -> Sequence[int]:
    """The ids of those whose start or one of whose deadlines has come."""
    return (await database.execute(_DUE, {"now": moment})).scalars().all()


async def count_directed(database: Database, director_id: int) -> int:
    query = select(func.count()).where(tournaments.c.director_id == director_id, UNDER_WAY)
    count: int = (await database.execute(query)).scalar_one()
    return count
