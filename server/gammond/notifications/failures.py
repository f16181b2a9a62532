"""Why something was not delivered, and the counts that an operator sees."""

from datetime import UTC, datetime, timedelta

import structlog

from gammond.model.notifications import Deliveries, Medium
from gammond.model.text import printable
from gammond.runtime.metrics import DELIVERIES

log = structlog.get_logger()

_LONGEST_PAUSE_SECONDS = 3600


class Undelivered(Exception):
    """It may work later. The text is for the operator, and names no player's address."""


class MailServerDown(Undelivered):
    """No mail would get through now, whoever it is for."""


class SubscriptionGone(Exception):
    """The browser has unsubscribed, for good."""


def pause_after(failures: int) -> timedelta:
    """
    >>> [pause_after(failures).seconds for failures in (1, 2, 5, 9999)]
    [1, 2, 16, 3600]
    """
    return timedelta(seconds=min(2 ** (failures - 1), _LONGEST_PAUSE_SECONDS))


class Tally:
    def __init__(self, medium: Medium, *, configured: bool) -> None:
        self._medium = medium
        self.counts = Deliveries(configured, 0, 0, 0, None, None)
        for outcome in ("sent", "failed"):
            DELIVERIES.labels(medium, outcome)

    def sent(self) -> None:
        DELIVERIES.labels(self._medium, "sent").inc()
        self.counts = self.counts._replace(sent=self.counts.sent + 1)

    def failed(self, failure: Undelivered) -> None:
        cause = printable(str(failure))
        log.warning("not delivered", medium=self._medium.value, cause=cause)
        DELIVERIES.labels(self._medium, "failed").inc()
        self.counts = self.counts._replace(
            failed=self.counts.failed + 1, last_failure=cause, last_failed_at=datetime.now(UTC)
        )
