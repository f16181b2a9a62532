"""Wiring: from settings to a running server, and back down in the reverse order."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass

from gammond import ports
from gammond.bots.house import seat_house_bots
from gammond.club.club import Club
from gammond.fibs.listener import listening
from gammond.settings import Settings
from gammond.store.database import Database
from gammond.store.ownership import Ownership
from gammond.store.writer import Writer
from gammond.web.server import serving


@dataclass(frozen=True)
class Server:
    club: Club
    telnet_port: int
    http_port: int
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

        writer = Writer(ownership)
        writing = asyncio.create_task(writer.run())
        stack.push_async_callback(_cancel, writing)
        club = Club(settings, database, writer)
        await club.open()
        await stack.enter_async_context(listening(club, telnet))
        await stack.enter_async_context(serving(club, http))
        stack.push_async_callback(club.close)
        why_no_bots = None if settings.no_bots else await seat_house_bots(club)
        yield Server(club, _port(telnet), _port(http), writing, why_no_bots)


def _port(sockets: list[socket.socket]) -> int:
    port: int = sockets[0].getsockname()[1]
    return port


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
