"""Working through the database's analysis jobs, in the server or in `gammond worker`."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

import structlog

from gammond.analysis.runner import Runner
from gammond.analysis.unfinished import is_unfinished, load_what_is_over
from gammond.engine.analysis import analyse_match
from gammond.engine.archive import encode_report
from gammond.engine.errors import CannotJudge
from gammond.engine.pool import EnginePool, Priority
from gammond.model.refusals import Reason
from gammond.runtime.tasks import at_most
from gammond.store import jobs
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable
from gammond.store.jobs import Lease
from gammond.store.matches import find_match

log = structlog.get_logger()

LEASE_SECONDS = 20
_RENEWALS_PER_LEASE = 10
_RELEASE_SECONDS = 3
_LOWEST_PRIORITY = 19


class JobRunner(Runner):
    """Takes one job at a time, and spreads it over the pool.

    Where bots use that pool too, a job that nobody asked for gets a process of its own.
    """

    def __init__(self, database: Database, pool: EnginePool, *, beside_bots: bool = False) -> None:
        self._beside_bots = beside_bots
        self._database = database
        self._pool = pool
        self._lease_time = timedelta(seconds=LEASE_SECONDS)
        self._beat = self._lease_time / _RENEWALS_PER_LEASE
        super().__init__("matches", self._beat.total_seconds())
        self._progress = 0.0

    async def _empty_queue(self) -> None:
        while lease := await jobs.claim(self._database, self._lease_time):
            await self._work(lease)

    async def _work(self, lease: Lease) -> None:
        self._progress = 0.0
        log.info("analysis started", match=lease.match_id, attempt=lease.attempt)
        work = asyncio.create_task(self._analyse(lease))
        try:
            while not (await asyncio.wait([work], timeout=self._beat.total_seconds()))[0]:
                if not await jobs.renew(self._database, lease, self._lease_time, self._progress):
                    return
                if lease.unasked and await jobs.should_give_way(self._database, lease):
                    await jobs.release(self._database, lease)
                    return
            work.result()
        except CannotJudge as refusal:
            await jobs.fail(self._database, lease, str(refusal))
        except DatabaseUnavailable:
            raise
        except Exception:
            log.exception("analysis failed", match=lease.match_id, attempt=lease.attempt)
            await jobs.retry(self._database, lease, self._beat * lease.attempt)
        except asyncio.CancelledError:
            async with at_most(_RELEASE_SECONDS, DatabaseUnavailable):
                await jobs.release(self._database, lease)
            raise
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _analyse(self, lease: Lease) -> None:
        match = await find_match(self._database, lease.match_id)
        if match is None:
            return  # deleted, and its job with it
        if lease.unasked and await is_unfinished(self._database, match):
            raise CannotJudge(Reason.MATCH_UNFINISHED.template)
        async with self._pool_for(lease) as pool:
            stored = await load_what_is_over(self._database, pool, match)
            analysis = await analyse_match(pool, stored, self._note_progress)
        shares = {
            user_id: (player.overall.loss, player.overall.decisions)
            for user_id, player in zip(match.player_ids, analysis.players, strict=False)
            if not match.terms.setup  # a position of one's own choosing is no part of a career
        }
        if await jobs.finish(self._database, lease, await encode_report(analysis), shares):
            log.info("analysis done", match=match.id, decisions=len(analysis.decisions))

    @asynccontextmanager
    async def _pool_for(self, lease: Lease) -> AsyncIterator[EnginePool]:
        if not (lease.unasked and self._beside_bots):
            yield self._pool
            return
        async with EnginePool(1) as pool:
            await pool.run(Priority.ANALYSIS, _lower_priority)
            yield pool

    def _note_progress(self, done: int, total: int) -> None:
        self._progress = done / total


def _lower_priority(_: object) -> None:
    os.nice(_LOWEST_PRIORITY)
