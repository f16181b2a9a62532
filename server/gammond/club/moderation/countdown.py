"""The countdown to a shutdown."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from gammond.club.events import ShutdownWarning

if TYPE_CHECKING:
    from gammond.club.club import Club

_REMINDERS = (1800, 600, 300, 120, 60, 30, 10)
_SHORTEST_SECONDS = 0.5  # whoever gave the order still gets its answer


class Countdown:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._timers: list[asyncio.TimerHandle] = []

    @property
    def running(self) -> bool:
        return bool(self._timers)

    def start(self, seconds: int) -> None:
        """In place of any earlier one."""
        self.cancel()
        club, later = self._club, asyncio.get_running_loop().call_later
        club.tell_everyone(ShutdownWarning(seconds))
        self._timers = [
            later(seconds - left, club.tell_everyone, ShutdownWarning(left))
            for left in _REMINDERS
            if left < seconds
        ]
        self._timers.append(later(max(seconds, _SHORTEST_SECONDS), club.stop_requested.set))

    def cancel(self) -> None:
        while self._timers:
            self._timers.pop().cancel()
