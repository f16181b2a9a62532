"""What gateways tell each other: what counts against a limit, and who is not idle."""

import time
from functools import partial

from gammond.accounts.limits import Limits
from gammond.cluster.claims import Claims
from gammond.cluster.messages import Active, Connected, Owed, Spent
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer
from gammond.gateway.directory import Directory
from gammond.gateway.sessions import Sessions
from gammond.model.layout import Layout, NodeRole

ACTIVITY_SECONDS = 5


class Sharing:
    """Only a request that holds one of `Limits.locks` waits for what the others have counted."""

    def __init__(
        self, node: Node, limits: Limits, sessions: Sessions, directory: Directory
    ) -> None:
        self._node = node
        self._players = limits.players
        self._sessions = sessions
        self._directory = directory
        self._told_at = time.time()
        own = (limits.commands, limits.refusals)  # these protect one connection's gateway
        self._rates = {name: rate for name, rate in limits.rates().items() if rate not in own}
        for name, rate in self._rates.items():
            rate.on_charge = partial(self._tell_spent, name)
        self._players.on_change = self._tell_connected
        limits.locks.among_gateways = Claims(node).hold
        node.on(Spent, self._spent)
        node.on(Owed, self._owed)
        node.on(Connected, self._connected)
        node.on(Active, self._active)
        node.on_layout(self._layout_changed)

    async def tell_activity(self) -> None:
        since, self._told_at = self._told_at, time.time()
        if active := {each.id: each.active_at for each in self._sessions if each.active_at > since}:
            self._tell(Active(active))

    def _tell(self, message: object) -> None:
        for gateway in self._node.peers_in(NodeRole.GATEWAY):
            gateway.tell(message)

    def _tell_spent(self, rate: str, key: object, amount: float) -> None:
        self._tell(Spent(rate, key, amount))

    def _tell_connected(self, source: str) -> None:
        self._tell(Connected({source: self._players.count_from[source]}))

    def _spent(self, peer: Peer, spent: Spent) -> None:
        self._rates[spent.rate].note(spent.key, spent.amount)

    def _owed(self, peer: Peer, owed: Owed) -> None:
        self._rates[owed.rate].adopt(owed.seconds)

    def _connected(self, peer: Peer, connected: Connected) -> None:
        counts = self._players.elsewhere.setdefault(peer.id, {})
        for source, count in connected.counts.items():
            counts[source] = count
            if not count:
                del counts[source]

    def _active(self, peer: Peer, active: Active) -> None:
        for user_id, moment in active.moments.items():
            if listing := self._directory.with_id(user_id):
                listing.active_at = max(listing.active_at, moment)

    def _layout_changed(self, before: Layout) -> None:
        for gone in self._players.elsewhere.keys() - self._node.peers.keys():
            del self._players.elsewhere[gone]
        for gateway in self._node.peers_in(NodeRole.GATEWAY):
            if not before.has(gateway.id):
                gateway.tell(Connected(dict(self._players.count_from)))
                for name, rate in self._rates.items():
                    gateway.tell(Owed(name, rate.debts()))
