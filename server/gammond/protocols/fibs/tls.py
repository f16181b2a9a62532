"""The text protocol over TLS.

Connections are accepted by hand, so that each is counted before its handshake and gets the
certificate of the moment.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

import structlog

from gammond.gateway.services import Services
from gammond.model.refusals import Refusal
from gammond.protocols.fibs.listener import TcpWire
from gammond.runtime.certificate import Certificate
from gammond.runtime.metrics import REFUSALS
from gammond.runtime.tasks import Tasks

log = structlog.get_logger()

_RETRY_SECONDS = 0.5


@asynccontextmanager
async def listening_with_tls(
    services: Services, sockets: Sequence[socket.socket], certificate: Certificate
) -> AsyncIterator[None]:
    tasks = Tasks()

    async def accept_for_ever(listener: socket.socket) -> None:
        listener.setblocking(False)
        while True:
            try:
                client, peer = await asyncio.get_running_loop().sock_accept(listener)
            except OSError as error:  # most likely out of file descriptors
                log.warning("cannot accept a connection", cause=error.strerror)
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                tasks.spawn(_shake_hands(services, client, peer[0], certificate))
                await asyncio.sleep(0)  # accepting never waits while connections are queued

    for listener in sockets:
        tasks.supervise(partial(accept_for_ever, listener))
    try:
        yield
    finally:
        await tasks.cancel()


async def _shake_hands(
    services: Services, client: socket.socket, address: str, certificate: Certificate
) -> None:
    handshakes, source = services.limits.tls_handshakes, services.limits.source(address)
    try:
        handshakes.admit(source)
    except Refusal as refusal:  # without a handshake there is no way to say why
        REFUSALS.labels(refusal.reason.value).inc()
        client.close()
        return
    try:
        await asyncio.get_running_loop().connect_accepted_socket(
            lambda: TcpWire(services),
            client,
            ssl=certificate.context(),
            ssl_handshake_timeout=services.settings.request_seconds,
        )
    except OSError:
        REFUSALS.labels("bad_handshake").inc()
    finally:
        handshakes.release(source)
