"""How one part of the server tells the others what has happened, without knowing them."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

import structlog

from gammond.runtime.metrics import FAILURES

log = structlog.get_logger()

Fact = TypeVar("Fact")


class Bus:
    """Listeners hear a fact at once, in the order in which they subscribed. They never wait."""

    def __init__(self) -> None:
        self._listeners: defaultdict[type, list[Callable[[Any], None]]] = defaultdict(list)

    def subscribe(self, kind: type[Fact], listener: Callable[[Fact], None]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, fact: object) -> None:
        """Never raises: a listener's fault stops neither the publisher nor the other listeners."""
        for listener in self._listeners[type(fact)]:
            try:
                listener(fact)
            except Exception:
                FAILURES.inc()
                log.exception("listener failed", fact=type(fact).__name__)
