"""What a route can ask for: the services, the visitor, and the account that is speaking."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from gammond.gateway.services import Services
from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.web.visitor import Visitor

_bearer = HTTPBearer(auto_error=False, description="A token from POST /api/v1/tokens or a login.")


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


TheServices = Annotated[Services, Depends(_services)]
TheVisitor = Annotated[Visitor, Depends(_visitor)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


async def _token(request: Request, visitor: TheVisitor, bearer: _Bearer) -> str | None:
    if bearer:
        return bearer.credentials
    # A browser adds the cookie to any site's request, so only our own pages may act with it.
    if visitor.cookie and request.method not in ("GET", "HEAD") and not visitor.same_origin:
        raise Refusal(Reason.FOREIGN_ORIGIN)
    return visitor.cookie


TheToken = Annotated[str | None, Depends(_token)]


async def _offered_token(visitor: TheVisitor, bearer: _Bearer) -> str | None:
    if bearer:
        return bearer.credentials
    return visitor.cookie if visitor.same_origin else None


TheOfferedToken = Annotated[str | None, Depends(_offered_token)]
"""For a route that works without one: a cookie that may not act is ignored, not refused."""


async def _viewer(services: TheServices, token: TheToken, visitor: TheVisitor) -> Account | None:
    with suppress(Refusal):  # a stale cookie must not hide what anyone may see
        return await services.login.by_token(token, visitor.address) if token else None
    return None


async def _caller(services: TheServices, token: TheToken, visitor: TheVisitor) -> Account:
    if token is None:
        raise Refusal(Reason.NOT_LOGGED_IN)
    return await services.login.by_token(token, visitor.address)


async def _owner(services: TheServices, token: TheToken) -> Account:
    if token is None:
        raise Refusal(Reason.NOT_LOGGED_IN)
    return await services.login.owner_of(token)


Viewer = Annotated[Account | None, Depends(_viewer)]
"""Whoever is logged in, for a route that anyone may use."""
Caller = Annotated[Account, Depends(_caller)]
"""For a route that needs a login."""
Owner = Annotated[Account, Depends(_owner)]
"""As `Caller`, for what even a banned player may do."""
