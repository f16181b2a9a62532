"""Accepting connections by hand, for when something must happen before the first word."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

import structlog

from gammond.accounts.limits import Occupancy, parse_address
from gammond.model.refusals import Refusal
from gammond.protocols.fibs.proxy_header import BadHeader, read_client_address
from gammond.runtime.metrics import REFUSALS
from gammond.runtime.settings import Settings
from gammond.runtime.tasks import Tasks

log = structlog.get_logger()

Serve = Callable[[socket.socket, str], Awaitable[None]]
"""Takes over a connection, given its player's own address."""

_RETRY_SECONDS = 0.5


@asynccontextmanager
async def accepting(
    settings: Settings, sockets: Sequence[socket.socket], serve: Serve
) -> AsyncIterator[None]:
    tasks, awaited_headers = Tasks(), Occupancy(settings)

    async def accept_for_ever(listener: socket.socket) -> None:
        listener.setblocking(False)
        while True:
            try:
                client, peer = await asyncio.get_running_loop().sock_accept(listener)
            except OSError as error:  # most likely out of file descriptors
                log.warning("cannot accept a connection", cause=error.strerror)
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                tasks.spawn(receive(client, peer[0]))
                await asyncio.sleep(0)  # accepting never waits while connections are queued

    async def receive(client: socket.socket, peer: str) -> None:
        address: str | None = peer
        if any(parse_address(peer) in network for network in settings.proxy_protocol_from):
            try:
                address = await _ask_balancer(client, peer, awaited_headers)
            except asyncio.CancelledError:
                client.close()
                raise
        if address:
            await serve(client, address)
        else:
            client.close()

    for listener in sockets:
        tasks.supervise(partial(accept_for_ever, listener))
    try:
        yield
    finally:
        await tasks.cancel()


async def _ask_balancer(client: socket.socket, balancer: str, awaited: Occupancy) -> str | None:
    """The address that the connection counts as, or None if it is not to be served."""
    try:
        awaited.admit(None)  # all players come from the balancer's address, so it has no share
    except Refusal as refusal:
        REFUSALS.labels(refusal.reason.value).inc()
        return None
    try:
        return await read_client_address(client) or balancer
    except EOFError:  # a check that the port is open
        return None
    except BadHeader as error:
        REFUSALS.labels("bad_proxy_header").inc()
        log.warning("refused a peer in --proxy-protocol-from", peer=balancer, cause=str(error))
        return None
    finally:
        awaited.release(None)
