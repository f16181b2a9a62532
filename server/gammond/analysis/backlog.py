"""Queueing what nobody has asked for, one match at a time, while no other job waits."""

from gammond.store import backlog, jobs
from gammond.store.database import Database


class Backlog:
    """Rated matches take turns with imports, and the owners of imports with each other."""

    def __init__(self, database: Database, *, rated: bool) -> None:
        self._database = database
        self._sources = [self._next_import, *([self._next_rated] if rated else [])]
        self._last_owner = 0
        self._done_up_to = 0
        """Every match with this rating change or an earlier one has a job."""

    async def queue_next(self) -> bool:
        """Whether a job was added."""
        if await jobs.any_queued(self._database):
            return False
        self._sources.reverse()
        for source in self._sources:
            if match_id := await source():
                await jobs.enqueue_unasked(self._database, match_id)
                return True
        return False

    async def _next_rated(self) -> int | None:
        latest = await backlog.last_rating_change(self._database)
        match_id = await backlog.next_rated_match(self._database, self._done_up_to)
        if match_id is None:
            self._done_up_to = latest
        return match_id

    async def _next_import(self) -> int | None:
        found = await backlog.next_import(self._database, self._last_owner)
        if found is None and self._last_owner:
            found = await backlog.next_import(self._database, 0)
        self._last_owner, match_id = found or (0, None)
        return match_id
