"""Whose turn it is in each correspondence match, and until when. Times are of the uptime."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, delete, func, insert, or_, select, update

from gammond.formats.journal import decode_terms
from gammond.model.accounts import Account
from gammond.model.correspondence import Glance
from gammond.model.views import TableInfo
from gammond.rules.journal import Transition
from gammond.rules.rating import Standing
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.checkpoints import record_checkpoints
from gammond.store.database import Database, Transaction
from gammond.store.matches import MatchStatus, SeatResult
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id, could_be_id
from gammond.store.tables.correspondence import holidays, turns
from gammond.store.tables.matches import matches, ratings, seats
from gammond.store.uptime import note_uptime


class Leave(NamedTuple):
    """A holiday that is under way."""

    began_ms: int
    ends_ms: int

    def covers(self, since_ms: int, until_ms: int) -> int:
        """How much of that time is holiday."""
        return max(0, min(until_ms, self.ends_ms) - max(since_ms, self.began_ms))


class Correspondent(NamedTuple):
    account: Account
    standing: Standing
    leave: Leave | None
    since_ms: int | None
    """From when the match has waited for this player; None if it does not."""


class Turn(NamedTuple):
    info: TableInfo
    seq: int
    score: tuple[int, int]
    awaited_id: int
    since_ms: int
    due_ms: int
    leaves: tuple[Leave | None, Leave | None]
    glance: Glance


_MATCH, _USER = bindparam("match", type_=Id), bindparam("user", type_=Id)
_INSERT = insert(turns)
_UPDATE = update(turns).where(turns.c.match_id == _MATCH)
_DELETE = delete(turns).where(turns.c.match_id == _MATCH)
_CORRESPONDENTS = (
    ACCOUNTS.add_columns(
        *ratings.c["rating", "experience"], *holidays.c["began_ms", "ends_ms"], turns.c.since_ms
    )
    .select_from(users)
    .outerjoin(ratings, (ratings.c.user_id == users.c.id) & (ratings.c.pool == bindparam("pool")))
    .outerjoin(holidays, holidays.c.user_id == users.c.id)
    .outerjoin(turns, (turns.c.match_id == _MATCH) & (turns.c.awaited_id == users.c.id))
    .where(users.c.id.in_([bindparam("first", type_=Id), bindparam("second", type_=Id)]))
)
_player0, _player1 = users.alias(), users.alias()
_holiday0, _holiday1 = holidays.alias(), holidays.alias()
_TURNS = (
    select(
        turns,
        *matches.c["terms", "first_o", "player0_id", "player1_id", "score0", "score1"],
        matches.c.tournament_id,
        _player0.c.name.label("name0"),
        _player1.c.name.label("name1"),
        _holiday0.c.began_ms.label("began0"),
        _holiday0.c.ends_ms.label("ends0"),
        _holiday1.c.began_ms.label("began1"),
        _holiday1.c.ends_ms.label("ends1"),
    )
    .join_from(turns, matches)
    .join(_player0, _player0.c.id == matches.c.player0_id)
    .join(_player1, _player1.c.id == matches.c.player1_id)
    .outerjoin(_holiday0, _holiday0.c.user_id == matches.c.player0_id)
    .outerjoin(_holiday1, _holiday1.c.user_id == matches.c.player1_id)
)
_IS_OWN = (
    (seats.c.user_id == _USER)
    & (seats.c.result == SeatResult.OPEN)
    & (seats.c.match_id == turns.c.match_id)
)
_OWN_TURNS = _TURNS.join(seats, _IS_OWN)
_IS_OPEN = select(turns.c.seq).join(seats, _IS_OWN).where(turns.c.match_id == _MATCH)
_DUE = (
    select(turns.c.match_id)
    .outerjoin(holidays, holidays.c.user_id == turns.c.awaited_id)
    .where(
        turns.c.due_ms <= bindparam("now"),
        or_(holidays.c.began_ms.is_(None), turns.c.due_ms <= holidays.c.began_ms),
    )
    .order_by(turns.c.due_ms)
)


async def record_turn(
    transaction: Transaction,
    match_id: int,
    player_ids: tuple[int, int],
    transitions: Sequence[Transition],
    now_ms: int,
) -> None:
    """Store where `transitions` leave a match. One that is between games is due at once."""
    await record_checkpoints(transaction, match_id, transitions)
    last = transitions[-1]
    match = last.after
    if match.outcome:
        await transaction.execute(_DELETE, {"match": match_id})
        return
    flag = match.next_flag()
    assert flag is not None
    assert match.game is not None
    row = {
        "awaited_id": player_ids[flag[1]],
        "seq": last.number,
        "since_ms": now_ms,
        "due_ms": now_ms + flag[0] if match.game_in_play else 0,
        "glance": Glance.of(match.game),
    }
    if transitions[0].number == 1:
        await transaction.execute(_INSERT, row | {"match_id": match_id})
    else:
        await transaction.execute(_UPDATE, row | {"match": match_id})
    await note_uptime(transaction, now_ms)


async def correspondents(
    database: Database, match_id: int, player_ids: tuple[int, int], pool: str
) -> tuple[Correspondent, Correspondent]:
    """By seat."""
    first, second = player_ids
    asked = {"match": match_id, "first": first, "second": second, "pool": pool}
    found = {}
    for row in await database.execute(_CORRESPONDENTS, asked):
        *account, rating, experience, began_ms, ends_ms, since_ms = row
        player = account_of(account)
        standing = (
            Standing(player.initial_rating) if rating is None else Standing(rating, experience)
        )
        leave = _leave(began_ms, ends_ms)
        found[row[0]] = Correspondent(player, standing, leave, since_ms)
    return found[first], found[second]


async def turns_of(database: Database, user_id: int) -> list[Turn]:
    return [_turn(row) for row in await database.execute(_OWN_TURNS, {"user": user_id})]


async def newest_turns(database: Database, limit: int) -> list[Turn]:
    is_open = matches.c.correspondence & (matches.c.status == MatchStatus.PLAYING)
    query = _TURNS.where(is_open).order_by(matches.c.id.desc()).limit(limit)
    return [_turn(row) for row in await database.execute(query)]


async def count_open(database: Database, user_id: int) -> int:
    query = select(func.count()).select_from(seats).join(turns, _IS_OWN)
    count: int = (await database.execute(query, {"user": user_id})).scalar_one()
    return count


async def is_open_for(database: Database, match_id: int, user_id: int) -> bool:
    if not could_be_id(match_id):
        return False
    return bool((await database.execute(_IS_OPEN, {"match": match_id, "user": user_id})).first())


async def awaiting(database: Database, user_id: int) -> Sequence[int]:
    """The matches that wait for a player, the most urgent first."""
    query = select(turns.c.match_id, turns.c.due_ms).where(turns.c.awaited_id == user_id)
    rows = sorted(await database.execute(query), key=lambda row: row.due_ms)
    return [row.match_id for row in rows]


async def earliest_due(database: Database) -> int | None:
    """None if no match is open."""
    due_ms: int | None = (await database.execute(select(func.min(turns.c.due_ms)))).scalar()
    return due_ms


async def overdue(database: Database, now_ms: int) -> Sequence[int]:
    return (await database.execute(_DUE, {"now": now_ms})).scalars().all()


def _leave(began_ms: int | None, ends_ms: int) -> Leave | None:
    return None if began_ms is None else Leave(began_ms, ends_ms)


def _turn(row: Row[*tuple[Any, ...]]) -> Turn:
    names, ids = (row.name0, row.name1), (row.player0_id, row.player1_id)
    return Turn(
        TableInfo(
            row.match_id, names, ids, decode_terms(row.terms), row.first_o, row.tournament_id
        ),
        row.seq,
        (row.score0, row.score1),
        row.awaited_id,
        row.since_ms,
        row.due_ms,
        (_leave(row.began0, row.ends0), _leave(row.began1, row.ends1)),
        Glance(*row.glance),
    )
