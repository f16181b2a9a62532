"""Players in order of rating. Guests and deleted accounts have no rank."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, func, literal, select, tuple_

from gammond.model.accounts import Account, Kind
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.database import Database
from gammond.store.planning import planned_afresh
from gammond.store.tables.accounts import users

# Of two equal ratings the newer account comes first, which is the order of the index.
_ORDER = users.c.rating, users.c.id
_PLAYERS = select(
    *_ORDER,
    users.c.name,
    users.c.experience,
    users.c.wins,
    users.c.losses,
    users.c.is_bot,
    users.c.display_name,
)
_MAX_RANK = 2**31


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

    @property
    def place(self) -> Place:
        return Place(self.rank, self.rating, self.id)


async def top(
    database: Database, count: int, *, min_experience: int, after: Place | None = None
) -> list[Ranked]:
    """The best `count` players, or those that follow `after`."""
    if after is None:
        return await ranks(database, 1, count, min_experience=min_experience)
    below = _is_ranked(min_experience) & (tuple_(*_ORDER) < _key(after.rating, after.id))
    return await _list(database, below, first_rank=after.rank + 1, skip=0, count=count)


async def ranks(database: Database, first: int, last: int, *, min_experience: int) -> list[Ranked]:
    """The players from rank `first` to rank `last`, both included. Ranks start at 1."""
    first, last = max(first, 1), min(last, _MAX_RANK)
    if first > last:
        return []
    return await _list(database, _is_ranked(min_experience), first, first - 1, last - first + 1)


async def rank_of(database: Database, user_id: int, *, min_experience: int) -> Ranked | None:
    """None for a player who is not ranked. It counts those above, so keep it off busy pages."""
    ranked = _is_ranked(min_experience)
    async with database.transaction() as connection:
        row = (await connection.execute(_PLAYERS.where(ranked, users.c.id == user_id))).first()
        if row is None:
            return None
        above = select(func.count()).where(ranked, tuple_(*_ORDER) > _key(row.rating, row.id))
        return Ranked((await connection.execute(above)).scalar_one() + 1, *row)


async def search(database: Database, prefix: str, limit: int) -> list[Account]:
    """The players whose names begin with `prefix`, in any letter case, by name."""
    if not (prefix.isascii() and prefix.isprintable()):
        return []
    named = users.c.name_key.startswith(prefix.lower(), autoescape=True)
    query = ACCOUNTS.where(_is_ranked(0), named).order_by(users.c.name_key).limit(limit)
    async with planned_afresh(database) as connection:
        return [account_of(row) for row in await connection.execute(query)]


def _is_ranked(min_experience: int) -> ColumnElement[bool]:
    return and_(
        users.c.experience >= min_experience, users.c.kind.in_([Kind.REGISTERED, Kind.HOUSE_BOT])
    )


def _key(rating: float, user_id: int) -> ColumnElement[tuple[float, int]]:
    return tuple_(literal(rating, users.c.rating.type), literal(user_id, users.c.id.type))


async def _list(
    database: Database, condition: ColumnElement[bool], first_rank: int, skip: int, count: int
) -> list[Ranked]:
    query = _PLAYERS.where(condition).order_by(*(column.desc() for column in _ORDER))
    async with database.transaction() as connection:
        rows = await connection.execute(query.offset(skip).limit(count))
        return [Ranked(rank, *row) for rank, row in enumerate(rows, first_rank)]
