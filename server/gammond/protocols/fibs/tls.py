"""The text protocol over TLS.

Connections are accepted by hand, so that each is counted before its handshake and gets the
certificate of the moment.
"""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial

from gammond.gateway.services import Services
from gammond.model.refusals import Refusal
from gammond.protocols.fibs.accepting import accepting
from gammond.protocols.fibs.listener import TcpWire
from gammond.runtime.certificate import Certificate
from gammond.runtime.metrics import REFUSALS


def listening_with_tls(
    services: Services, sockets: Sequence[socket.socket], certificate: Certificate
) -> AbstractAsyncContextManager[None]:
    return accepting(services.settings, sockets, partial(_shake_hands, services, certificate))


async def _shake_hands(
    services: Services, certificate: Certificate, client: socket.socket, address: str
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
            lambda: TcpWire(services, address),
            client,
            ssl=certificate.context(),
            ssl_handshake_timeout=services.settings.request_seconds,
        )
    except OSError:
        REFUSALS.labels("bad_handshake").inc()
    finally:
        handshakes.release(source)
