"""Keeping what is said. Lines are stored in batches, so chat never waits for the database."""

import asyncio
from collections import deque
from contextlib import suppress

from gammond.runtime.errors import Outage
from gammond.store import chat
from gammond.store.chat import NewLine
from gammond.store.database import Database

_MOST_WAITING = 10_000  # while the database is away


class ChatLog:
    """Whoever reads the stored chat calls `flush` first, and a chore calls it all the time."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[NewLine] = deque(maxlen=_MOST_WAITING)
        self._flushing = asyncio.Lock()

    def keep(self, line: NewLine) -> None:
        self._waiting.append(line)

    async def secure(self) -> None:
        """Store now what nobody has heard, before its speaker is told that it is sent."""
        with suppress(Outage):  # it waits for the database
            await self.flush()

    async def flush(self) -> None:
        async with self._flushing:
            if not (batch := list(self._waiting)):
                return
            self._waiting.clear()
            try:
                await chat.add_lines(self._database, batch)
            except Outage:
                self._waiting = deque([*batch, *self._waiting], maxlen=_MOST_WAITING)
                raise

    async def forget_old(self) -> None:
        await chat.forget_old_lines(self._database)
