"""How one part of the server tells the others what has happened, without knowing them."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import structlog

from gammond.runtime.metrics import FAILURES

log = structlog.get_logger()

Fact = TypeVar("Fact")


class Courier(Protocol):
    """Takes facts to the other processes of a site."""

    def forward(self, fact: object) -> None: ...

    async def settle(self) -> None: ...


class Bus:
    """Listeners hear a fact at once, in the order in which they subscribed. They never wait."""

    def __init__(self) -> None:
        self.courier: Courier | None = None
        self._listeners: defaultdict[type, list[Callable[[Any], None]]] = defaultdict(list)

    def subscribe(self, kind: type[Fact], listener: Callable[[Fact], None]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, fact: object, *, only_here: bool = False) -> None:
        """Never raises: a listener's fault stops neither the publisher nor the other listeners."""
        if self.courier and not only_here:
            self.courier.forward(fact)
        for listener in self._listeners[type(fact)]:
            try:
                listener(fact)
            except Exception:
                FAILURES.inc()
                log.exception("listener failed", fact=type(fact).__name__)

    async def settle(self) -> None:
        """Return once other processes have heard all that was published, and answered it."""
        if self.courier:
            await self.courier.settle()
