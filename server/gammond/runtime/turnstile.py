"""Letting a crowd through a few at a time."""

import asyncio
from collections import deque
from collections.abc import Callable


class Turnstile:
    """`width` pass in each turn of the event loop, in order of arrival.

    A move needs several turns, and each turn does all that is ready. So thousands who come or go
    at once would hold up every match, if they did not queue here.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        self._passed = 0
        self._queue: deque[Callable[[], object]] = deque()

    @property
    def is_open(self) -> bool:
        return self._passed < self._width

    def admit(self, action: Callable[[], object]) -> None:
        """Do `action` now if the way is open, or else in its turn."""
        if self.is_open:
            self._count_one()
            action()
        else:
            self._queue.append(action)

    async def wait(self) -> None:
        admitted = asyncio.Event()
        self.admit(admitted.set)
        await admitted.wait()

    def _count_one(self) -> None:
        if not self._passed:
            asyncio.get_running_loop().call_soon(self._next_turn)
        self._passed += 1

    def _next_turn(self) -> None:
        self._passed = 0
        while self._queue and self.is_open:
            self._count_one()
            asyncio.get_running_loop().call_soon(self._queue.popleft())
