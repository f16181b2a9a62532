"""Wiring: from settings to a running server, and back down in the reverse order."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass

from gammond.bots.house import seat_house_bots
from gammond.club.club import Club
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
    club: Club
    telnet_port: int
    http_port: int
    tls_port: int | None
    certificate: Certificate | None
    writing: asyncio.Task[None]
    why_no_bots: str | None

    async def until_stopped(self) -> None:
        """Return when told to stop; raise `StoreError` if another server takes over."""
        told = asyncio.create_task(self.club.stop_requested.wait())
        await asyncio.wait([told, self.writing], return_when=asyncio.FIRST_COMPLETED)
        told.cancel()
        if self.writing.done():
            self.writing.result()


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
        club = Club(settings, database, writer)
        await club.open()
        club.tasks.spawn(measure_loop_lag())
        await stack.enter_async_context(listening(club, telnet))
        if certificate:
            await stack.enter_async_context(listening_with_tls(club, tls, certificate))
        await stack.enter_async_context(serving(club, http))
        stack.push_async_callback(club.close)
        why_no_bots = None if settings.no_bots else await seat_house_bots(club)
        tls_port = _port(tls) if tls else None
        yield Server(club, _port(telnet), _port(http), tls_port, certificate, writing, why_no_bots)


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
