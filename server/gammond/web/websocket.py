"""Both websockets, as a protocol that uvicorn hands upgraded connections to.

Going round ASGI lets a websocket behave like the telnet socket: no task of its own, and one write
for a whole burst of messages.
"""

import asyncio
import struct
from http import HTTPStatus
from typing import Any, cast

from starlette.datastructures import QueryParams
from uvicorn.config import Config
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from gammond.gateway.connection import Connection
from gammond.gateway.services import Services
from gammond.gateway.socket_wire import SocketWire
from gammond.protocols.fibs.dispatch import TextDispatcher
from gammond.protocols.json.dispatch import JsonDispatcher
from gammond.rules.actions import Departure
from gammond.runtime.languages import ENGLISH, language_for
from gammond.runtime.metrics import REFUSALS
from gammond.web.visitor import Visitor

_MAX_MESSAGE_BYTES = 64 * 1024
_PING_SECONDS = 20
MOST_EXTRA_FRAMES = 2000  # between two of the server's pings
_FINAL = 0x80
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)


class WebSocketWire(SocketWire):
    def __init__(self, config: Config, **_uvicorn: object) -> None:
        super().__init__()
        self._services: Services = cast(Any, config.app).state.services
        self._protocol = ServerProtocol(max_size=_MAX_MESSAGE_BYTES)
        self._connection: Connection[Any] | None = None
        self._opcode = Opcode.TEXT
        self._fragments = bytearray()
        self._extra_frames = 0
        self._heard = True
        self._pinger: asyncio.TimerHandle | None = None

    def consume(self, data: bytes) -> None:
        self._heard = True
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Request):
                self._shake_hands(event)
            elif isinstance(event, Frame):
                self._take(event)
        self._transmit()
        if (
            self.backlog() > 2 * self._services.settings.outbox_bytes
        ):  # pings, and never reads a pong
            self.abort()

    def eof_received(self) -> bool:
        self._services.limits.hanging_up.admit(self.transport.close)
        return True

    def connection_lost(self, error: Exception | None) -> None:
        self._protocol.parser.close()  # a cycle, which would wait for a full collection
        if self._pinger:
            self._pinger.cancel()
        if self._connection:
            self._connection.lost(Departure.DROPPED)
            self._connection = None

    def write(self, messages: list[bytes]) -> None:
        if self._protocol.state is State.OPEN and not self.transport.is_closing():
            self.transport.write(b"".join([_frame(self._opcode, each) for each in messages]))

    def close(self) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
            self._transmit()

    def _shake_hands(self, request: Request) -> None:
        path, _, query = request.path.partition("?")
        peer = self.transport.get_extra_info("peername")
        if path not in ("/ws", "/fibs") or peer is None:
            response = self._protocol.reject(HTTPStatus.NOT_FOUND, "Use /ws or /fibs.\n")
        else:
            response = self._protocol.accept(request)
        self._protocol.send_response(response)
        self._transmit()
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return
        visitor = Visitor.of(self._services.settings, peer[0], request.headers.raw_items())
        request.headers.clear()  # the parser keeps the request for as long as the socket lives
        if path == "/ws":
            cookie = visitor.cookie if visitor.same_origin else None
            self._connection = JsonDispatcher(self._services, self, visitor.address, cookie)
            self._connection.language = language_for(QueryParams(query).get("lang")) or ENGLISH
        else:
            self._opcode = Opcode.BINARY  # the same bytes as on the telnet port
            self._connection = TextDispatcher(self._services, self, visitor.address)
        self._connection.open()
        self._schedule_ping()

    def _take(self, frame: Frame) -> None:
        if not (frame.fin and frame.data and frame.opcode in _DATA):
            self._count_extra_frame()
        if frame.opcode not in _DATA or self._connection is None or self._connection.closed:
            return
        self._fragments += frame.data
        if frame.fin:
            message = bytes(self._fragments)
            self._fragments.clear()
            self._connection.received(message)

    def _count_extra_frame(self) -> None:
        """Pings, fragments and empty messages cost time, but are not commands to be limited."""
        self._extra_frames += 1
        if self._extra_frames > MOST_EXTRA_FRAMES and self._protocol.state is State.OPEN:
            REFUSALS.labels("frame_flood").inc()
            self._protocol.fail(CloseCode.POLICY_VIOLATION, "too many pings or fragments")

    def _transmit(self) -> None:
        chunks = self._protocol.data_to_send()
        if chunks and not self.transport.is_closing():
            self.transport.write(b"".join(chunks))
            if not chunks[-1]:  # how the protocol asks for the end of the stream
                self.transport.close()

    def _schedule_ping(self) -> None:
        self._pinger = asyncio.get_running_loop().call_later(_PING_SECONDS, self._ping)

    def _ping(self) -> None:
        """A peer that has sent nothing for a whole period, not even a pong, is gone."""
        if self._protocol.state is not State.OPEN or (
            not self._heard and self.transport.is_reading()
        ):
            self.abort()
            return
        self._heard, self._extra_frames = False, 0
        self._protocol.send_ping(b"")
        self._transmit()
        self._schedule_ping()


def _frame(opcode: int, message: bytes) -> bytes:
    """A server's frame is only a header and the message; the library's general way is slow."""
    size = len(message)
    if size < 126:
        return struct.pack("!BB", _FINAL | opcode, size) + message
    if size < 2**16:
        return struct.pack("!BBH", _FINAL | opcode, 126, size) + message
    return struct.pack("!BBQ", _FINAL | opcode, 127, size) + message
