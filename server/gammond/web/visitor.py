"""Who sent a request, as far as its socket and its headers can be believed."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import cookie_parser

from gammond.accounts.limits import parse_address
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.settings import Settings

COOKIE = "gammond_token"


class Visitor(NamedTuple):
    address: str
    secure: bool
    """Whether the browser's own connection uses TLS."""
    cookie: str | None
    """The login token in the cookie. Where it changes anything, check `same_origin` first."""
    origin: str | None
    same_origin: bool

    @classmethod
    def of(cls, settings: Settings, peer: str, headers: Iterable[tuple[str, str]]) -> "Visitor":
        fields: dict[str, list[str]] = {}
        for name, value in headers:
            fields.setdefault(name.lower(), []).append(value)
        first = {name: values[0] for name, values in fields.items()}
        hops = ",".join(fields.get("x-forwarded-for", [])).split(",")
        origin = first.get("origin")
        return cls(
            address=_client_address(settings, peer, hops),
            secure=_is_secure(settings, peer, first),
            cookie=cookie_parser("; ".join(fields.get("cookie", []))).get(COOKIE),
            origin=origin,
            same_origin=origin is not None and _is_ours(settings, origin, first.get("host")),
        )

    def refuse_other_sites(self) -> None:
        """For a route that acts without a login. A script names no origin, and may."""
        if self.origin and not self.same_origin:
            raise Refusal(Reason.FOREIGN_ORIGIN)


def is_proxy(settings: Settings, address: str) -> bool:
    parsed = parse_address(address)
    return any(parsed in network for network in settings.trusted_proxies)


def _client_address(settings: Settings, peer: str, hops: list[str]) -> str:
    """Each trusted proxy vouches for the hop before it; anything earlier is the client's claim."""
    address = str(parse_address(peer))
    while hops and is_proxy(settings, address):
        try:
            address = str(parse_address(hops.pop().strip()))
        except ValueError:
            break
    return address


def _is_secure(settings: Settings, peer: str, headers: dict[str, str]) -> bool:
    """An HTTPS public URL is not enough: the plain port may be open as well."""
    if is_proxy(settings, peer) and headers.get("x-forwarded-proto") == "https":
        return True
    if "origin" in headers:
        return headers["origin"].startswith("https:")
    return f"https://{headers.get('host')}" == (settings.public_url or "").rstrip("/")


def _is_ours(settings: Settings, origin: str, host: str | None) -> bool:
    if settings.public_url and origin == settings.public_url.rstrip("/"):
        return True
    try:
        return urlsplit(origin).netloc == host
    except ValueError:
        return False
