"""What every HTTP request passes: its limits on the way in, security headers on the way out."""

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gammond.club.club import Club
from gammond.club.refusals import Refusal
from gammond.web.errors import respond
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


class Guard:
    def __init__(self, app: ASGIApp, club: Club) -> None:
        self._app = app
        self._club = club

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        club, request = self._club, Request(scope)
        if request.client is None:  # gone before it was read
            return
        visitor = Visitor.of(club.settings, request.client.host, request.headers.items())
        request.state.visitor = visitor
        most = club.settings.max_body_bytes
        too_large = HTTPException(413, f"A request's body is at most {most} bytes.")
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        try:
            if not scope["path"].startswith("/static/"):  # one page needs dozens of these
                club.limits.http_requests.spend(club.limits.source(visitor.address))
        except Refusal as refusal:
            app = respond(request, refusal)
        if int(request.headers.get("content-length", 0)) > most:
            app = respond(request, too_large)
        await app(scope, receive_within_limit, send_with_headers)
