"""The countdown to a shutdown."""

import asyncio

from gammond.model.events import ShutdownWarning
from gammond.model.facts import Broadcast
from gammond.runtime.bus import Bus
from gammond.runtime.lifecycle import Lifecycle

_REMINDERS = (1800, 600, 300, 120, 60, 30, 10)
_SHORTEST_SECONDS = 0.5  # whoever gave the order still gets its answer


class Countdown:
    def __init__(self, bus: Bus, lifecycle: Lifecycle) -> None:
        self._bus = bus
        self._stop = lifecycle.stop_requested.set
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
        self._timers.append(later(max(seconds, _SHORTEST_SECONDS), self._stop))

    def cancel(self) -> None:
        while self._timers:
            self._timers.pop().cancel()
