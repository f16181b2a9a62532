"""The operator's orders on their way to the process that owns the database, and its answers."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from gammond.store.database import Database
from gammond.store.tables.base import now
from gammond.store.tables.moderation import errands

# Nobody waits for an errand this old. A `shutdown` left behind must not stop tomorrow's server.
_LIFETIME = timedelta(minutes=1)


class ErrandState(StrEnum):
    WAITING = "waiting"
    TAKEN = "taken"
    DONE = "done"
    REFUSED = "refused"


class Errand(NamedTuple):
    key: str
    name: str
    arguments: dict[str, object]


_WAITING = errands.c.state == ErrandState.WAITING
_OLDEST = (
    select(errands.c.key).where(_WAITING, errands.c.at > bindparam("since")).order_by(errands.c.at)
)


async def post_errand(database: Database, name: str, arguments: Mapping[str, object]) -> str:
    key = secrets.token_hex(16)
    row = {"key": key, "name": name, "arguments": arguments, "state": ErrandState.WAITING}
    async with database.transaction() as connection:
        await connection.execute(delete(errands).where(errands.c.at < now() - _LIFETIME))
        await connection.execute(insert(errands), row)
    return key


async def take_errand(database: Database) -> Errand | None:
    """The oldest that waits. It is never given out again, so it is carried out at most once."""
    key = (await database.execute(_OLDEST, {"since": now() - _LIFETIME})).scalar()
    if key is None:
        return None
    taken = update(errands).where(errands.c.key == key, _WAITING).values(state=ErrandState.TAKEN)
    rows = await database.execute(taken.returning(*errands.c[Errand._fields]))
    return next((Errand(*row) for row in rows), None)


async def answer_errand(database: Database, key: str, state: ErrandState, answer: str) -> None:
    answered = update(errands).where(errands.c.key == key)
    await database.execute(answered, {"state": state, "answer": answer})


async def errand_progress(database: Database, key: str) -> tuple[ErrandState, str]:
    query = select(errands.c.state, errands.c.answer).where(errands.c.key == key)
    state, answer = (await database.execute(query)).one()
    return ErrandState(state), answer or ""


async def withdraw_errand(database: Database, key: str) -> None:
    await database.execute(delete(errands).where(errands.c.key == key))
