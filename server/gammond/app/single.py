"""Wiring: from settings to a running single server, and back down in the reverse order."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from gammond.app.core import Core
from gammond.app.parts import Parts
from gammond.app.server import Ports, Server, certificate_of, keep
from gammond.runtime.settings import Settings
from gammond.store.database import Database
from gammond.store.ownership import Ownership
from gammond.store.writer import Writer


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Server]:
    """Raises `StoreError` or `CannotListen` if the server cannot start."""
    certificate = certificate_of(settings)
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        ownership = Ownership(database, settings.lock_timeout_seconds)
        stack.push_async_callback(ownership.release)
        await ownership.acquire(wait=settings.standby)

        # A standby binds only now, so it can share its ports with the server that it replaces.
        ports = Ports(stack, settings, certificate)
        core = Core(settings, database, Writer(ownership))
        writing = keep(stack, core.writer.run())
        parts = Parts(core)
        await parts.open(ports.http)
        answering = await ports.open(parts.gateway.services)
        stack.push_async_callback(parts.close)
        yield Server(
            core,
            ports,
            vital=(writing, answering),
            close=parts.close,
            host=parts.host,
            lobby=parts.lobby,
            gateway=parts.gateway,
            leads=True,
            why_no_bots=await parts.gateway.lead(),
        )
