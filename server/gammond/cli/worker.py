"""`gammond worker`: more processors for a server's analysis jobs, on any machine."""

import asyncio
import signal
from contextlib import suppress
from typing import Annotated

import structlog
import typer

from gammond.analysis.jobs import JobRunner
from gammond.analysis.rollout_jobs import RolloutRunner
from gammond.cli.errors import CommandError
from gammond.cli.options import with_settings
from gammond.engine.availability import unavailable_reason
from gammond.engine.pool import EnginePool
from gammond.engine.rollout import rollout_pool
from gammond.runtime.logs import configure_logging
from gammond.runtime.settings import Settings
from gammond.runtime.workers import processor_count
from gammond.store.database import Database
from gammond.store.schema import require_current

log = structlog.get_logger()


@with_settings("database_url", "log_level", "log_format")
def worker(
    settings: Settings,
    processes: Annotated[
        int | None, typer.Option(min=1, max=256, help="By default, one for each processor.")
    ] = None,
) -> None:
    """Work on a server's analysis jobs and rollouts until stopped."""
    configure_logging(settings)
    if reason := unavailable_reason():
        raise CommandError(f"Cannot analyse here: {reason}.")
    asyncio.run(_work(Database(settings.database_url), processes or processor_count()))


async def _work(database: Database, processes: int) -> None:
    try:
        await require_current(database)
        async with EnginePool(processes) as pool, rollout_pool(processes) as for_rollouts:
            rollouts = [RolloutRunner(database, for_rollouts) for _ in range(processes)]
            running = asyncio.create_task(_run_all(JobRunner(database, pool), *rollouts))
            for stop in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop, running.cancel)
            log.info("waiting for analysis jobs", database=str(database), processes=processes)
            with suppress(asyncio.CancelledError):
                await running
    finally:
        await database.close()


async def _run_all(*runners: JobRunner | RolloutRunner) -> None:
    async with asyncio.TaskGroup() as group:
        for runner in runners:
            group.create_task(runner.run())
