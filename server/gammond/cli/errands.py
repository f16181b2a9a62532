"""Getting an operator's order carried out by whichever process owns the database."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress

from gammond.app.core import Core
from gammond.app.parts import Parts
from gammond.cli.errors import CommandError
from gammond.runtime.settings import Settings
from gammond.store import errands
from gammond.store.database import Database
from gammond.store.errands import ErrandState
from gammond.store.errors import DatabaseInUse
from gammond.store.membership import lacks_a_lobby
from gammond.store.ownership import Ownership
from gammond.store.schema import require_current
from gammond.store.writer import Writer

_POLL_SECONDS = 0.03
# A server that has lost its connection for a moment gets its lock back first.
_HEAD_START_SECONDS = 0.6
_STANDBY_SECONDS = 10  # for one to take over
_PATIENCE_SECONDS = 30


async def run_errand(settings: Settings, name: str, arguments: Mapping[str, object]) -> str:
    """The order's answer; raises `CommandError` with its refusal."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        await require_current(database)
        key = await errands.post_errand(database, name, arguments)
        stack.push_async_callback(errands.withdraw_errand, database, key)
        posted_at = time.monotonic()
        while True:
            state, answer = await errands.errand_progress(database, key)
            waited = time.monotonic() - posted_at
            if state is ErrandState.DONE:
                return answer
            if state is ErrandState.REFUSED:
                raise CommandError(answer)
            is_overdue = state is ErrandState.WAITING and waited > _STANDBY_SECONDS
            if is_overdue and await lacks_a_lobby(database):
                raise CommandError(
                    "this site's hosts or gateways are running, but no lobby, which carries out "
                    "orders; start one with `gammond serve --role lobby`. Nothing was done"
                )
            if waited > _PATIENCE_SECONDS:
                raise CommandError(
                    "the process that owns the database does not answer; nothing was done"
                    if state is ErrandState.WAITING
                    else "the server took the order but has not answered; see `gammond user audit`"
                )
            if state is ErrandState.WAITING and waited > _HEAD_START_SECONDS:
                with suppress(DatabaseInUse):
                    await _stand_in_for_the_server(settings, database)
            await asyncio.sleep(_POLL_SECONDS)


async def _stand_in_for_the_server(settings: Settings, database: Database) -> None:
    """A server with no ports and no chores, for as long as the waiting errands take."""
    async with AsyncExitStack() as stack:
        ownership = Ownership(database)
        stack.push_async_callback(ownership.release)
        await ownership.acquire()
        writer = Writer(ownership)
        writing = asyncio.create_task(writer.run())
        stack.push_async_callback(asyncio.wait, [writing])
        stack.callback(writing.cancel)
        parts = Parts(Core(settings, database, writer))
        stack.push_async_callback(parts.close)
        await parts.lobby.load()
        await parts.lobby.staff.run_errands()
