"""What the server counts and times, for Prometheus."""

import asyncio
import time

from prometheus_client import Counter, Gauge, Histogram

_LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_LAG_PERIOD_SECONDS = 0.1

COMMAND_SECONDS = Histogram(
    "gammond_command_seconds", "From reading a command to its reply.", buckets=_LATENCY_BUCKETS
)
COMMIT_SECONDS = Histogram(
    "gammond_commit_seconds", "Writing one batch of the journal.", buckets=_LATENCY_BUCKETS
)
LOOP_LAG_SECONDS = Histogram(
    "gammond_event_loop_lag_seconds", "How late a timer fires.", buckets=_LATENCY_BUCKETS
)
REFUSALS = Counter("gammond_refusals", "Commands and connections refused.", ["reason"])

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
