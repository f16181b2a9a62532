"""The stored layout of a site with several processes, and the locks that show who is alive."""

import secrets
from collections.abc import Callable
from typing import Any, NamedTuple

from sqlalchemy import Row, delete, func, insert, select, text, update

from gammond.model.layout import Layout, Member, NodeId, NodeRole, Shard
from gammond.store.database import Database, Transaction
from gammond.store.errors import DatabaseInUse
from gammond.store.tables.cluster import cluster

# The first keys of advisory locks, whose second key is a node's id.
ALIVE = int.from_bytes(b"gamn")
"""Held by the session on which the node writes."""
TAG = int.from_bytes(b"gamt")
"""Shared by all of the node's sessions."""

_LOCKS = """
    FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
LIVING = text(f"SELECT objid::bigint {_LOCKS} AND classid = {ALIVE}")
_END_SESSIONS = text(
    f"SELECT pg_terminate_backend(pid) {_LOCKS} AND classid = {TAG} AND objid::bigint = :node"
)
_LAYOUT = select(*cluster.c["epoch", "members", "shards"])


class Charter(NamedTuple):
    """What all the processes of a site have in common."""

    secret: bytes
    version: str


async def read_charter(transaction: Transaction) -> Charter | None:
    row = (await transaction.execute(select(cluster.c.secret, cluster.c.version))).first()
    return Charter(*row) if row else None


async def found(transaction: Transaction, version: str) -> Charter:
    """Begin again with no members."""
    charter = Charter(secrets.token_bytes(32), version)
    await transaction.execute(delete(cluster))
    await transaction.execute(insert(cluster), charter._asdict() | Layout()._asdict())
    return charter


async def is_member(transaction: Transaction, node: NodeId) -> bool:
    row = (await transaction.execute(_LAYOUT)).first()
    return row is not None and _layout_of(row).has(node)


async def read_layout(database: Database) -> Layout:
    row = (await database.execute(_LAYOUT)).first()
    if row is None:
        raise DatabaseInUse(f"another gammond has taken over the database at {database}")
    return _layout_of(row)


async def living(database: Database) -> set[NodeId]:
    return set((await database.execute(LIVING)).scalars())


async def change_layout(
    database: Database, change: Callable[[Layout], Layout | None], if_dead: NodeId | None = None
) -> Layout:
    """By compare-and-set, so that a process that freezes here holds nobody up.

    With `if_dead`, nothing changes unless that node's lock is free: it can then write no more.
    """
    while True:
        seen = await read_layout(database)
        if (changed := change(seen)) is None:
            return seen
        statement = update(cluster).where(cluster.c.epoch == seen.epoch).values(changed._asdict())
        if if_dead:
            statement = statement.where(func.pg_try_advisory_xact_lock(ALIVE, if_dead))
        if (await database.execute(statement)).rowcount:
            return changed
        if if_dead:
            return seen


async def end_sessions(database: Database, node: NodeId) -> None:
    """A frozen process would keep the rows that it has locked."""
    await database.execute(_END_SESSIONS, {"node": node})


def _layout_of(row: Row[*tuple[Any, ...]]) -> Layout:
    members = (Member(node, NodeRole(role), leaving) for node, role, leaving in row.members)
    return Layout(row.epoch, tuple(members), tuple(Shard(*each) for each in row.shards))
