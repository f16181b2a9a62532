"""`gammond worker`: more processors for a server's analysis jobs, on any machine."""

import asyncio
import signal
from contextlib import suppress
from typing import Annotated

import structlog
import typer

from gammond.analysis.jobs import JobRunner
from gammond.cli.errors import CommandError
from gammond.cli.options import with_settings
from gammond.engine.availability import unavailable_reason
from gammond.engine.pool import EnginePool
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
    """Work on a server's analysis jobs until stopped."""
    configure_logging(settings)
    if reason := unavailable_reason():
        raise CommandError(f"Cannot analyse here: {reason}.")
    asyncio.run(_work(Database(settings.database_url), processes or processor_count()))


async def _work(database: Database, processes: int) -> None:
    try:
        await require_current(database)
        async with EnginePool(processes) as pool:
            running = asyncio.create_task(JobRunner(database, pool).run())
            for stop in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop, running.cancel)
            log.info("waiting for analysis jobs", database=str(database), processes=processes)
            with suppress(asyncio.CancelledError):
                await running
    finally:
        await database.close()
