"""The lobby's side of the hosts: it hears each milestone once, from a host or from the journal."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

from cachetools import LRUCache

from gammond.cluster.hosting import rows_of
from gammond.cluster.messages import Milestone
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer
from gammond.matches.policies import Policies
from gammond.matches.retelling import milestones_of
from gammond.model.facts import MilestoneReached
from gammond.model.layout import Layout, NodeRole
from gammond.runtime.bus import Bus
from gammond.runtime.tasks import Tasks, through_outage
from gammond.store.database import Database
from gammond.store.rereading import changed_since

_MATCHES_REMEMBERED = 200_000
_MARGIN = timedelta(minutes=1)
"""For what a host had yet to send when it was last heard, and for clocks that differ."""


class Milestones:
    def __init__(
        self, node: Node, database: Database, policies: Policies, tasks: Tasks, bus: Bus
    ) -> None:
        self._node = node
        self._database = database
        self._policies = policies
        self._tasks = tasks
        self._bus = bus
        self._is_open = asyncio.Event()
        self._since = datetime.now(UTC)
        self._hosts: list[Peer] = []
        self._latest: LRUCache[int, tuple[int, int]] = LRUCache(_MATCHES_REMEMBERED)
        """By match, the `seq` and the time of the last milestone."""
        self._rereading: asyncio.Task[None] | None = None
        node.answer(Milestone, self._hear)
        node.on_layout(self._layout_changed)

    def begin(self) -> None:
        """The lobby is about to read from the database all that came before."""
        self._since = datetime.now(UTC)

    def open(self) -> None:
        self._is_open.set()

    def seq_of(self, match_id: int) -> None:
        """The lobby hears of no turn."""

    def catching_up(self, match_id: int) -> asyncio.Task[None] | None:
        return self._rereading if self._rereading and not self._rereading.done() else None

    async def _hear(self, host: Peer, message: Milestone) -> None:
        await self._is_open.wait()
        rows = rows_of(message.milestone.change)
        for gateway in filter(None, map(self._node.peers.get, message.followers)):
            gateway.tell(rows)
        self._publish(message.milestone)

    def _publish(self, milestone: MilestoneReached) -> None:
        match_id, last = milestone.change.info.id, milestone.change.transitions[-1]
        if last.number > self._latest.get(match_id, (0, 0))[0]:
            self._latest[match_id] = last.number, last.entry.at_ms
            self._bus.publish(milestone)

    def _layout_changed(self, before: Layout) -> None:
        for host in self._hosts:
            if not self._node.layout.has(host.id):
                unheard = timedelta(seconds=time.monotonic() - host.heard_at)
                since = datetime.now(UTC) - unheard - _MARGIN
                self._rereading = self._tasks.spawn(self._reread(since, after=self._rereading))
        self._hosts = list(self._node.peers_in(NodeRole.HOST))

    async def _reread(self, since: datetime, after: asyncio.Task[None] | None) -> None:
        await self._is_open.wait()
        if after:
            await asyncio.wait([after])
        await through_outage(lambda: self._retell(max(since, self._since)))

    async def _retell(self, since: datetime) -> None:
        for summary in await changed_since(self._database, since):
            _, heard_ms = self._latest.get(summary.id, (0, 0))
            if summary.changed_at.timestamp() * 1000 > heard_ms + 0.5:
                for milestone in await milestones_of(self._database, self._policies, summary):
                    if milestone.change.transitions[-1].entry.at_ms >= since.timestamp() * 1000:
                        self._publish(milestone)
