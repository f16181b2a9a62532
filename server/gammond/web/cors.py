"""Other sites' pages may read what is public, and only as a stranger would see it."""

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

_PUBLIC = ("users", "leaderboard", "online", "live", "matches", "positions", "tournaments")
_PREFIXES = tuple(f"/api/v1/{name}" for name in _PUBLIC)


class PublicReading:
    """Credentials are not allowed, so a browser hides any answer to a request with its cookie."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._shared = CORSMiddleware(
            app, allow_origins=["*"], allow_methods=["GET", "HEAD"], expose_headers=["Retry-After"]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_reading = scope.get("method") in ("GET", "HEAD", "OPTIONS")
        is_public = is_reading and scope["path"].startswith(_PREFIXES)
        await (self._shared if is_public else self._app)(scope, receive, send)
