"""Taking the facts of one process's bus to the buses of those that listen for them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from gammond.cluster.node import Node
from gammond.cluster.peer import SILENT_SECONDS, Peer
from gammond.model import facts
from gammond.model.layout import NodeRole
from gammond.runtime.bus import Bus

_FOR_GATEWAYS = (
    facts.Addressed,
    facts.Announced,
    facts.BansChanged,
    facts.Blinded,
    facts.Broadcast,
    facts.CorrespondenceStarted,
    facts.Dismissed,
    facts.HouseRulesChanged,
    facts.SaidToWatchers,
    facts.StatusChanged,
    facts.TokensRevoked,
    facts.UnstoredChanged,
    facts.UserArrived,
    facts.UserLeft,
    facts.WatchStopped,
)
AUDIENCES: dict[type, tuple[NodeRole, ...]] = {
    **dict.fromkeys(_FOR_GATEWAYS, (NodeRole.GATEWAY,)),
    facts.AccountChanged: tuple(NodeRole),
    facts.StopOrdered: tuple(NodeRole),
    facts.EndAttended: (NodeRole.LOBBY,),
    # These stay in the lobby.
    facts.InvitationEnded: (),
    facts.PlayersSeated: (),
    # These go their own ways: see `Hosting`.
    facts.MatchChanged: (),
    facts.MilestoneReached: (),
}


class Courier:
    def __init__(self, node: Node, bus: Bus) -> None:
        self.narrow: Callable[[object, Iterable[Peer]], Iterable[Peer]] = lambda fact, peers: peers
        """For a process that knows more of who needs a fact."""
        self._node = node
        self._bus = bus
        self._held: list[object] | None = None
        bus.courier = self
        for kind, audience in AUDIENCES.items():
            if node.me.role in audience:
                node.on(kind, self._hear)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Facts from other processes are published only after the block."""
        held = self._held = []
        yield
        self._held = None
        for fact in held:
            self._bus.publish(fact, only_here=True)

    def forward(self, fact: object) -> None:
        if audience := AUDIENCES[type(fact)]:
            for peer in self.narrow(fact, self._node.peers_in(*audience)):
                peer.tell(fact)

    async def settle(self) -> None:
        """A process that is in trouble hears later, and is not waited for."""
        answering = (peer for peer in self._node.peers.values() if not peer.is_silent)
        await self._node.ping(answering, SILENT_SECONDS)

    def _hear(self, peer: Peer, fact: object) -> None:
        if self._held is None:
            self._bus.publish(fact, only_here=True)
        else:
            self._held.append(fact)
