"""The HTTP port, served by uvicorn inside the server's own event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from fastapi import FastAPI

from gammond.gateway.services import Services
from gammond.runtime.ports import BACKLOG
from gammond.runtime.vitals import Vitals
from gammond.web.health import vitals_alone
from gammond.web.http_wire import HttpWire
from gammond.web.site import create_site
from gammond.web.websocket import WebSocketWire


class _Server(uvicorn.Server):
    """It stops as soon as it can. Uvicorn's own looks ten times a second, and then lingers."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stop_requested = asyncio.Event()

    async def main_loop(self) -> None:
        async with asyncio.TaskGroup() as group:
            dating_replies = group.create_task(super().main_loop())
            await self.stop_requested.wait()
            dating_replies.cancel()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for listener in self.servers:
            listener.close()
        if self.server_state.connections or self.server_state.tasks:
            await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the whole server's business, not this port's."""
        yield


Serving = AbstractAsyncContextManager[asyncio.Task[None]]


def serving(services: Services, sockets: list[socket.socket]) -> Serving:
    return _serving(create_site(services), sockets, http=HttpWire, ws=WebSocketWire)


def serving_vitals(vitals: Vitals, sockets: list[socket.socket]) -> Serving:
    return _serving(vitals_alone(vitals), sockets, ws="none")


@asynccontextmanager
async def _serving(
    app: FastAPI, sockets: list[socket.socket], **protocols: Any
) -> AsyncIterator[asyncio.Task[None]]:
    config = uvicorn.Config(
        app,
        **protocols,
        lifespan="off",
        backlog=BACKLOG,
        log_config=None,
        access_log=False,
        proxy_headers=False,  # `Visitor` reads them, for websockets too
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve(sockets))
    try:
        yield task
    finally:
        server.stop_requested.set()
        await task
