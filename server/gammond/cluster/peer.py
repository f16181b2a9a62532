"""Another process of the site: telling it something, and asking it."""

import asyncio
import itertools
import time
from collections.abc import Callable
from typing import Any

from gammond.cluster.link import Link
from gammond.model.layout import Member
from gammond.runtime.errors import Unreachable

SILENT_SECONDS = 0.5
"""After this long without a beat, a process may be dead."""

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
        self.put(0, SAID, message)

    def ask(self, message: object) -> asyncio.Future[Any]:
        """Waits through any outage of the broker. Raises what the peer raised, or `PeerLost`."""
        answer = asyncio.get_running_loop().create_future()
        if self.is_lost:
            answer.set_exception(PeerLost(f"the {self.role} has gone"))
        else:
            self.put(number := next(self._numbers), SAID, message)
            self._asked[number] = answer
        return answer

    def put(self, number: int, kind: int, value: object) -> None:
        if not self.is_lost:
            self.link.put((number, kind, value))
            self._on_put(value)

    def answered(self, number: int, kind: int, value: Any) -> None:
        if not (answer := self._asked.pop(number)).cancelled():
            (answer.set_result if kind == ANSWER else answer.set_exception)(value)

    def lose(self) -> None:
        self.is_lost = True
        for number in list(self._asked):
            self.answered(number, REFUSAL, PeerLost(f"the {self.role} has gone"))
