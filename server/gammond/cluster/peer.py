"""Another process of the site: telling it something, and asking it."""

import asyncio
import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any

import structlog

from gammond.cluster import codec
from gammond.cluster.link import Link, Packet
from gammond.cluster.messages import Active, Spent
from gammond.model.layout import Member
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.errors import Unreachable
from gammond.runtime.metrics import FAILURES

log = structlog.get_logger()

SILENT_SECONDS = 0.5
"""After this long without a beat, a process may be dead."""
_PERISHABLE = (Spent, Active)
"""Every request makes these, and after a long outage they would be out of date."""
_ROOM_FOR_PERISHABLES = 2**20

# A message travels as (number, kind, value). What is told has the number 0.
SAID, ANSWER, REFUSAL = range(3)


class PeerLost(Unreachable):
    """The process has gone without answering. It may or may not have done what was asked."""


class Peer:
    def __init__(self, member: Member, on_put: Callable[[object], None]) -> None:
        self.id, self.role = member.id, member.role
        self.link = Link()
        self.heard_at = time.monotonic()
        self.has_database = True
        self.knows_us = False
        """Until it does, it drops what we send."""
        self.is_lost = False
        self._on_put = on_put
        self._numbers = itertools.count(1)
        self._asked: dict[int, asyncio.Future[Any]] = {}

    @property
    def is_silent(self) -> bool:
        return time.monotonic() - self.heard_at > SILENT_SECONDS

    def tell(self, message: object) -> None:
        is_backed_up = self.link.backlog > _ROOM_FOR_PERISHABLES and self.is_silent
        if not (is_backed_up and isinstance(message, _PERISHABLE)):
            self.put(0, SAID, message)

    def ask(self, message: object) -> asyncio.Future[Any]:
        """Waits through any outage of the broker. Raises what the peer raised, or `PeerLost`."""
        answer = asyncio.get_running_loop().create_future()
        if self.is_lost:
            answer.set_exception(PeerLost(f"the {self.role} has gone"))
        else:
            self._asked[number := next(self._numbers)] = answer
            self.put(number, SAID, message)
        return answer

    def put(self, number: int, kind: int, value: object) -> None:
        if self.is_lost:
            return
        try:
            body = codec.write(value)
        except Exception:
            log.exception("cannot write a message", message=type(value).__name__)
            self._spoilt(number, we_asked=kind == SAID)
        else:
            self.link.put(number, kind, body)
            self._on_put(value)

    def take(self, packet: Packet) -> Iterator[tuple[int, int, Any]]:
        for number, kind, body in self.link.take(packet):
            if self.is_lost:  # while the last one was handled
                return
            try:
                value = codec.read(body)
            except Exception:
                log.exception("cannot read a message", sender=self.role)
                self._spoilt(number, we_asked=kind != SAID)
            else:
                yield number, kind, value

    def answered(self, number: int, kind: int, value: Any) -> None:
        if not (answer := self._asked.pop(number)).cancelled():
            (answer.set_result if kind == ANSWER else answer.set_exception)(value)

    def lose(self) -> None:
        self.is_lost = True
        for number in list(self._asked):
            self.answered(number, REFUSAL, PeerLost(f"the {self.role} has gone"))

    def _spoilt(self, number: int, *, we_asked: bool) -> None:
        """Whoever waits for that message, or for its answer, gets an error."""
        FAILURES.inc()
        if number:
            (self.answered if we_asked else self.put)(number, REFUSAL, Refusal(Reason.SERVER_ERROR))
