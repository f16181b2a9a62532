"""The site's identity, as every page's frame shows it."""

from contextvars import ContextVar
from typing import NamedTuple

from gammond.model.site import Identity, SitePage
from gammond.web.markdown import summary


class Masthead(NamedTuple):
    identity: Identity
    public_url: str | None

    @property
    def name(self) -> str:
        return self.identity.name

    @property
    def description(self) -> str:
        """Empty while there is no About page."""
        return summary(self.identity.pages.get(SitePage.ABOUT, ""))

    @property
    def version(self) -> int:
        """Changes with anything that the frame shows."""
        return hash((self.name, self.identity.accent, self.icon(192), *self.identity.pages.items()))

    def icon(self, size: int) -> str:
        logo = self.identity.logo
        return f"/site/icon-{size}.png?v={logo.version}" if logo else usual_icon(size)


def usual_icon(size: int) -> str:
    return f"/static/app/icon-{size}.png"


masthead: ContextVar[Masthead] = ContextVar("masthead")
"""Set for each request, so that no route has to hand it to its template."""
