"""Which language a request gets: `?lang=`, then the reader's choice, then the browser's."""

import asyncio
import re
from contextvars import ContextVar

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gammond.runtime.languages import ENGLISH, Language, language_for, speaking

COOKIE = "gammond_language"
_COOKIE_SECONDS = 400 * 86_400  # the most that browsers allow
_RANGE = re.compile(r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?", re.IGNORECASE | re.ASCII)

asked_language = ContextVar("asked_language", default=ENGLISH)
"""That of the request under way."""


def accepted(header: str) -> Language:
    """The best that we have of an `Accept-Language`."""
    ranges = filter(None, map(_RANGE.fullmatch, header.split(",")[:30]))
    weighed = [(float(each[2] or 1), language_for(each[1])) for each in ranges]
    offered = [(weight, language) for weight, language in weighed if weight and language]
    return max(offered, key=lambda each: each[0])[1] if offered else ENGLISH


def remember(response: Response, language: Language | None, *, secure: bool) -> None:
    """None leaves the choice to the browser again."""
    if language is None:
        response.delete_cookie(COOKIE)
    else:
        response.set_cookie(COOKIE, language.code, _COOKIE_SECONDS, httponly=True, secure=secure)


class Negotiation:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._read = {ENGLISH}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].startswith("/static/"):
            await self._app(scope, receive, send)
            return
        request, is_api = Request(scope), scope["path"].startswith("/api/")
        language = (
            language_for(request.query_params.get("lang"))
            or (None if is_api else language_for(request.cookies.get(COOKIE)))
            or accepted(request.headers.get("accept-language", ""))
        )
        if language not in self._read:
            await asyncio.to_thread(lambda: language.catalogue)
            self._read.add(language)

        async def send_with_vary(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).add_vary_header("Accept-Language, Cookie")
            await send(message)

        # A request that acts may word lines for other people, so only its own page is translated.
        only_shows = request.method in ("GET", "HEAD") and not is_api
        token = asked_language.set(language)
        try:
            with speaking(language if only_shows else ENGLISH):
                await self._app(scope, receive, send_with_vary)
        finally:
            asked_language.reset(token)
