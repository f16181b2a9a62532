"""The time that players are charged for: it stands still while the server cannot take a move."""

import time

GRACE_SECONDS = 0.5


class Stopwatch:
    """Runs only for a moment after each `wind`, so a hang stops it before anyone has noticed."""

    def __init__(self) -> None:
        self._counted = self._refunded = 0.0
        self._wound_at = time.monotonic()

    def seconds(self) -> float:
        return self._counted + min(time.monotonic() - self._wound_at, GRACE_SECONDS)

    def charged_seconds(self) -> float:
        """For the clocks of live matches. It can go back."""
        return self.seconds() - self._refunded

    def refund(self, seconds: float) -> None:
        """For the time that ran on before a fault was noticed."""
        self._refunded += seconds

    def wind(self) -> None:
        """Call whenever the database has answered."""
        self._counted, self._wound_at = self.seconds(), time.monotonic()
