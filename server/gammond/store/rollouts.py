"""The queue of rollouts.

A worker takes one round of a rollout, and then puts it at the back of the queue. A round is stored
only on top of the one before it, so a worker that was overtaken or cancelled changes nothing.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, insert, select, update

from gammond.store.database import Database
from gammond.store.jobs import QUOTA_PERIOD
from gammond.store.tables.base import could_be_id, now
from gammond.store.tables.rollouts import rollouts


class RolloutState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class StoredRollout(NamedTuple):
    id: int
    requested_at: datetime
    xgid: str
    plays: list[Any]
    truncated: bool
    trials: int
    state: str
    trials_done: int
    tallies: list[Any]
    error: str | None


_COLUMNS = [rollouts.c[name] for name in StoredRollout._fields]
_PENDING = rollouts.c.state.in_([RolloutState.QUEUED, RolloutState.RUNNING])


async def add(
    database: Database,
    user_id: int,
    xgid: str,
    plays: Sequence[object],
    *,
    truncated: bool,
    trials: int,
) -> StoredRollout:
    asked = {"xgid": xgid, "plays": plays, "truncated": truncated, "trials": trials}
    fresh = {"state": RolloutState.QUEUED, "trials_done": 0, "tallies": [], "free_at": now()}
    row = insert(rollouts).values(user_id=user_id, requested_at=now(), **asked, **fresh)
    async with database.transaction() as connection:
        return StoredRollout(*(await connection.execute(row.returning(*_COLUMNS))).one())


async def count_requests(database: Database, user_id: int) -> int:
    """Those that count against a user's quota: a failure is not the user's fault."""
    query = select(func.count()).where(
        rollouts.c.user_id == user_id,
        rollouts.c.requested_at > now() - QUOTA_PERIOD,
        rollouts.c.state != RolloutState.FAILED,
    )
    return (await database.execute(query)).scalar() or 0


async def find(database: Database, user_id: int, rollout_id: int) -> StoredRollout | None:
    row = (await database.execute(select(*_COLUMNS).where(_own(user_id, rollout_id)))).first()
    return StoredRollout(*row) if row else None


async def latest(
    database: Database, user_id: int, xgid: str | None, limit: int
) -> list[StoredRollout]:
    query = select(*_COLUMNS).where(rollouts.c.user_id == user_id)
    if xgid is not None:
        query = query.where(rollouts.c.xgid == xgid)
    rows = await database.execute(query.order_by(rollouts.c.id.desc()).limit(limit))
    return [StoredRollout(*row) for row in rows]


async def cancel(database: Database, user_id: int, rollout_id: int) -> None:
    pending = update(rollouts).where(_own(user_id, rollout_id), _PENDING)
    await database.execute(pending.values(state=RolloutState.CANCELLED))


async def claim(database: Database, duration: timedelta) -> StoredRollout | None:
    """The rollout that has waited longest for a round. Others leave it alone for `duration`."""
    while True:
        is_free = _PENDING & (rollouts.c.free_at <= now())
        first = select(rollouts.c.id).where(is_free).order_by(rollouts.c.free_at).limit(1)
        if (rollout_id := (await database.execute(first)).scalar()) is None:
            return None
        take = update(rollouts).where(rollouts.c.id == rollout_id, is_free)
        take = take.values(state=RolloutState.RUNNING, free_at=now() + duration)
        async with database.transaction() as connection:
            if row := (await connection.execute(take.returning(*_COLUMNS))).first():
                return StoredRollout(*row)


async def add_round(
    database: Database, claimed: StoredRollout, trials: int, tallies: Sequence[object]
) -> None:
    done = claimed.trials_done + trials
    state = RolloutState.DONE if done >= claimed.trials else RolloutState.RUNNING
    await _hand_back(database, claimed, state=state, trials_done=done, tallies=tallies)


async def release(database: Database, claimed: StoredRollout) -> None:
    await _hand_back(database, claimed)


async def fail(database: Database, claimed: StoredRollout, error: str) -> None:
    await _hand_back(database, claimed, state=RolloutState.FAILED, error=error)


async def _hand_back(database: Database, claimed: StoredRollout, **values: object) -> None:
    unchanged = update(rollouts).where(
        rollouts.c.id == claimed.id, rollouts.c.trials_done == claimed.trials_done, _PENDING
    )
    await database.execute(unchanged.values(free_at=now(), **values))


def _own(user_id: int, rollout_id: int) -> ColumnElement[bool]:
    storable = rollout_id if could_be_id(rollout_id) else 0
    return (rollouts.c.id == storable) & (rollouts.c.user_id == user_id)
