"""Uvicorn's HTTP protocol with the limits that it lacks: on connections, time and headers."""

import asyncio
from http import HTTPStatus
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from websockets.http11 import MAX_LINE_LENGTH

from gammond.gateway.services import Services
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.metrics import REFUSALS
from gammond.web.errors import Problem
from gammond.web.visitor import COOKIE, is_proxy

MAX_HEADER_BYTES = 64 * 1024
MOST_PIPELINED = 32
_SLICE_BYTES = 4096


class HttpWire(HttpToolsProtocol):
    _admitted = False
    _source: str | None = None
    _deadline: asyncio.TimerHandle | None = None
    _header_bytes = 0
    """All of the present request but its body, so chunk sizes and trailers count too."""

    @property
    def _services(self) -> Services:
        services: Services = cast(Any, self.config.app).state.services
        return services

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self.client is None:  # gone before it was accepted
            transport.abort()
            return
        services = self._services
        if not is_proxy(services.settings, self.client[0]):
            self._source = services.limits.source(self.client[0])
        try:
            services.limits.http_connections.admit(self._source)
        except Refusal as refusal:
            is_full = refusal.reason is Reason.SERVER_FULL
            status = HTTPStatus.SERVICE_UNAVAILABLE if is_full else HTTPStatus.TOO_MANY_REQUESTS
            self._refuse(status, refusal.reason.value, str(refusal))
        else:
            self._admitted = True
            self._renew_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._release()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._release()
        self.scope["headers"] = _fit_for_handshake(self.headers)
        super().handle_websocket_upgrade()
        del self.parser  # a cycle, which uvicorn breaks only when a connection is lost

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()  # it must not run out in the queue
        turnstile = self._services.limits.requesting
        if not turnstile.is_open:
            self.transport.pause_reading()
        turnstile.admit(lambda: self._consume(data))

    def _consume(self, data: bytes) -> None:
        if not (self.transport.is_closing() or self.flow.read_paused):
            self.transport.resume_reading()
        for start in range(0, len(data), _SLICE_BYTES):
            if not self._admitted or self.transport.is_closing():
                return
            piece = data[start : start + _SLICE_BYTES]
            self._header_bytes += len(piece)
            self._parse(piece)
            if self._header_bytes > MAX_HEADER_BYTES:
                message = f"A request's headers are at most {MAX_HEADER_BYTES} bytes."
                self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large", message)
            elif len(self.pipeline) > MOST_PIPELINED:
                message = f"At most {MOST_PIPELINED} requests may wait on one connection."
                self._refuse(HTTPStatus.TOO_MANY_REQUESTS, Reason.RATE_LIMITED.value, message)

    def _parse(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
            except httptools.HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
            except httptools.HttpParserUpgrade as upgrade:
                if super()._should_upgrade():
                    self.handle_websocket_upgrade()
                elif self._should_upgrade():
                    data = self._decline_upgrade() + data[upgrade.args[0] :]
                    continue
            return

    def _should_upgrade(self) -> bool:
        """True keeps uvicorn from answering a request whose body the parser has skipped."""
        return any(name == b"upgrade" for name, _ in self.headers)

    def _decline_upgrade(self) -> bytes:
        """Begin again, with the head of the same request less its wish for h2c or the like."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
        lines = [b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade"]
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(lines))

    def on_body(self, body: bytes) -> None:
        self._header_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._renew_deadline()
        super().on_response_complete()

    def _renew_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        if self._admitted:
            seconds = self._services.settings.request_seconds
            self._deadline = self.loop.call_later(seconds, self._time_out)

    def _time_out(self) -> None:
        cycle = self.cycle
        is_answering = cycle is not None and not (cycle.more_body or cycle.response_complete)
        if is_answering and not self.flow.write_paused:  # the delay is the server's own
            self._renew_deadline()
        else:
            self._refuse(HTTPStatus.REQUEST_TIMEOUT, "request_timeout", "The request was too slow.")

    def _refuse(self, status: HTTPStatus, code: str, message: str) -> None:
        """Answer and hang up. What a client has left unread for this long is thrown away."""
        REFUSALS.labels(code).inc()
        body = Problem(code=code, message=message).model_dump_json()
        if not self.transport.is_closing():
            self.transport.write(
                f"HTTP/1.1 {status.value} {status.phrase}\r\ncontent-type: application/json\r\n"
                f"content-length: {len(body)}\r\nconnection: close\r\n\r\n{body}".encode()
            )
            self.transport.close()
        self.loop.call_soon(self._abort_if_stuck)

    def _abort_if_stuck(self) -> None:
        if self.transport.get_write_buffer_size():
            self.transport.abort()

    def _release(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        if self._admitted:
            self._admitted = False
            self._services.limits.http_connections.release(self._source)


def _fit_for_handshake(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """The websocket library refuses a long line, such as the cookies of a site's neighbours.

    A long `X-Forwarded-For` stays, to be refused: without it a client would pass for its proxy.
    """
    kept = []
    for name, value in headers:
        if name == b"cookie":
            value = b";".join(each for each in value.split(b";") if COOKIE.encode() in each).strip()
        if len(b"%b: %b\r\n" % (name, value)) <= MAX_LINE_LENGTH or name == b"x-forwarded-for":
            kept.append((name, value))
    return kept
