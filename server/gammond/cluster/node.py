"""This process among the others: what it sends them, and who handles what they send."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import Any, TypeVar

import structlog

from gammond.cluster import codec, metrics
from gammond.cluster.broker import EVERYONE, Broker, BrokerError
from gammond.cluster.link import Packet
from gammond.cluster.messages import Beat, Ping
from gammond.cluster.pacing import Pacing, until_tick
from gammond.cluster.peer import ANSWER, REFUSAL, SAID, SILENT_SECONDS, Peer
from gammond.model.layout import Layout, Member, NodeId, NodeRole, shard_of
from gammond.model.refusals import Reason, Refusal
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.runtime.errors import Outage
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.metrics import FAILURES
from gammond.runtime.tasks import Tasks, at_most

log = structlog.get_logger()

M = TypeVar("M")
_BEAT_SECONDS = 0.2
_BEAT_NUMBER = 0
_TROUBLE_SECONDS = 2
_DATABASE_SECONDS = 0.75
"""Even an idle writer asks four times a second."""
_MOST_BACKLOG_BYTES = 64 * 2**20
_ROLES_IN_TURN = list(NodeRole)


class Node:
    def __init__(self, me: Member, broker: Broker, lifecycle: Lifecycle, tasks: Tasks) -> None:
        self.me = me
        self.layout = Layout()
        self.peers: dict[NodeId, Peer] = {}
        """In the order of sending: the lobby hears of a result before a player can act on it."""
        self.is_behind = asyncio.Event()
        """Set when another process has seen a later layout."""
        self.is_struck_out = asyncio.Event()
        """Set when a later layout lacks this process, which may be unable to read it."""
        self.hearing_since = 0.0
        self.database_heard_at = time.monotonic()
        self._echoed_at = time.monotonic()
        self._hostless_since = math.inf
        self._whole_at, self._mended_at = math.inf, -math.inf
        self._broker = broker
        self._lifecycle = lifecycle
        self._tasks = tasks
        self._listeners: dict[type, Callable[[Peer, Any], None]] = {}
        self._answerers: dict[type, Callable[[Peer, Any], Awaitable[object]]] = {}
        self._layout_listeners: list[Callable[[Layout], None]] = []
        self._layout_changed = asyncio.Event()
        self._pacing = Pacing()
        self.answer(Ping, _pong)

    def on(self, kind: type[M], listener: Callable[[Peer, M], None]) -> None:
        self._listeners[kind] = listener

    def answer(self, kind: type[M], answerer: Callable[[Peer, M], Awaitable[object]]) -> None:
        self._answerers[kind] = answerer

    def on_layout(self, listener: Callable[[Layout], None]) -> None:
        """It is given the earlier layout, before anyone hears that a peer is lost."""
        self._layout_listeners.append(listener)

    def peers_in(self, *roles: NodeRole) -> Iterator[Peer]:
        return (peer for peer in self.peers.values() if peer.role in roles)

    def host_of(self, key: int) -> Peer | None:
        host = self.layout.shards[shard_of(key)].host
        return None if host is None else self.peers.get(host)

    @property
    def lobby(self) -> Peer | None:
        return next(self.peers_in(NodeRole.LOBBY), None)

    @property
    def silent_seconds(self) -> float:
        """Since our own beat last came back from the broker."""
        return time.monotonic() - self._echoed_at

    @property
    def has_database(self) -> bool:
        """False long before the writer gives up on a connection that has gone silent."""
        is_prompt = time.monotonic() - self.database_heard_at < _DATABASE_SECONDS
        return is_prompt and self._lifecycle.has_database

    @property
    def hostless_seconds(self) -> float:
        """For how long some matches have had no host."""
        return max(0, time.monotonic() - self._hostless_since)

    @property
    def is_whole(self) -> bool:
        """Whether every player could log in and move. Clocks run only then."""
        layout = self.layout
        return (
            self.silent_seconds < SILENT_SECONDS
            and all(layout.ids_of(role) for role in NodeRole)
            and all(peer.has_database and not peer.is_silent for peer in self.peers.values())
        )

    @property
    def was_troubled(self) -> bool:
        """Whether players have lately gone without answers for long enough to hang up."""
        now = time.monotonic()
        return now - self._whole_at > _TROUBLE_SECONDS or now - self._mended_at < _TROUBLE_SECONDS

    async def next_layout(self, seconds: float | None = None) -> None:
        async with at_most(seconds):
            await self._layout_changed.wait()

    async def until_hosted(self) -> None:
        while self._hostless_since < math.inf:
            await self.next_layout()

    async def ping(self, peers: Iterable[Peer], seconds: float | None = None) -> None:
        """Return when each has answered or is lost, or after `seconds`."""
        if answers := [peer.ask(Ping()) for peer in peers]:
            async with at_most(seconds):
                await asyncio.gather(*answers, return_exceptions=True)

    async def adopt(self, layout: Layout) -> None:
        if layout.epoch <= self.layout.epoch:
            return
        before, self.layout, known = self.layout, layout, self.peers
        others = (member for member in layout.members if member.id != self.me.id)
        self._echoed_at = self._echoed_at if before.epoch else time.monotonic()
        lacking_since = min(self._hostless_since, time.monotonic())
        self._hostless_since = lacking_since if layout.shards_of(None) else math.inf
        self.peers = {
            member.id: known.get(member.id) or Peer(member, self._pacing.note)
            for member in sorted(others, key=lambda member: _ROLES_IN_TURN.index(member.role))
        }
        for listener in self._layout_listeners:
            listener(before)
        for node in known.keys() - self.peers.keys():
            known[node].lose()
        self._layout_changed.set()
        self._layout_changed = asyncio.Event()
        await self._beat()

    async def keep_beating(self) -> None:
        while True:
            self._require_room()
            await self._beat()
            await asyncio.sleep(until_tick(_BEAT_SECONDS))  # together, they wake each peer once
            if self.is_whole and self.has_database:
                if (now := time.monotonic()) - self._whole_at > _TROUBLE_SECONDS:
                    self._mended_at = now
                self._whole_at = now

    async def keep_sending(self) -> None:
        """What has gathered for a peer is one packet."""
        while True:
            await self._pacing.until_due()
            now = time.monotonic()
            for peer in self.peers.values():
                for packet in peer.link.new_packets(now):
                    metrics.TRAFFIC.sent += 1
                    await self._broker.send(peer.id, packet)

    async def hear(self, sender: NodeId, packet: Packet) -> None:
        if packet.number == _BEAT_NUMBER:
            await self._hear_beat(sender, codec.read(packet.payload))
        elif peer := self.peers.get(sender):
            metrics.TRAFFIC.received += 1
            for number, kind, value in peer.take(packet):
                if kind != SAID:
                    peer.answered(number, kind, value)
                    if peer.role is NodeRole.LOBBY:
                        await asyncio.sleep(0)  # whoever asked goes on before what follows
                elif number:
                    self._tasks.spawn(self._answer(peer, number, value))
                else:
                    self._listen(peer, value)

    def _require_room(self) -> None:
        """No message may be left out, so the only way to be rid of them is to start afresh."""
        for peer in self.peers.values():
            if peer.link.backlog > _MOST_BACKLOG_BYTES and peer.is_silent:
                raise BrokerError(
                    f"cannot use the broker at {self._broker}: over {_MOST_BACKLOG_BYTES // 2**20} "
                    f"MiB of messages wait for a {peer.role}; start this {self.me.role} again"
                )

    def _listen(self, peer: Peer, message: object) -> None:
        try:
            self._listeners[type(message)](peer, message)
        except Exception:
            FAILURES.inc()
            log.exception("listener failed", message=type(message).__name__)

    async def _answer(self, peer: Peer, number: int, message: object) -> None:
        try:
            peer.put(number, ANSWER, await self._answerers[type(message)](peer, message))
        except (Refusal, IllegalAction, InvalidTerms, Outage) as refusal:
            peer.put(number, REFUSAL, refusal)
        except Exception:
            FAILURES.inc()
            log.exception("call failed", message=type(message).__name__)
            peer.put(number, REFUSAL, Refusal(Reason.SERVER_ERROR))

    async def _beat(self) -> None:
        received = {peer.id: peer.link.received for peer in self.peers.values()}
        beat = Beat(self.layout.epoch, self.has_database, received)
        await self._broker.send(EVERYONE, Packet(_BEAT_NUMBER, True, codec.write(beat)))

    async def _hear_beat(self, sender: NodeId, beat: Beat) -> None:
        now = time.monotonic()
        if beat.epoch > self.layout.epoch:
            self.is_behind.set()
            if sender in self.peers and self.me.id not in beat.received:
                self.is_struck_out.set()
        if sender == self.me.id:
            if self.silent_seconds > SILENT_SECONDS:
                self.hearing_since = now
            self._echoed_at = now
        elif peer := self.peers.get(sender):
            peer.heard_at, peer.has_database = now, beat.has_database
            if self.me.id in beat.received:
                is_new, peer.knows_us = not peer.knows_us, True
                for packet in peer.link.confirm(beat.received[self.me.id], now, at_once=is_new):
                    metrics.TRAFFIC.resent += 1
                    await self._broker.send(peer.id, packet)


async def _pong(peer: Peer, ping: Ping) -> None:
    """Nothing needs doing."""
