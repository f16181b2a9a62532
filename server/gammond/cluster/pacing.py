"""When a process sends what it has gathered: at once, except for a busy gateway's moves.

Waking a process, and a commit, cost far more than a move does. So those moves wait for the next
tick of the wall clock. All gateways tick together, and a host gets a tick's moves in one go.
"""

import asyncio
import time

from gammond.cluster.messages import Play

TICK_SECONDS = 0.02
_TIMER_SECONDS = 0.001
"""A timer may fire this much early, and would then find the same tick still ahead."""
BUSY_MATCHES = 20
_COUNTING_SECONDS = BUSY_MATCHES * TICK_SECONDS
"""With less than a move for each tick, waiting would share nothing."""


def until_tick(period: float) -> float:
    """The seconds to a moment that processes agree on, as far as their clocks do."""
    return period - time.time() % period + _TIMER_SECONDS


class Pacing:
    def __init__(self) -> None:
        self._is_due = asyncio.Event()
        self._tick: asyncio.TimerHandle | None = None
        self._moving: set[int] = set()
        """Matches, not moves: one match has nothing to share, however fast it goes."""
        self._counting_until = 0.0
        self._was_busy = False

    def note(self, message: object) -> None:
        """Any other message takes the waiting moves along, so that the order stands."""
        if not (isinstance(message, Play) and self._is_busy_with(message.match_id)):
            self._is_due.set()
        elif self._tick is None:
            loop = asyncio.get_running_loop()
            self._tick = loop.call_later(until_tick(TICK_SECONDS), self._is_due.set)

    async def until_due(self) -> None:
        await self._is_due.wait()
        self._is_due.clear()
        if self._tick:
            self._tick.cancel()
            self._tick = None

    def _is_busy_with(self, match_id: int) -> bool:
        if (now := time.monotonic()) > self._counting_until:
            is_recent = now < self._counting_until + _COUNTING_SECONDS
            self._was_busy = is_recent and len(self._moving) >= BUSY_MATCHES
            self._moving, self._counting_until = set(), now + _COUNTING_SECONDS
        self._moving.add(match_id)
        return self._was_busy or len(self._moving) >= BUSY_MATCHES
