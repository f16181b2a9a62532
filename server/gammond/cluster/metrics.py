"""What a process counts of its life among the others, for Prometheus."""

from collections.abc import Iterator

from prometheus_client import REGISTRY, Counter, Gauge, Histogram
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector


class _Traffic(Collector):
    """Plain numbers, since the library's counters take a lock for each packet."""

    def __init__(self) -> None:
        self.sent = self.resent = self.received = 0
        REGISTRY.register(self)

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily("gammond_packets", "Packets of messages.", labels=["way"])
        for way, count in vars(self).items():
            family.add_metric([way], count)
        yield family


TRAFFIC = _Traffic()
CALLS = Counter("gammond_lobby_calls", "Calls that the lobby has answered.")
BURIALS = Counter("gammond_burials", "Processes that this one has declared dead.", ["role"])
HANDOVER_SECONDS = Histogram("gammond_handover_seconds", "The pause of tables handed over.")

# These are set when they are asked for.
ROLE = Gauge("gammond_role", "1 for the role of this process.", ["role"])
MEMBERS = Gauge("gammond_members", "The site's processes, as this one sees them.", ["role"])
WHOLE = Gauge("gammond_whole", "1 while every process answers, and so clocks run.")
DIFFERING = Gauge("gammond_differing_settings", "Settings in which another process differs.")
SHARDS = Gauge("gammond_shards", "Shards that this host has.")
