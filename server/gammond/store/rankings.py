"""Players in order of rating. Guests and deleted accounts have no rank."""

from datetime import timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, literal, select, tuple_

from gammond.model.accounts import Account, Kind
from gammond.rules.rating import LIVE_POOL, PROVISIONAL_BELOW
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.database import Database
from gammond.store.planning import planned_afresh
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.accounts import users
from gammond.store.tables.base import now
from gammond.store.tables.matches import rating_changes, ratings

_HAS_RANK = users.c.kind.in_([Kind.REGISTERED, Kind.HOUSE_BOT])
_IS_HOUSE_BOT = users.c.kind == Kind.HOUSE_BOT
_MAX_RANK = 2**31
ACTIVE_FOR = timedelta(days=90)


class Board(StrEnum):
    PEOPLE = "people"
    """Those who have lately finished a rated match, and are not marked."""
    BOTS = "bots"
    ALL = "all"


class Place(NamedTuple):
    """A point in the ranking, from which it can be read on without counting from the top."""

    rank: int
    rating: float
    id: int


class Ranked(NamedTuple):
    rank: int
    rating: float
    id: int
    name: str
    experience: int
    wins: int
    losses: int
    is_bot: bool
    display_name: str | None
    provisional: bool

    @property
    def place(self) -> Place:
        return Place(self.rank, self.rating, self.id)


class PoolRating(NamedTuple):
    pool: str
    rating: float
    experience: int
    wins: int
    losses: int


class _Pool:
    """The queries of one ranking. The live ratings are kept with the accounts."""

    def __init__(self, name: str) -> None:
        self._name, is_live = name, name == LIVE_POOL
        self.source = source = (users if is_live else ratings).c
        # Of two equal ratings the newer account comes first, which is the order of the index.
        self.order = source.rating, users.c.id if is_live else ratings.c.user_id
        record = source.experience, source.wins, source.losses
        about = (
            *users.c["is_bot", "display_name"],
            (source.experience < PROVISIONAL_BELOW) & ~_IS_HOUSE_BOT,
        )
        query = select(*self.order, users.c.name, *record, *about)
        if not is_live:
            query = query.join_from(ratings, users).where(ratings.c.pool == name)
        self._players = query.where(_HAS_RANK)

    def players(self, min_experience: int, board: Board = Board.ALL) -> Select[*tuple[Any, ...]]:
        experienced = self.source.experience >= min_experience
        if board is Board.ALL:
            return self._players.where(experienced)
        unmarked = self._players.where(users.c.marked_at.is_(None))
        if board is Board.BOTS:  # a house bot's first rating means something
            return unmarked.where(users.c.is_bot, experienced | _IS_HOUSE_BOT)
        change = rating_changes.c
        last_result = (
            select(change.at)
            .where(change.user_id == users.c.id, change.pool == self._name)
            .where(change.reason == RATED_RESULT)
            .order_by(change.id.desc())
            .limit(1)
        )
        is_active = last_result.scalar_subquery() >= now() - ACTIVE_FOR
        return unmarked.where(~users.c.is_bot, experienced, is_active)


async def top(
    database: Database,
    count: int,
    *,
    min_experience: int,
    after: Place | None = None,
    pool: str = LIVE_POOL,
    board: Board = Board.ALL,
) -> list[Ranked]:
    """The best `count` players, or those that follow `after`."""
    if after is None:
        return await ranks(
            database, 1, count, min_experience=min_experience, pool=pool, board=board
        )
    ranking = _Pool(pool)
    below = tuple_(*ranking.order) < _key(after.rating, after.id)
    query = ranking.players(min_experience, board).where(below).limit(count)
    return await _list(database, ranking, query, first_rank=after.rank + 1)


async def ranks(
    database: Database,
    first: int,
    last: int,
    *,
    min_experience: int,
    pool: str = LIVE_POOL,
    board: Board = Board.ALL,
) -> list[Ranked]:
    """The players from rank `first` to rank `last`, both included. Ranks start at 1."""
    first, last = max(first, 1), min(last, _MAX_RANK)
    if first > last:
        return []
    ranking = _Pool(pool)
    query = ranking.players(min_experience, board).offset(first - 1).limit(last - first + 1)
    return await _list(database, ranking, query, first)


async def rank_of(database: Database, user_id: int, *, min_experience: int) -> Ranked | None:
    """None for a player who is not ranked. It counts those above, so keep it off busy pages."""
    ranking = _Pool(LIVE_POOL)
    ranked = ranking.players(min_experience)
    async with database.transaction() as connection:
        row = (await connection.execute(ranked.where(users.c.id == user_id))).first()
        if row is None:
            return None
        above = ranked.where(tuple_(*ranking.order) > _key(row.rating, row.id))
        count = await connection.execute(above.with_only_columns(func.count()))
        return Ranked(count.scalar_one() + 1, *row)


async def ratings_of(database: Database, user_id: int) -> list[PoolRating]:
    """In each pool but the live one in which the player has a result."""
    query = select(*ratings.c[PoolRating._fields]).where(
        ratings.c.user_id == user_id, ratings.c.experience > 0
    )
    return [PoolRating(*row) for row in await database.execute(query.order_by(ratings.c.pool))]


async def search(database: Database, prefix: str, limit: int) -> list[Account]:
    """The players whose names begin with `prefix`, in any letter case, by name."""
    if not (prefix.isascii() and prefix.isprintable()):
        return []
    named = users.c.name_key.startswith(prefix.lower(), autoescape=True)
    query = ACCOUNTS.where(_HAS_RANK, named).order_by(users.c.name_key).limit(limit)
    async with planned_afresh(database) as connection:
        return [account_of(row) for row in await connection.execute(query)]


def _key(rating: float, user_id: int) -> ColumnElement[tuple[float, int]]:
    return tuple_(literal(rating, users.c.rating.type), literal(user_id, users.c.id.type))


async def _list(
    database: Database, ranking: _Pool, query: Select[*tuple[Any, ...]], first_rank: int
) -> list[Ranked]:
    async with database.transaction() as connection:
        rows = await connection.execute(query.order_by(*(each.desc() for each in ranking.order)))
        return [Ranked(rank, *row) for rank, row in enumerate(rows, first_rank)]
