"""What every HTTP request passes: its limits on the way in, security headers on the way out."""

from contextlib import suppress
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gammond.gateway.services import Services
from gammond.model.refusals import Reason, Refusal
from gammond.web.errors import respond
from gammond.web.masthead import Masthead, masthead
from gammond.web.visitor import Visitor

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_HEADERS_OF_CODE = _HEADERS | {"Content-Security-Policy": "default-src 'none'"}
"""A script or a style sheet runs under its page's policy, and one page needs dozens."""
_STATIC_FILE_COST = 0.1  # one page needs dozens
_REFUSAL_COST = 10  # against that of a command
_BODY_BYTES_A_REQUEST = 64 * 1024
_SMALL_BODY_BYTES = 4096
MOST_LARGE_BODIES = 32
_ZIP_UPLOAD = "/api/v1/imports/zip"


class Guard:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._services = services
        self._body_bytes_held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        services, request = self._services, Request(scope)
        assert request.client is not None  # `HttpWire` has dropped any other
        visitor = Visitor.of(services.settings, request.client.host, request.headers.items())
        request.state.visitor = visitor
        masthead.set(Masthead(services.house_rules.site, services.settings.public_url))
        source = services.limits.source(visitor.address)
        settings, received = services.settings, 0
        most = settings.max_zip_bytes if scope["path"] == _ZIP_UPLOAD else settings.max_body_bytes

        async def receive_within_limits() -> Message:
            nonlocal received
            message = await receive()
            size = len(message.get("body", b""))
            received += size
            self._body_bytes_held += size
            self._check_body(received, most)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                if message["status"] == HTTPStatus.TOO_MANY_REQUESTS:
                    await services.limits.refusals.pace(source, _REFUSAL_COST)
                headers = MutableHeaders(scope=message)
                for name, value in _headers_for(scope["path"]).items():
                    headers.setdefault(name, value)
                if "location" in headers:
                    headers["location"] = _without_own_origin(headers["location"], request)
            elif cost := len(message.get("body", b"")) // _BODY_BYTES_A_REQUEST:
                await services.limits.http_requests.pace(source, cost)
            await send(message)

        app = _head_as_get(self._app) if request.method == "HEAD" else self._app
        try:
            self._check_body(declared := _declared_body_bytes(request), most)
            chunked = "transfer-encoding" in request.headers
            size = most if chunked else declared
            cost = _STATIC_FILE_COST if scope["path"].startswith("/static/") else 1
            services.limits.http_requests.spend(source, cost + size // _BODY_BYTES_A_REQUEST)
        except (Refusal, HTTPException) as error:
            app = respond(request, error)
        try:
            with suppress(ClientDisconnect):
                await app(scope, receive_within_limits, send_with_headers)
        finally:
            self._body_bytes_held -= received

    def _check_body(self, size: int, most: int) -> None:
        """Only an `HTTPException` gets through FastAPI's reading of a body unchanged."""
        most_held = max(most, MOST_LARGE_BODIES * self._services.settings.max_body_bytes)
        if size > most:
            raise HTTPException(413, f"A request's body is at most {most} bytes.")
        if size > _SMALL_BODY_BYTES and self._body_bytes_held > most_held:
            raise HTTPException(503, Reason.BUSY.template)


def _headers_for(path: str) -> dict[str, str]:
    is_code = path.startswith("/static/") and path.endswith((".js", ".css"))
    return _HEADERS_OF_CODE if is_code else _HEADERS


def _head_as_get(app: ASGIApp) -> ASGIApp:
    """FastAPI's routes take no HEAD. The answer ends with its headers, which stops a stream."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body"})

        await app({**scope, "method": "GET"}, receive, send_headers)

    return answer


def _without_own_origin(location: str, request: Request) -> str:
    """A redirect by path alone keeps the scheme and host that the client used before any proxy."""
    path = location.removeprefix(f"{request.url.scheme}://{request.url.netloc}")
    return path if path.startswith("/") and not path.startswith("//") else location


def _declared_body_bytes(request: Request) -> int:
    """The parser has checked the number, but lets more leading zeros through than `int` does."""
    return int(request.headers.get("content-length", "").lstrip("0") or 0)
