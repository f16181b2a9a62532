"""A running process, whatever its role, and its ports."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, ExitStack
from dataclasses import dataclass
from typing import Any, TypeVar

from gammond.app.core import Core
from gammond.app.gateway import GatewayRole
from gammond.app.host import HostRole
from gammond.app.lobby import LobbyRole
from gammond.gateway.services import Services
from gammond.protocols.fibs.listener import listening
from gammond.protocols.fibs.tls import listening_with_tls
from gammond.runtime import ports
from gammond.runtime.certificate import Certificate
from gammond.runtime.settings import Settings
from gammond.web.server import serving, serving_vitals

T = TypeVar("T")


class Ports:
    """Bound at once, so that one that is taken is found early, and answered from `open`."""

    def __init__(
        self, stack: AsyncExitStack, settings: Settings, certificate: Certificate | None
    ) -> None:
        self._stack = stack
        sockets, host = stack.enter_context(ExitStack()), settings.host
        self.certificate = certificate
        self._telnet: list[socket.socket] = []
        self._tls: list[socket.socket] = []
        if settings.role in (None, "gateway"):
            self._telnet = ports.bind(sockets, host, settings.telnet_port, "--telnet-port")
            if settings.tls_port is not None:
                self._tls = ports.bind(sockets, host, settings.tls_port, "--tls-port")
        self._http = ports.bind(sockets, host, settings.http_port, "--http-port")
        self.http: int = self._http[0].getsockname()[1]
        self.telnet, self.tls = _number(self._telnet), _number(self._tls)

    async def open(self, services: Services) -> asyncio.Task[None]:
        """Returns the task of the HTTP server."""
        enter = self._stack.enter_async_context
        await enter(listening(services, self._telnet))
        if self.certificate:
            await enter(listening_with_tls(services, self._tls, self.certificate))
        return await enter(serving(services, self._http))

    async def open_for_supervisors(self, core: Core) -> asyncio.Task[None]:
        return await self._stack.enter_async_context(serving_vitals(core.vitals, self._http))


@dataclass(frozen=True)
class Server:
    core: Core
    ports: Ports
    vital: Sequence[asyncio.Task[None]]
    """Such as the writer and the HTTP server: if one of them ends, so does the process."""
    close: Callable[[], Awaitable[None]]
    host: HostRole | None = None
    lobby: LobbyRole | None = None
    gateway: GatewayRole | None = None
    leads: bool = False
    """Whether it started as the gateway that does what only one does."""
    why_no_bots: str | None = None

    async def until_stopped(self) -> None:
        """Return when told to stop; raise `StoreError` if another server takes over."""
        await unless_one_ends(self.vital, self.core.lifecycle.stop_requested.wait())


def certificate_of(settings: Settings) -> Certificate | None:
    if settings.tls_port is None or settings.tls_cert is None or settings.tls_key is None:
        return None
    return Certificate(settings.tls_cert, settings.tls_key)


async def unless_one_ends(
    vital: Sequence[asyncio.Task[None]], work: Coroutine[Any, Any, T]
) -> T | None:
    """Do `work`, but return or raise as soon as a vital task does."""
    working = asyncio.create_task(work)
    try:
        ended, _ = await asyncio.wait([working, *vital], return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel(working)
    for task in ended:
        task.result()
    return working.result() if working in ended else None


def keep(stack: AsyncExitStack, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """A task that lasts as long as the stack."""
    task = asyncio.create_task(work)
    stack.push_async_callback(cancel, task)
    return task


async def cancel(task: asyncio.Task[Any]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


def _number(sockets: list[socket.socket]) -> int | None:
    return sockets[0].getsockname()[1] if sockets else None
