"""The connection to NATS. Every packet is signed with a secret that only the database has."""

import asyncio
import hashlib
import hmac
import re
import ssl
import struct
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import unquote, urlsplit

import nats.errors
import structlog
from nats.aio.client import Client, RawCredentials
from nats.aio.msg import Msg

from gammond.cluster.link import LARGEST_PAYLOAD, Packet
from gammond.model.layout import NodeId
from gammond.runtime.errors import OperatorError
from gammond.runtime.metrics import REFUSALS
from gammond.runtime.settings import Settings

log = structlog.get_logger()

EVERYONE: NodeId = 0
_HEADER = struct.Struct("!IIQ?")  # from, to, and the packet's number and flag
_SIGNATURE_BYTES = 16
_CONNECTING_SECONDS = 2
_CLOSING_SECONDS = 1
_CREDENTIALS = re.compile(r"BEGIN NATS USER JWT.*BEGIN USER NKEY SEED-+\nSU[A-Z2-7]{56}\n", re.S)


class BrokerError(OperatorError):
    """The broker cannot be used; the message is one line for an operator."""


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._urls = [urlsplit(url) for url in settings.nats_urls]
        self._client = Client()
        self._closed = asyncio.Event()
        self._failed_tries: list[Exception] | None = []
        """None once it has connected: from then on it tries for ever."""
        self._last_complaint = ""
        self._secret, self._prefix, self._me = b"", "", EVERYONE

    def __str__(self) -> str:
        """The URLs without their credentials."""
        return ",".join(f"{url.scheme}://{url.netloc.rpartition('@')[2]}" for url in self._urls)

    async def connect(self) -> None:
        settings, first = self._settings, self._urls[0]
        name, password = (each and unquote(each) for each in (first.username, first.password))
        try:
            await self._client.connect(
                str(self).split(","),
                name=f"gammond {settings.role}",
                user=name if password else None,
                password=password,
                token=None if password else name,
                user_credentials=self._credentials(),
                tls=self._tls(),
                error_cb=self._complain,
                closed_cb=self._on_closed,
                connect_timeout=_CONNECTING_SECONDS,
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.2,  # type: ignore[arg-type]
                ping_interval=2,
                pending_size=0,  # links keep what is unconfirmed
                skip_subject_validation=True,
            )
        except (OSError, ValueError, nats.errors.Error) as error:
            raise self._unusable(error) from None
        if not self._client.is_connected:
            raise self._unusable("it has closed the connection")
        self._failed_tries = None
        if self._client.max_payload < 2 * LARGEST_PAYLOAD:
            raise self._unusable(f"its max_payload is under {2 * LARGEST_PAYLOAD} bytes")

    async def listen(
        self, secret: bytes, me: NodeId, hear: Callable[[NodeId, Packet], Awaitable[None]]
    ) -> None:
        """For packets to this process and to everyone. Several sites may share a broker."""
        self._secret, self._me = secret, me
        self._prefix = f"gammond.{hashlib.sha256(secret).hexdigest()[:12]}"

        async def receive(message: Msg) -> None:
            signature, signed = message.data[:_SIGNATURE_BYTES], message.data[_SIGNATURE_BYTES:]
            if not hmac.compare_digest(signature, self._signature(signed)):
                REFUSALS.labels("unsigned_packet").inc()
                return
            sender, receiver, number, ends_batch = _HEADER.unpack_from(signed)
            if receiver in (me, EVERYONE):
                await hear(sender, Packet(number, ends_batch, signed[_HEADER.size :]))

        for receiver in (me, EVERYONE):
            await self._client.subscribe(f"{self._prefix}.{receiver}", cb=receive)

    async def send(self, receiver: NodeId, packet: Packet) -> None:
        """Lost while the broker is away."""
        if self._client.is_connected:
            signed = _HEADER.pack(self._me, receiver, packet.number, packet.ends_batch)
            signed += packet.payload
            await self._client.publish(
                f"{self._prefix}.{receiver}", self._signature(signed) + signed
            )

    async def until_closed(self) -> None:
        """Raises if the broker ends the connection for good, as when credentials are revoked."""
        await self._closed.wait()
        raise self._unusable(self._client.last_error or "it has closed the connection")

    async def close(self) -> None:
        with suppress(OSError, nats.errors.Error):  # a timeout too
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._client.close()

    def _credentials(self) -> RawCredentials | None:
        """Checked here, because the client searches for ever in a file of another kind."""
        if (file := self._settings.nats_credentials) is None:
            return None
        if not _CREDENTIALS.search(text := file.read_text()):
            raise self._unusable(f"{file} (--nats-credentials) has no user's JWT and seed")
        return RawCredentials(text)

    def _tls(self) -> ssl.SSLContext | None:
        settings = self._settings
        if not (settings.nats_ca or settings.nats_cert):
            return None
        context = ssl.create_default_context(cafile=settings.nats_ca)
        if settings.nats_cert:
            context.load_cert_chain(settings.nats_cert, settings.nats_key)
        return context

    def _signature(self, signed: bytes) -> bytes:
        return hashlib.blake2b(signed, key=self._secret, digest_size=_SIGNATURE_BYTES).digest()

    def _unusable(self, cause: object) -> BrokerError:
        words = str(cause).removeprefix("nats: ").strip("'") or "no answer in time"
        return BrokerError(f"cannot use the broker at {self}: {words}")

    async def _complain(self, error: Exception) -> None:
        if self._failed_tries is not None:
            self._failed_tries.append(error)
            if len(self._failed_tries) >= len(self._urls):
                raise self._unusable(error)
        elif repr(error) != self._last_complaint:
            self._last_complaint = repr(error)
            log.warning("broker trouble", cause=str(self._unusable(error)))

    async def _on_closed(self) -> None:
        self._closed.set()
