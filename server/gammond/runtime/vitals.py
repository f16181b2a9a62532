"""What a process says of itself on `/readyz` and `/metrics`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gammond.runtime.lifecycle import Lifecycle


@dataclass(frozen=True)
class Vitals:
    lifecycle: Lifecycle
    metrics_token: str | None
    measurements: list[Callable[[], None]] = field(default_factory=list)
    """Each sets some gauges, when the metrics are asked for."""
