"""The site's identity, as it is kept among the house rules."""

from base64 import b64decode
from collections.abc import Mapping
from hashlib import sha256

from gammond.model.site import LOGO_SIZES, Identity, Logo, SitePage

NAME = "site_name"
ACCENT = "site_accent"
LOGOS = {size: f"site_logo_{size}" for size in LOGO_SIZES}
"""Each is a PNG file in base 64."""
PAGES = {page: f"site_page_{page}" for page in SitePage}


def identity_in(rules: Mapping[str, str], default_name: str) -> Identity:
    pngs = {size: b64decode(rules[name]) for size, name in LOGOS.items() if name in rules}
    return Identity(
        name=rules.get(NAME, default_name),
        accent=rules.get(ACCENT),
        logo=Logo(sha256(b"".join(pngs.values())).hexdigest()[:12], pngs) if pngs else None,
        pages={page: rules[name] for page, name in PAGES.items() if name in rules},
    )
