"""What the server counts and times, for Prometheus."""

import asyncio
import time
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import REGISTRY, Counter, Gauge
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector

_LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_LAG_PERIOD_SECONDS = 0.1


class _Latency(Collector):
    """A histogram for the event loop alone. The library's takes two locks for each value."""

    def __init__(self, name: str, documentation: str) -> None:
        self._name, self._documentation = name, documentation
        self._counts = [0] * (len(_LATENCY_BUCKETS) + 1)
        self._total = 0.0
        REGISTRY.register(self)

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_LATENCY_BUCKETS, seconds)] += 1
        self._total += seconds

    def collect(self) -> Iterator[HistogramMetricFamily]:
        bounds = [*(str(float(bound)) for bound in _LATENCY_BUCKETS), "+Inf"]
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        yield HistogramMetricFamily(self._name, self._documentation, buckets, self._total)


COMMAND_SECONDS = _Latency("gammond_command_seconds", "From reading a command to its reply.")
COMMIT_SECONDS = _Latency("gammond_commit_seconds", "Writing one batch of the journal.")
PAIRING_SECONDS = _Latency("gammond_pairing_seconds", "Pairing one round of a Swiss.")
LOOP_LAG_SECONDS = _Latency("gammond_event_loop_lag_seconds", "How late a timer fires.")
REFUSALS = Counter("gammond_refusals", "Commands and connections refused.", ["reason"])
FAILURES = Counter("gammond_failures", "Exceptions in background work and in listeners.")
DELIVERIES = Counter("gammond_deliveries", "Mails and pushes tried.", ["medium", "outcome"])

# These are set when they are asked for.
READY = Gauge("gammond_ready", "1 while a move would be committed.")
USERS = Gauge("gammond_users", "Players logged in, house bots included.")
TABLES = Gauge("gammond_tables", "Matches in play.")
TASKS = Gauge("gammond_tasks", "Tasks in the event loop.")
CONNECTIONS = Gauge("gammond_connections", "Open connections.", ["kind"])
QUEUED = Gauge("gammond_queued", "Work that waits its turn.", ["queue"])


async def measure_loop_lag() -> None:
    while True:
        due = time.perf_counter() + _LAG_PERIOD_SECONDS
        await asyncio.sleep(_LAG_PERIOD_SECONDS)
        LOOP_LAG_SECONDS.observe(max(0, time.perf_counter() - due))
