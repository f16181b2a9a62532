"""The countdown to a shutdown."""

import asyncio
from collections.abc import Callable

from gammond.model.events import ShutdownWarning
from gammond.model.facts import Broadcast, StopOrdered
from gammond.runtime.bus import Bus

_REMINDERS = (1800, 600, 300, 120, 60, 30, 10)
_SHORTEST_SECONDS = 0.5  # whoever gave the order still gets its answer


class Countdown:
    def __init__(self, bus: Bus) -> None:
        self.on_end: Callable[[], object] = lambda: bus.publish(StopOrdered())
        self._bus = bus
        self._timers: list[asyncio.TimerHandle] = []

    @property
    def running(self) -> bool:
        return bool(self._timers)

    def start(self, seconds: int) -> None:
        """In place of any earlier one."""
        self.cancel()
        publish, later = self._bus.publish, asyncio.get_running_loop().call_later
        publish(Broadcast(ShutdownWarning(seconds)))
        self._timers = [
            later(seconds - left, publish, Broadcast(ShutdownWarning(left)))
            for left in _REMINDERS
            if left < seconds
        ]
        self._timers.append(later(max(seconds, _SHORTEST_SECONDS), self.on_end))

    def cancel(self) -> None:
        while self._timers:
            self._timers.pop().cancel()
