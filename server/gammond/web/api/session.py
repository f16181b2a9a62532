"""Logging in over HTTP: a cookie for a browser, a token for a script."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from gammond.gateway.services import Services
from gammond.model.accounts import Account
from gammond.model.names import login_names_like
from gammond.web.api.queries import IN_TURN
from gammond.web.context import TheOfferedToken, TheServices, TheToken, TheVisitor, Viewer
from gammond.web.language_choice import share_choice
from gammond.web.visitor import COOKIE, Visitor

router = APIRouter(tags=["login"])


_DespiteBan = Annotated[
    bool, Field(description="Log in even if banned, to export or delete the account and no more.")
]


_Otp = Annotated[str, Field(description="With a second factor: the app's code, or a backup code.")]


class Credentials(BaseModel):
    name: str
    password: str
    otp: _Otp = ""
    despite_ban: _DespiteBan = False


class SessionRequest(BaseModel):
    action: Literal["login", "register", "guest", "recover"] = "login"
    name: str = ""
    password: str = ""
    code: str = Field("", description="An invitation code to register, or a recovery code")
    token: str = Field("", description="To log in with, in place of a name and a password.")
    display_name: str = Field("", description="To register with; in any script.")
    otp: _Otp = ""
    despite_ban: _DespiteBan = False


class Session(BaseModel):
    name: str | None
    """Null when nobody is logged in."""
    guest: bool = False
    display_name: str | None = None

    @classmethod
    def of(cls, account: Account | None) -> "Session":
        if account is None:
            return cls(name=None)
        return cls(name=account.name, guest=account.is_guest, display_name=account.display_name)


class Suggestion(BaseModel):
    name: str


class ResetRequest(BaseModel):
    email: str


class Token(BaseModel):
    token: str


@router.post("/tokens", status_code=201)
async def create_token(
    credentials: Credentials, services: TheServices, visitor: TheVisitor
) -> Token:
    """A token to send as `Authorization: Bearer`. It also logs in on /ws."""
    name, password = credentials.name, credentials.password
    account = await services.login.authenticate(
        name, password, visitor.address, otp=credentials.otp, despite_ban=credentials.despite_ban
    )
    return Token(token=await services.login.issue_token(account))


@router.get("/session")
async def read_session(viewer: Viewer) -> Session:
    """Whom the cookie or the token stands for."""
    return Session.of(viewer)


@router.get("/session/name", dependencies=[IN_TURN])
async def suggest_name(
    services: TheServices, like: Annotated[str, Query(max_length=200)]
) -> Suggestion:
    """A free login name that is like a name in any script.

    A private site does not look whether it is free, which would tell who is a member.
    """
    if services.settings.private:
        return Suggestion(name=next(login_names_like(like)))
    return Suggestion(name=await services.accounts.suggest_name(like))


@router.post("/session")
async def open_session(
    request: SessionRequest,
    http: Request,
    response: Response,
    services: TheServices,
    visitor: TheVisitor,
    token: TheOfferedToken,
) -> Session:
    """Log in, register, recover an account or become a guest; sets the cookie for /ws and pages.

    A guest who registers with their cookie or token keeps their matches.
    """
    visitor.refuse_other_sites()
    login, address = services.login, visitor.address
    if request.action == "guest":
        account = await login.new_guest(address)
    elif request.action == "register":
        account = await login.register(
            request.name,
            request.password,
            address,
            ready=True,
            code=request.code,
            display_name=request.display_name,
            guest=await login.guest_with(token, address),
        )
    elif request.action == "recover":
        account = await login.recover(
            request.name, request.code, request.password, address, request.otp
        )
    elif request.token:
        account = await login.by_token(request.token, address)
        set_login_cookie(response, request.token, services, visitor)
        return Session.of(account)
    else:
        account = await login.authenticate(
            request.name,
            request.password,
            address,
            otp=request.otp,
            despite_ban=request.despite_ban,
        )
    set_login_cookie(response, await login.issue_token(account), services, visitor)
    await share_choice(http, response, account, services.accounts, secure=visitor.secure)
    return Session.of(account)


def set_login_cookie(response: Response, token: str, services: Services, visitor: Visitor) -> None:
    response.set_cookie(
        COOKIE,
        token,
        max_age=int(services.settings.token_days * 86_400),
        httponly=True,
        samesite="lax",
        secure=visitor.secure,
    )


@router.delete("/session", status_code=204)
async def close_session(response: Response, services: TheServices, token: TheToken) -> None:
    """Revoke the token of this request, and clear the cookie."""
    if token:
        await services.login.revoke_token(token)
    response.delete_cookie(COOKIE)


@router.post("/password-resets", status_code=202)
async def ask_for_password_reset(
    request: ResetRequest, services: TheServices, visitor: TheVisitor
) -> None:
    """Mail a recovery code to a confirmed address. The answer is the same for any address."""
    visitor.refuse_other_sites()
    await services.notifications.addresses.ask_for_reset(request.email, visitor.address)
