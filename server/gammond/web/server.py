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
        server.should_exit = True
        await task
