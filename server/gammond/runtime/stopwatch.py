"""The time that players are charged for: it stands still while the server cannot take a move."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self._lost = 0.0
        self._stopped_at: float | None = None

    def seconds(self) -> float:
        now = time.monotonic() if self._stopped_at is None else self._stopped_at
        return now - self._lost

    def stop(self) -> None:
        if self._stopped_at is None:
            self._stopped_at = time.monotonic()

    def start(self) -> None:
        if self._stopped_at is not None:
            self._lost += time.monotonic() - self._stopped_at
            self._stopped_at = None
