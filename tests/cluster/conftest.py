"""A site whose processes run in the test's event loop, and can be added, stopped and crashed."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from gammond.app import running
from gammond.runtime.metrics import FAILURES
from gammond.runtime.settings import Settings
from tests.support.server import QUICK, InProcess


class Site:
    def __init__(self, **settings):
        self.settings = QUICK | {"lock_timeout_seconds": 60} | settings
        self._stacks = {}

    async def start(self, role, **settings):
        stack = AsyncExitStack()
        given = Settings(**self.settings | settings, role=role)
        process = InProcess([await stack.enter_async_context(running(given))], stack)
        self._stacks[process] = stack
        return process

    async def start_all(self, *roles):
        return [await self.start(role) for role in roles]

    def as_one(self):
        """For the helpers that take a server."""
        (first, stack), *others = self._stacks.items()
        return InProcess([first.app, *(each.app for each, _ in others)], stack)

    async def stop(self, process):
        """As SIGTERM does."""
        await self._stacks.pop(process).aclose()

    def mute(self, process):
        """From now on it still works, and the others hear nothing but its beats."""
        for task in process.app.vital:
            if task.get_coro().__name__ == "keep_sending":
                task.cancel()

    async def crash(self, process):
        """It says goodbye to no other process, and hands nothing over."""
        process.app.core.lifecycle.has_database = False
        for task in process.app.vital:
            if task.get_coro().__name__ != "serve":
                task.cancel()
        await self.stop(process)

    async def close(self):
        await asyncio.gather(*map(self.crash, list(self._stacks)))


@pytest.fixture
async def site(nats_url, postgres_url):
    site, failures = Site(nats_url=nats_url, database_url=postgres_url), FAILURES._value.get()
    yield site
    await site.close()
    assert FAILURES._value.get() == failures
