"""A gateway's side of play: it follows the matches of its sessions, and replays their rows."""

import asyncio
from contextlib import suppress

from gammond.cluster.hosting import rows_of
from gammond.cluster.messages import Follow, Rows, Unfollow
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer
from gammond.cluster.remote_matches import ask_host
from gammond.gateway.fan_out import FanOut
from gammond.model.facts import MatchChanged
from gammond.model.layout import Layout, shard_of
from gammond.rules.journal import Transition
from gammond.rules.match import apply
from gammond.runtime.errors import Unreachable
from gammond.runtime.tasks import Tasks


class Following:
    def __init__(self, node: Node, fan_out: FanOut, tasks: Tasks) -> None:
        self._node = node
        self._fan_out = fan_out
        self._tasks = tasks
        self._behind: set[int] = set()
        self._catching_up: dict[int, asyncio.Task[None]] = {}
        fan_out.on_first, fan_out.on_last = self._catch_up, self._unfollow
        node.on(Rows, self._rows)
        node.on(MatchChanged, self._correspondence_changed)
        node.on_layout(self._layout_changed)

    def seq_of(self, match_id: int) -> int | None:
        feed = self._fan_out.feeds.get(match_id)
        return feed.seq if feed and match_id not in self._catching_up else None

    def catching_up(self, match_id: int) -> asyncio.Task[None] | None:
        return self._catching_up.get(match_id)

    def _rows(self, peer: Peer, rows: Rows) -> None:
        if (feed := self._fan_out.feeds.get(rows.match_id)) is None:
            return
        seq, match = feed.seq, feed.match
        if rows.first > seq + 1:
            self._catch_up(rows.match_id)
            return
        transitions = []
        for entry in rows.entries[seq + 1 - rows.first :]:
            seq, before, match = seq + 1, match, apply(match, entry.action, entry.charged_ms)
            if rows.clocks and entry is rows.entries[-1]:
                match = match._replace(clocks=rows.clocks)
            transitions.append(Transition(seq, entry, before, match))
        if transitions:
            rating = rows.rating if match.outcome else None
            self._fan_out.match_changed(MatchChanged(feed.info, transitions, rating))

    def _correspondence_changed(self, peer: Peer, change: MatchChanged) -> None:
        if change.info.id in self._fan_out.feeds:
            self._rows(peer, rows_of(change))
        else:
            self._fan_out.match_changed(change)

    def _layout_changed(self, before: Layout) -> None:
        if moved := self._node.layout.moved_since(before):
            for match_id in self._fan_out.feeds:
                if shard_of(match_id) in moved:
                    self._catch_up(match_id)

    def _catch_up(self, match_id: int) -> None:
        self._behind.add(match_id)
        if match_id not in self._catching_up:
            self._catching_up[match_id] = self._tasks.spawn(self._follow(match_id))

    async def _follow(self, match_id: int) -> None:
        try:
            while match_id in self._behind and (feed := self._fan_out.feeds.get(match_id)):
                self._behind.remove(match_id)
                with suppress(Unreachable):  # the layout with its next host puts it behind again
                    await ask_host(self._node, match_id, Follow(match_id, feed.seq), patient=True)
        finally:
            self._behind.discard(match_id)
            del self._catching_up[match_id]
        if match_id not in self._fan_out.feeds:
            self._unfollow(match_id)

    def _unfollow(self, match_id: int) -> None:
        if host := self._node.host_of(match_id):
            host.tell(Unfollow(match_id))
