"""A host's side: it answers for its matches, and sends each commit to those who follow it."""

import asyncio
from collections import defaultdict

from gammond.cluster.messages import Follow, MatchCall, Milestone, Ping, Play, Rows, Unfollow
from gammond.cluster.node import Node
from gammond.cluster.peer import SILENT_SECONDS, Peer, PeerLost
from gammond.matches.interface import Matches
from gammond.matches.retelling import commits_in
from gammond.matches.share import Share
from gammond.model.facts import MatchChanged, MilestoneReached
from gammond.model.layout import Layout, NodeRole, shard_of
from gammond.model.refusals import Refusal
from gammond.runtime.bus import Bus
from gammond.runtime.tasks import Tasks, at_most
from gammond.store.database import Database
from gammond.store.matches import entries_after
from gammond.store.rereading import rating_of


def rows_of(change: MatchChanged) -> Rows:
    entries = [transition.entry for transition in change.transitions]
    first = change.transitions[0].number
    return Rows(change.info.id, first, entries, change.rating, change.match.clocks)


class Hosting:
    def __init__(
        self, node: Node, matches: Matches, share: Share, database: Database, tasks: Tasks, bus: Bus
    ) -> None:
        self._node = node
        self._matches = matches
        self._share = share
        self._database = database
        self._tasks = tasks
        self._followers: defaultdict[int, set[Peer]] = defaultdict(set)
        self._relaying: dict[int, asyncio.Task[None]] = {}
        """By match, the milestone that is on its way through the lobby."""
        self._lobby_calls: dict[asyncio.Task[object], Peer] = {}
        node.answer(Ping, self._pong)
        node.answer(Play, self._play)
        node.answer(MatchCall, self._call)
        node.answer(Follow, self._follow)
        node.on(Unfollow, self._unfollow)
        node.on_layout(self._layout_changed)
        bus.subscribe(MatchChanged, self._match_changed)
        bus.subscribe(MilestoneReached, self._milestone_reached)

    async def _play(self, peer: Peer, play: Play) -> None:
        try:
            await self._matches.play(*play)
        finally:  # a refused command may have found that a flag has fallen
            if play.match_id in self._relaying:
                await self._after_the_lobby(peer, play.match_id)

    async def _call(self, peer: Peer, call: MatchCall) -> object:
        self._share.require(call.key)
        if peer.role is NodeRole.LOBBY and (task := asyncio.current_task()):
            self._lobby_calls[task] = peer
            task.add_done_callback(self._lobby_calls.pop)
        try:
            return await getattr(self._matches, call.method)(*call.args)
        finally:
            await self._after_the_lobby(peer, call.key)

    async def _pong(self, peer: Peer, ping: Ping) -> None:
        """A new lobby reads the database next, and must find there what the last one began."""
        if begun := [task for task, lobby in self._lobby_calls.items() if lobby.is_lost]:
            await asyncio.wait(begun)

    async def _follow(self, peer: Peer, follow: Follow) -> None:
        match_id, seen = follow
        self._share.require(match_id)
        self._followers[match_id].add(peer)
        while (view := await self._matches.view(match_id, seen)).seq > seen:
            entries, rating = [transition.entry for transition in view.missed], None
            if view.match.outcome or not entries:
                entries = await entries_after(self._database, match_id, seen)
                rating = await rating_of(self._database, match_id)
            clocks = {transition.number: transition.after.clocks for transition in view.missed}
            for commit in commits_in(entries):
                first, seen = seen + 1, seen + len(commit)
                peer.tell(Rows(match_id, first, commit, rating, clocks.get(seen)))

    def _unfollow(self, peer: Peer, unfollow: Unfollow) -> None:
        self._followers[unfollow.match_id].discard(peer)
        if not self._followers[unfollow.match_id]:
            del self._followers[unfollow.match_id]

    def _layout_changed(self, before: Layout) -> None:
        gateways = set(self._node.peers_in(NodeRole.GATEWAY))
        kept = {key: peers & gateways for key, peers in self._followers.items()}
        own = self._node.layout.shards_of(self._node.me.id)
        self._followers = defaultdict(
            set, {key: peers for key, peers in kept.items() if peers and shard_of(key) in own}
        )

    def _match_changed(self, change: MatchChanged) -> None:
        if change.info.terms.correspondence:  # its players hear of it wherever they are
            for gateway in self._node.peers_in(NodeRole.GATEWAY):
                gateway.tell(change)
        elif not change.is_milestone:
            self._send(change)

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        info, lobby = milestone.change.info, self._node.lobby
        followers = () if info.terms.correspondence else self._followers.get(info.id, ())
        heard = lobby.ask(Milestone(milestone, [peer.id for peer in followers])) if lobby else None
        patience = SILENT_SECONDS if lobby and not lobby.is_silent else 0
        self._relaying[info.id] = self._tasks.spawn(self._relay(milestone.change, heard, patience))

    async def _relay(
        self, change: MatchChanged, heard: asyncio.Future[object] | None, patience: float
    ) -> None:
        """Play does not depend on the lobby, so the followers get the rows from here as well."""
        if heard:
            async with at_most(patience, PeerLost, Refusal):
                await heard
        if not change.info.terms.correspondence:
            self._send(change)
        if self._relaying.get(change.info.id) is asyncio.current_task():
            del self._relaying[change.info.id]

    async def _after_the_lobby(self, asker: Peer, match_id: int) -> None:
        """So that a gateway has all that follows from a command before it has the answer."""
        if asker.role is NodeRole.GATEWAY and (relaying := self._relaying.get(match_id)):
            await asyncio.wait([relaying])

    def _send(self, change: MatchChanged) -> None:
        if followers := self._followers.get(change.info.id):
            rows = rows_of(change)
            for peer in followers:
                peer.tell(rows)
