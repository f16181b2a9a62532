"""What a chat or a forum shows of a link to one of our pages."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request

from gammond.web.context import TheServices, TheVisitor


class Previews:
    def __init__(self, origin: str) -> None:
        self._origin = origin

    def image(self, xgid: str) -> str:
        """In full, since those who fetch it do not resolve a path."""
        return f"{self._origin}/api/v1/positions/image.png?{urlencode({'xgid': xgid})}"


async def _previews(request: Request, services: TheServices, visitor: TheVisitor) -> Previews:
    asked = f"{'https' if visitor.secure else 'http'}://{request.url.netloc}"
    return Previews((services.settings.public_url or asked).rstrip("/"))


ThePreviews = Annotated[Previews, Depends(_previews)]
