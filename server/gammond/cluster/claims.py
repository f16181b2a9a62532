"""One gateway at a time for a key: it asks all the others, as Ricart and Agrawala described."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from gammond.cluster.messages import Claim
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer
from gammond.model.layout import NodeRole
from gammond.runtime.errors import Unreachable

_PATIENCE_SECONDS = 15


@dataclass
class _Own:
    number: int
    is_granted: bool = False
    is_over: asyncio.Event = field(default_factory=asyncio.Event)


class Claims:
    """Messages keep their order, so a gateway's consent comes after all that it has counted."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._highest = 0
        self._own: dict[Hashable, _Own] = {}
        node.answer(Claim, self._consent)

    @asynccontextmanager
    async def hold(self, key: Hashable) -> AsyncIterator[None]:
        """For one caller of this process at a time."""
        self._highest += 1
        own = self._own[key] = _Own(self._highest)
        try:
            await self._ask_everyone(Claim(key, own.number))
            own.is_granted = True
            yield
        finally:
            del self._own[key]
            own.is_over.set()

    async def _ask_everyone(self, claim: Claim) -> None:
        """Those that join meanwhile too. One that is lost has consented."""
        asked: set[Peer] = set()
        try:
            # From when the broker was last heard, so that those in a queue do not each wait anew.
            async with asyncio.timeout(_PATIENCE_SECONDS - self._node.silent_seconds):
                while others := set(self._node.peers_in(NodeRole.GATEWAY)) - asked:
                    if self._node.silent_seconds > _PATIENCE_SECONDS:
                        raise TimeoutError  # without a question, which the link would keep
                    asked |= others
                    answers = (other.ask(claim) for other in others)
                    await asyncio.gather(*answers, return_exceptions=True)
        except TimeoutError:
            raise Unreachable("another gateway does not answer") from None

    async def _consent(self, peer: Peer, claim: Claim) -> None:
        self._highest = max(self._highest, claim.number)
        own = self._own.get(claim.key)
        if own and (own.is_granted or (own.number, self._node.me.id) < (claim.number, peer.id)):
            await own.is_over.wait()
