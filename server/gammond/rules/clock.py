"""The tournament clock, in milliseconds. It is told how much time has passed, and for whom."""

from __future__ import annotations

from typing import NamedTuple

from gammond.rules.terms import TimeControl

ALLOWANCE_MS = 120_000
"""How long one player may be absent, in all, in one match before the reserve pays for it."""


class Drain(NamedTuple):
    """What a waiting player spends, in this order, before the reserve."""

    delay: bool
    allowance: bool


class Clock(NamedTuple):
    """One player's time."""

    reserve: int
    delay: int
    allowance: int = ALLOWANCE_MS

    @classmethod
    def start(cls, control: TimeControl, length: int) -> Clock:
        return cls(control.reserve * length * 1000, control.delay * 1000)

    def time_left(self, drain: Drain) -> int:
        return self.reserve + self.delay * drain.delay + self.allowance * drain.allowance

    def charged(self, elapsed: int, drain: Drain) -> Clock:
        from_delay = min(elapsed, self.delay) if drain.delay else 0
        from_allowance = min(elapsed - from_delay, self.allowance) if drain.allowance else 0
        return Clock(
            reserve=max(0, self.reserve - (elapsed - from_delay - from_allowance)),
            delay=self.delay - from_delay,
            allowance=self.allowance - from_allowance,
        )

    def with_fresh_delay(self, control: TimeControl) -> Clock:
        return Clock(self.reserve, control.delay * 1000, self.allowance)
