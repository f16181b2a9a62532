"""A gateway's way to the lobby. Calls wait while there is none, and a new one is told who is on."""

import asyncio
from typing import Any

from gammond.cluster.messages import Briefing, Call, WhoIsOn
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer, PeerLost
from gammond.gateway.directory import Directory
from gammond.gateway.sessions import Sessions
from gammond.lobby.interface import Lobby
from gammond.model.events import Entrance
from gammond.model.facts import StatusChanged, UserArrived, UserLeft
from gammond.model.layout import Layout
from gammond.model.views import Attendee
from gammond.rules.actions import Departure
from gammond.runtime.bus import Bus
from gammond.runtime.errors import Unreachable

_PATIENCE_SECONDS = 15
_NEVER_REFUSED = ("settle_in", "leave")


class LobbyLine:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._lobby: Peer | None = None
        self.briefed = asyncio.Event()
        node.on_layout(self._layout_changed)

    def briefed_by(self, lobby: Peer) -> None:
        self._lobby = lobby
        self.briefed.set()

    async def call(self, call: Call) -> Any:
        """What only the dead lobby's memory held can be asked again. An order is not repeated."""
        patience = None if call.method in _NEVER_REFUSED else _PATIENCE_SECONDS
        if patience and self._node.silent_seconds > patience:  # or every try to log in is kept
            raise Unreachable("the broker does not answer")
        while True:
            try:
                async with asyncio.timeout(patience):
                    await self.briefed.wait()
            except TimeoutError:
                raise Unreachable("no lobby is running") from None
            try:
                if self._lobby:
                    return await self._lobby.ask(call)
            except PeerLost:
                if call.interface != Lobby.__name__:
                    raise

    def _layout_changed(self, before: Layout) -> None:
        if self._lobby is not self._node.lobby:
            self._lobby = None
            self.briefed.clear()


class Introductions:
    """What a gateway and a lobby tell each other when they meet."""

    def __init__(
        self, node: Node, line: LobbyLine, sessions: Sessions, directory: Directory, bus: Bus
    ) -> None:
        self._line = line
        self._sessions = sessions
        self._directory = directory
        self._bus = bus
        node.answer(WhoIsOn, self._who_is_on)
        node.on(Briefing, self._briefed)

    async def _who_is_on(self, lobby: Peer, question: WhoIsOn) -> list[Attendee]:
        return [session.describe() for session in self._sessions]

    def _briefed(self, lobby: Peer, briefing: Briefing) -> None:
        present = {(status.id, status.name) for status in briefing.statuses}
        facts: list[object] = [briefing.bans, briefing.house_rules]
        for status in (listing.status for listing in self._directory):
            if (status.id, status.name) not in present:
                facts.append(UserLeft(status.id, status.name, Departure.DROPPED))
        for status in briefing.statuses:
            listing = self._directory.get(status.name)
            if listing is None:
                facts.append(UserArrived(status, Entrance.LOGIN))
            elif listing.status != status._replace(active_at=listing.active_at):
                facts.append(StatusChanged([status], [status.id]))
        for fact in facts:
            self._bus.publish(fact, only_here=True)
        self._line.briefed_by(lobby)
