"""The one gate of a private site: what is not listed here opens only to a member."""

from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gammond.gateway.services import Services
from gammond.model.refusals import Reason, Refusal
from gammond.model.site import SitePage
from gammond.store.errors import DatabaseUnavailable
from gammond.web.errors import respond, wants_page
from gammond.web.templating import render
from gammond.web.visitor import Visitor

_OPEN_FOLDERS = ("/static/", "/site/", "/language/")
_OPEN_PATHS = {
    # What the site says of itself.
    *(f"/{page}" for page in SitePage),
    "/manifest.webmanifest",
    "/service-worker.js",
    # Getting in, and the links in mails.
    "/api/v1/session",
    "/api/v1/session/name",
    "/api/v1/tokens",
    "/api/v1/password-resets",
    "/confirm-email",
    "/unsubscribe",
    "/setup",
    "/language",
    # These ask for a login of their own, which a ban does not take away.
    "/api/v1/account/export",
    "/api/v1/account/export.zip",
    "/api/v1/account/deletion",
    # For the supervisor. No visitor gets the metrics on any site.
    "/healthz",
    "/readyz",
    "/metrics",
}


class MembersOnly:
    """It answers before any route is chosen, so a stranger cannot even tell what exists."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in _OPEN_PATHS or scope["path"].startswith(_OPEN_FOLDERS):
            await self._app(scope, receive, send)
            return

        async def send_for_no_cache(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "private, no-store"
            await send(message)

        app, request = self._app, Request(scope)
        try:
            await self._admit(request)
        except Refusal as refusal:
            app = self._turn_away(request, refusal)
        except DatabaseUnavailable as outage:
            app = respond(request, outage)
        await app(scope, receive, send_for_no_cache)

    async def _admit(self, request: Request) -> None:
        visitor: Visitor = request.state.visitor
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else visitor.cookie
        if not token:
            raise Refusal(Reason.NOT_LOGGED_IN)
        await self._services.login.by_token(token, visitor.address)

    def _turn_away(self, request: Request, refusal: Refusal) -> Response:
        """The way in stands at the address that was asked for, which a login then opens."""
        is_home = request.scope["path"] == "/" and request.method == "GET"
        if not (is_home or wants_page(request)):
            return respond(request, refusal)
        page = render("members-only.html", sends_mail=bool(self._services.settings.smtp_url))
        page.status_code = HTTPStatus.OK if is_home else HTTPStatus.UNAUTHORIZED
        return page
