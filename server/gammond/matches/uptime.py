"""The time that correspondence clocks count: it goes on from where the last server left it."""

import time
from datetime import UTC, datetime

from gammond.runtime.stopwatch import Stopwatch
from gammond.store.database import Database
from gammond.store.uptime import load_uptime, save_uptime

_DRIFT_MS = 1000


class Uptime:
    """Deadlines are stored in this time, so downtime moves them all and touches none."""

    def __init__(self, database: Database, stopwatch: Stopwatch) -> None:
        self._database = database
        self._stopwatch = stopwatch
        self._start_ms = 0
        self._behind_wall_ms = 0

    async def load(self) -> None:
        stored = await load_uptime(self._database)
        self._start_ms += stored - self.now_ms()

    async def save(self) -> None:
        """What passes between the last call and a crash is charged to nobody."""
        await save_uptime(self._database, self.now_ms())

    async def agree(self) -> None:
        """With the other hosts: all go by the one that is furthest on."""
        await self.save()
        stored = await load_uptime(self._database)
        self._start_ms += max(0, stored - self.now_ms())

    def now_ms(self) -> int:
        return self._start_ms + int(self._stopwatch.seconds() * 1000)

    def date_of(self, uptime_ms: int) -> datetime:
        """When it will be that time, if the server runs until then."""
        behind_ms = time.time_ns() // 1_000_000 - self.now_ms()
        if abs(behind_ms - self._behind_wall_ms) > _DRIFT_MS:  # so that a date reads the same twice
            self._behind_wall_ms = behind_ms
        return datetime.fromtimestamp((uptime_ms + self._behind_wall_ms) / 1000, UTC)
