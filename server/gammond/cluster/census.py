"""Keeping the layout true. Every process reads it, and any may strike out one that has died.

A process is struck out only while its lock is free, so a wrong guess costs a restart, never a move.
"""

import asyncio
import time
from collections.abc import Callable

import structlog

from gammond.cluster import metrics
from gammond.cluster.node import Node
from gammond.cluster.peer import SILENT_SECONDS, Peer
from gammond.model.layout import Layout, NodeId
from gammond.runtime.errors import Outage
from gammond.runtime.tasks import at_most
from gammond.store import layout
from gammond.store.database import Database
from gammond.store.membership import given_up
from gammond.store.ownership import end_silent_owners

log = structlog.get_logger()

_RETRY_SECONDS = 0.01
_QUICK_SECONDS = 0.1
_SLOW_SECONDS = 2


class Census:
    def __init__(self, node: Node, database: Database, lock_timeout_seconds: float) -> None:
        self._node = node
        self._database = database
        self._patience = lock_timeout_seconds
        self._unlocked_since: dict[NodeId, float] = {}

    async def change(self, change: Callable[[Layout], Layout | None]) -> None:
        """Raises `DatabaseInUse` if this process has been struck out."""
        me = self._node.me
        await self._adopt(
            await layout.change_layout(
                self._database, lambda seen: change(seen) if seen.has(me.id) else None
            )
        )

    async def join(self) -> None:
        me = self._node.me
        earlier = await layout.read_layout(self._database)
        await self._adopt(await layout.change_layout(self._database, lambda seen: seen.joined(me)))
        for member in earlier.members:
            if not self._node.layout.has(member.id):  # the lobby that this one replaces
                await layout.end_sessions(self._database, member.id)

    async def leave(self) -> None:
        """Once Postgres has seen this process's lock go, and so has finished its last write."""
        me = self._node.me.id
        while (latest := await self._without(me)).has(me):  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS)
        await self._node.adopt(latest)

    async def refresh(self) -> None:
        await self._adopt(await layout.read_layout(self._database))

    async def run(self) -> None:
        """Until cancelled, or until this process finds itself struck out."""
        node, read_at = self._node, time.monotonic()
        while True:
            async with at_most(_QUICK_SECONDS):
                await node.is_behind.wait()
            suspects = [p for p in node.peers.values() if p.is_silent or not p.has_database]
            if suspects or node.is_behind.is_set() or time.monotonic() - read_at > _SLOW_SECONDS:
                node.is_behind.clear()
                try:
                    async with asyncio.timeout(self._patience):
                        await self.refresh()
                        await self._judge(suspects)
                except (Outage, TimeoutError):
                    self._unlocked_since.clear()
                read_at = time.monotonic()

    async def until_given_up(self) -> None:
        """For a process that has the broker, and cannot read the layout."""
        await self._node.is_struck_out.wait()
        raise given_up(self._node.me)

    async def _adopt(self, latest: Layout) -> None:
        if not latest.has(self._node.me.id):
            raise given_up(self._node.me)
        await self._node.adopt(latest)

    async def _judge(self, suspects: list[Peer]) -> None:
        living = await layout.living(self._database) if suspects else set()
        now, earlier = time.monotonic(), self._unlocked_since
        unlocked = [peer for peer in suspects if peer.id not in living]
        self._unlocked_since = {peer.id: earlier.get(peer.id, now) for peer in unlocked}
        if any(peer.id in living and not peer.has_database for peer in suspects):
            await end_silent_owners(self._database)  # it may have been cut off within a statement
        for peer in suspects:
            if self._is_cut_off(peer):
                await layout.end_sessions(self._database, peer.id)
                await self._strike_out(peer)
            elif peer in unlocked and now - self._unlocked_since[peer.id] >= self._grace(peer):
                await self._strike_out(peer)

    def _unheard_seconds(self, peer: Peer) -> float:
        """Only the time in which the broker worked for us counts."""
        if self._node.silent_seconds > SILENT_SECONDS:
            return 0
        return time.monotonic() - max(peer.heard_at, self._node.hearing_since)

    def _grace(self, peer: Peer) -> float:
        """After Postgres restarts, the living need a moment to take their locks again."""
        return SILENT_SECONDS if self._unheard_seconds(peer) > SILENT_SECONDS else self._patience

    def _is_cut_off(self, peer: Peer) -> bool:
        """It has the database, but not the broker that most of us have."""
        peers = self._node.peers.values()
        hearing = 1 + sum(not each.is_silent for each in peers)
        return 2 * hearing > len(peers) + 1 and self._unheard_seconds(peer) > 2 * self._patience

    async def _without(self, node: NodeId) -> Layout:
        """The layout still has the node if its lock is held."""
        return await layout.change_layout(
            self._database, lambda seen: seen.without(node) if seen.has(node) else None, node
        )

    async def _strike_out(self, peer: Peer) -> None:
        latest = await self._without(peer.id)
        if not (latest.has(peer.id) or peer.is_lost):
            log.warning("process given up", role=peer.role, node=peer.id)
            metrics.BURIALS.labels(peer.role).inc()
            await self._adopt(latest)
            await layout.end_sessions(self._database, peer.id)
