"""Working through a queue in the database, which other processes may work through too."""

import asyncio
from abc import ABC, abstractmethod

import structlog

from gammond.runtime.tasks import at_most
from gammond.store.errors import DatabaseUnavailable

log = structlog.get_logger()


class Runner(ABC):
    def __init__(self, queue: str, poll_seconds: float) -> None:
        self._queue = queue
        self._poll_seconds = poll_seconds
        self._wake = asyncio.Event()

    def wake(self) -> None:
        """Look for work now, rather than at the next poll."""
        self._wake.set()

    async def run(self) -> None:
        """Work until cancelled, through any outage of the database."""
        while True:
            self._wake.clear()
            try:
                await self._empty_queue()
            except DatabaseUnavailable as error:
                log.warning("analysis waits for the database", queue=self._queue, cause=str(error))
            async with at_most(self._poll_seconds):
                await self._wake.wait()

    @abstractmethod
    async def _empty_queue(self) -> None: ...
