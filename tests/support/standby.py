"""A second server process that waits for the first one's database."""

import asyncio
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from tests.support.server import QUICK, Process, environment


@asynccontextmanager
async def standing_by(**settings):
    """Gives a task whose result is the server, once it has taken over."""
    async with AsyncExitStack() as stack:
        errors = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "gammond", "serve", "--standby"),
            env=environment(**QUICK | settings),
            stdout=asyncio.subprocess.PIPE,
            stderr=errors,
        )

        async def taken_over():
            directions = await process.stdout.readuntil(b"  Database ")
            return Process(process, directions.decode(), errors, stack)

        try:
            await process.stdout.readuntil(b"standing by")
            waiting = asyncio.create_task(taken_over())
            stack.callback(waiting.cancel)
            yield waiting
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
