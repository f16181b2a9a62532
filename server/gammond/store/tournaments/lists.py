"""Lists of tournaments. One that is by link only is listed for its own people alone."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select

from gammond.model.tournaments import Listed, Placing, TournamentStatus
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.tournaments import entries, tournaments
from gammond.store.tournaments.rows import HEADINGS, AnyRow, heading_of

_others = entries.alias()
_ENTRANTS = select(func.count()).where(_others.c.tournament_id == tournaments.c.id)
_LISTED = HEADINGS.add_columns(_ENTRANTS.scalar_subquery().label("entrants")).order_by(
    tournaments.c.id.desc()
)
_IS_PUBLIC = tournaments.c.key.is_(None)


async def listed(
    database: Database,
    statuses: Sequence[TournamentStatus],
    viewer_id: int | None,
    before: int | None,
    limit: int,
) -> list[Listed]:
    """Newest first."""
    entered = select(entries.c.tournament_id).where(entries.c.user_id == viewer_id)
    is_own = (tournaments.c.director_id == viewer_id) | tournaments.c.id.in_(entered)
    query = _LISTED.where(tournaments.c.status.in_(statuses), _IS_PUBLIC | is_own)
    if before:
        query = query.where(tournaments.c.id < before)
    return await _with_champions(database, (await database.execute(query.limit(limit))).all())


async def placings(database: Database, user_id: int, limit: int) -> list[Placing]:
    """Newest first."""
    query = (
        _LISTED.add_columns(entries.c.place, entries.c.is_champion)
        .join(entries, entries.c.tournament_id == tournaments.c.id)
        .where(entries.c.user_id == user_id, entries.c.place.is_not(None), _IS_PUBLIC)
    )
    rows = (await database.execute(query.limit(limit))).all()
    return [
        Placing(tournament, row.place, row.is_champion)
        for tournament, row in zip(await _with_champions(database, rows), rows, strict=True)
    ]


async def _with_champions(database: Database, rows: Sequence[AnyRow]) -> list[Listed]:
    champions: defaultdict[int, list[str]] = defaultdict(list)
    if finished := [row.id for row in rows if row.status == TournamentStatus.FINISHED]:
        query = select(entries.c.tournament_id, users.c.name).join_from(entries, users)
        query = query.where(entries.c.tournament_id.in_(finished), entries.c.is_champion)
        for tournament_id, name in await database.execute(query.order_by(entries.c.seed)):
            champions[tournament_id].append(name)
    return [Listed(heading_of(row), row.entrants, champions[row.id]) for row in rows]
