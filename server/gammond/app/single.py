"""Wiring: from settings to a running server, and back down in the reverse order."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass

from gammond.app.parts import Parts
from gammond.bots.house import seat_house_bots
from gammond.protocols.fibs.listener import listening
from gammond.protocols.fibs.tls import listening_with_tls
from gammond.runtime import ports
from gammond.runtime.certificate import Certificate
from gammond.runtime.metrics import measure_loop_lag
from gammond.runtime.settings import Settings
from gammond.store.database import Database
from gammond.store.ownership import Ownership
from gammond.store.writer import Writer
from gammond.web.server import serving


@dataclass(frozen=True)
class Server:
    parts: Parts
    telnet_port: int
    http_port: int
    tls_port: int | None
    certificate: Certificate | None
    vital: tuple[asyncio.Task[None], ...]
    """The writer and the HTTP server: if one of them ends, so does the server."""
    why_no_bots: str | None

    async def until_stopped(self) -> None:
        """Return when told to stop; raise `StoreError` if another server takes over."""
        told = asyncio.create_task(self.parts.lifecycle.stop_requested.wait())
        await asyncio.wait([told, *self.vital], return_when=asyncio.FIRST_COMPLETED)
        told.cancel()
        for task in self.vital:
            if task.done():
                task.result()


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Server]:
    """Raises `StoreError` or `CannotListen` if the server cannot start."""
    certificate = _certificate(settings)
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        ownership = Ownership(database, settings.lock_timeout_seconds)
        stack.push_async_callback(ownership.release)
        await ownership.acquire(wait=settings.standby)

        # A standby binds only now, so it can share its ports with the server that it replaces.
        sockets = stack.enter_context(ExitStack())
        telnet = ports.bind(sockets, settings.host, settings.telnet_port, "--telnet-port")
        http = ports.bind(sockets, settings.host, settings.http_port, "--http-port")
        tls = []
        if settings.tls_port is not None:
            tls = ports.bind(sockets, settings.host, settings.tls_port, "--tls-port")

        writer = Writer(ownership)
        writing = asyncio.create_task(writer.run())
        stack.push_async_callback(_cancel, writing)
        parts = Parts(settings, database, writer)
        await parts.open()
        await parts.notifying.start(parts.lobby.is_logged_in, _port(http))
        services = parts.services
        parts.tasks.supervise(measure_loop_lag)
        await stack.enter_async_context(listening(services, telnet))
        if certificate:
            await stack.enter_async_context(listening_with_tls(services, tls, certificate))
        answering = await stack.enter_async_context(serving(services, http))
        stack.push_async_callback(parts.close)
        why_no_bots = None if settings.no_bots else await seat_house_bots(services, parts.engine)
        tls_port, vital = _port(tls) if tls else None, (writing, answering)
        yield Server(parts, _port(telnet), _port(http), tls_port, certificate, vital, why_no_bots)


def _certificate(settings: Settings) -> Certificate | None:
    if settings.tls_port is None or settings.tls_cert is None or settings.tls_key is None:
        return None
    return Certificate(settings.tls_cert, settings.tls_key)


def _port(sockets: list[socket.socket]) -> int:
    port: int = sockets[0].getsockname()[1]
    return port


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
