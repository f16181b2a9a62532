"""How the operator's site presents itself."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from gammond.runtime.languages import N_

LOGO_SIZES = (192, 512)
"""In pixels. A phone wants both to install the site."""


class SitePage(StrEnum):
    ABOUT = "about"
    RULES = "rules"
    PRIVACY = "privacy"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    SitePage.ABOUT: N_("About"),
    SitePage.RULES: N_("Club rules"),
    SitePage.PRIVACY: N_("Privacy"),
}


class Logo(NamedTuple):
    version: str
    """Changes with the picture, so that its address can."""
    pngs: Mapping[int, bytes]
    """By size."""


class Identity(NamedTuple):
    name: str
    accent: str | None = None
    """As `#rrggbb`."""
    logo: Logo | None = None
    pages: Mapping[SitePage, str] = {}
    """The Markdown of those that have been written."""
