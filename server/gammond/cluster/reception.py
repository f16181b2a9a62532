"""The lobby's side of the gateways: it answers their calls, and knows whose sessions are where."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from gammond.cluster import metrics
from gammond.cluster.courier import Courier
from gammond.cluster.messages import Briefing, Call, WhoIsOn
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer, PeerLost
from gammond.lobby.interface import Lobby
from gammond.lobby.roster import Roster
from gammond.model.accounts import Account
from gammond.model.facts import Addressed, UnstoredChanged
from gammond.model.layout import Layout, NodeRole
from gammond.model.views import Arrival, Attendee, SessionId, Welcome
from gammond.rules.actions import Departure
from gammond.runtime.languages import ENGLISH, language_for, speaking
from gammond.runtime.tasks import Tasks


class Reception:
    def __init__(
        self,
        node: Node,
        courier: Courier,
        lobby: Lobby,
        others: Sequence[object],
        roster: Roster,
        briefing: Callable[[], Briefing],
        tasks: Tasks,
    ) -> None:
        """`others` are the further interfaces that gateways may call."""
        self._node = node
        self._lobby = lobby
        self._interfaces = {type(each).__name__: each for each in (lobby, *others)}
        self._roster = roster
        self._briefing = briefing
        self._tasks = tasks
        self._is_open = False
        self._briefed: set[Peer] = set()
        self._gateway_of: dict[SessionId, Peer] = {}
        courier.narrow = self._audience
        node.answer(Call, self._answer)
        node.on_layout(self._layout_changed)

    async def who_is_on(self) -> list[Attendee]:
        """Until `open`, no gateway lets anyone in, so one that joins meanwhile has nobody."""
        found: list[Attendee] = []
        for gateway in list(self._node.peers_in(NodeRole.GATEWAY)):
            with suppress(PeerLost):
                attendees = await gateway.ask(WhoIsOn())
                self._gateway_of |= {each.session: gateway for each in attendees}
                found += attendees
        return found

    def open(self) -> None:
        self._is_open = True
        self._layout_changed(self._node.layout)

    def _layout_changed(self, before: Layout) -> None:
        if not self._is_open:
            return
        gateways = set(self._node.peers_in(NodeRole.GATEWAY))
        for gateway in gateways - self._briefed:
            gateway.tell(self._briefing())
        self._briefed = gateways
        for session in [key for key, at in self._gateway_of.items() if at not in gateways]:
            self._tasks.spawn(self._strand(session))

    def _audience(self, fact: object, peers: Iterable[Peer]) -> Iterable[Peer]:
        if isinstance(fact, Addressed | UnstoredChanged):
            return self._briefed.intersection(self._gateways_of(fact.user_id).values())
        return (p for p in peers if p.role is not NodeRole.GATEWAY or p in self._briefed)

    def _gateways_of(self, user_id: int) -> dict[SessionId, Peer]:
        user = self._roster.with_id(user_id)
        sessions = user.devices.keys() & self._gateway_of.keys() if user else ()
        return {session: self._gateway_of[session] for session in sessions}

    async def _answer(self, gateway: Peer, call: Call) -> object:
        metrics.CALLS.inc()
        method = getattr(self._interfaces[call.interface], call.method)
        if method == self._lobby.enter:
            method = partial(self._enter, gateway)
        elif method == self._lobby.leave:
            method = self._leave
        with speaking(language_for(call.language) or ENGLISH):
            return await method(*call.args, **call.kwargs)

    async def _enter(
        self, gateway: Peer, session: SessionId, account: Account, arrival: Arrival
    ) -> Welcome:
        # A player who comes back before their gateway is known to be dead has not chosen to.
        earlier = self._gateways_of(account.id)
        await self._node.ping(set(earlier.values()) - {gateway})
        for other, at in earlier.items():
            if at.is_lost:
                await self._strand(other)
        self._gateway_of[session] = gateway
        try:
            welcome = await self._lobby.enter(session, account, arrival)
        except Exception:
            self._gateway_of.pop(session, None)
            raise
        if gateway.is_lost:
            await self._strand(session)
        return welcome

    async def _leave(self, session: SessionId, why: Departure) -> None:
        # Whoever hung up on a site that did not answer is not to blame.
        in_trouble = why in (Departure.DROPPED, Departure.NETWORK_ERROR) and self._node.was_troubled
        await self._lobby.leave(session, Departure.RESTART if in_trouble else why)
        self._gateway_of.pop(session, None)

    async def _strand(self, session: SessionId) -> None:
        await self._leave(session, Departure.RESTART)
