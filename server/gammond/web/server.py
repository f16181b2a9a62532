"""The HTTP port, served by uvicorn inside the server's own event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from gammond.gateway.services import Services
from gammond.runtime.ports import BACKLOG
from gammond.web.http_wire import HttpWire
from gammond.web.site import create_site
from gammond.web.websocket import WebSocketWire


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the whole server's business, not this port's."""
        yield


@asynccontextmanager
async def serving(
    services: Services, sockets: list[socket.socket]
) -> AsyncIterator[asyncio.Task[None]]:
    config = uvicorn.Config(
        create_site(services),
        http=HttpWire,
        ws=WebSocketWire,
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
