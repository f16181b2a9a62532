"""Wiring, and nothing else."""

from contextlib import AbstractAsyncContextManager

from gammond.app import single
from gammond.app.server import Server
from gammond.runtime.settings import Settings

__all__ = ["Server", "running"]


def running(settings: Settings) -> AbstractAsyncContextManager[Server]:
    """A single server or, with a broker, one role."""
    if not settings.nats_url:
        return single.running(settings)
    from gammond.app.roles import running_role  # a single server loads none of it

    return running_role(settings)
