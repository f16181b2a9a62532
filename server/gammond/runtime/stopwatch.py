"""The time that players are charged for: it stands still while the server cannot take a move."""

import time

GRACE_SECONDS = 0.5


class Stopwatch:
    """Runs only for a moment after each `wind`, so a hang stops it before anyone has noticed."""

    def __init__(self) -> None:
        self._counted = 0.0
        self._wound_at = time.monotonic()

    def seconds(self) -> float:
        return self._counted + min(time.monotonic() - self._wound_at, GRACE_SECONDS)

    def wind(self) -> None:
        """Call whenever the database has answered."""
        self._counted, self._wound_at = self.seconds(), time.monotonic()
