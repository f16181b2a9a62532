"""What the server counts and times, for Prometheus."""

from prometheus_client import Counter, Histogram

_LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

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
