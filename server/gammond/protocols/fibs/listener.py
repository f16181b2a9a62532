"""The telnet port: a plain TCP socket, since FIBS bots break on option negotiation."""

import asyncio
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial

from gammond.accounts.limits import parse_address
from gammond.gateway.services import Services
from gammond.gateway.socket_wire import SocketWire
from gammond.protocols.fibs.accepting import accepting
from gammond.protocols.fibs.dispatch import TextDispatcher
from gammond.rules.actions import Departure
from gammond.runtime.ports import BACKLOG


class TcpWire(SocketWire):
    def __init__(self, services: Services, address: str | None = None) -> None:
        """`address` is the player's; by default that of the socket's peer."""
        super().__init__()
        self._services = services
        self._address = address
        self._connection: TextDispatcher | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        peer = transport.get_extra_info("peername")
        if peer is None:  # gone before it was accepted
            self.abort()
            return
        # So that a peer which vanishes without a word is noticed.
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        address = str(parse_address(self._address or peer[0]))
        self._connection = TextDispatcher(self._services, self, address)
        self._connection.open()

    def consume(self, data: bytes) -> None:
        if self._connection and not self._connection.closed:
            self._connection.received(data)

    def eof_received(self) -> bool:
        if self._connection:
            self._services.limits.hanging_up.admit(self._connection.end_of_input)
        return self.transport.can_write_eof()  # TLS cannot stay half open

    def connection_lost(self, error: Exception | None) -> None:
        hung_up = error is None or isinstance(error, ConnectionError)
        if self._connection:
            self._connection.lost(Departure.DROPPED if hung_up else Departure.NETWORK_ERROR)
            self._connection = None

    def write(self, messages: list[bytes]) -> None:
        if not self.transport.is_closing():
            self.transport.write(b"".join(messages))

    def close(self) -> None:
        self.transport.close()


def listening(
    services: Services, sockets: Sequence[socket.socket]
) -> AbstractAsyncContextManager[None]:
    if services.settings.proxy_protocol_from:
        return accepting(services.settings, sockets, partial(_serve, services))
    return _serving_at_once(services, sockets)


async def _serve(services: Services, client: socket.socket, address: str) -> None:
    loop = asyncio.get_running_loop()
    await loop.connect_accepted_socket(lambda: TcpWire(services, address), client)


@asynccontextmanager
async def _serving_at_once(
    services: Services, sockets: Sequence[socket.socket]
) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    servers = [
        await loop.create_server(lambda: TcpWire(services), sock=each, backlog=BACKLOG)
        for each in sockets
    ]
    try:
        yield
    finally:
        for server in servers:
            server.close()
