"""Logging in and out."""

from collections.abc import Sequence

from pydantic import Field
from typing_extensions import TypedDict

from gammond.model.accounts import Account
from gammond.model.preferences import Preferences
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import one_word
from gammond.model.views import Arrival
from gammond.protocols.json import shapes, wire
from gammond.protocols.json.command_table import Access, command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.messages import Listener
from gammond.protocols.json.requests import Request
from gammond.rules.actions import Departure


class Entry(Request):
    client: str = ""
    plays: bool = True
    seats: int = Field(default=1, ge=1)
    alongside: bool = False
    several: bool = False
    variants: bool = False
    seen: dict[int, int] = Field(default_factory=dict)


class Register(Entry):
    name: str
    password: str
    code: str | None = None
    display_name: str = ""
    token: str | None = None


class Recover(Entry):
    name: str
    code: str
    password: str
    otp: str = ""


class Login(Entry):
    name: str | None = None
    password: str = ""
    otp: str = ""
    token: str | None = None


class Logout(Request):
    everywhere: bool = False


class Welcome(TypedDict):
    token: str | None
    you: wire.You
    preferences: Preferences
    motd: str
    matches: Sequence[int]
    saved: list[wire.SavedMatch]


@command("register", Register, Access.STRANGER, Welcome)
async def register(connection: JsonConnection, request: Register) -> None:
    """Create an account and log in. With a guest's token or cookie, it keeps their matches."""
    _check_seats(connection, request)
    login = connection.services.login
    account = await login.register(
        request.name,
        request.password,
        connection.address,
        ready=True,
        code=request.code,
        display_name=request.display_name,
        guest=await login.guest_with(request.token or connection.token, connection.address),
    )
    await _enter(connection, request, account)


@command("guest", Entry, Access.STRANGER, Welcome)
async def guest(connection: JsonConnection, request: Entry) -> None:
    """Log in under a generated name, for unrated play."""
    _check_seats(connection, request)
    account = await connection.services.login.new_guest(connection.address)
    await _enter(connection, request, account)


@command("login", Login, Access.STRANGER, Welcome)
async def login(connection: JsonConnection, request: Login) -> None:
    """Log in by name and password, by token or, with neither, by the browser's cookie."""
    _check_seats(connection, request)
    services = connection.services
    if request.name is not None and request.token is None:
        account = await services.login.authenticate(
            request.name, request.password, connection.address, otp=request.otp
        )
        await _enter(connection, request, account)
        return
    token = request.token or connection.token or ""
    account = await services.login.by_token(token, connection.address)
    await _enter(connection, request, account, token)


@command("recover", Recover, Access.STRANGER, Welcome)
async def recover(connection: JsonConnection, request: Recover) -> None:
    """Trade a recovery code for a new password, and log in."""
    _check_seats(connection, request)
    account = await connection.services.login.recover(
        request.name, request.code, request.password, connection.address, request.otp
    )
    await _enter(connection, request, account)


@command("logout", Logout)
async def logout(connection: JsonConnection, request: Logout) -> None:
    """Revoke this login's token, or all of the account's, and close the connections that use it."""
    me = connection.me
    if request.everywhere:
        await connection.services.login.revoke_all_tokens(me.account, spared=me.key)
    elif connection.token:
        await connection.services.login.revoke_token(connection.token, spared=me.key)
    connection.answer(None)
    connection.dismiss(Departure.LOGGED_OUT)


@command("ping", Request, Access.ANYONE)
async def ping(connection: JsonConnection, request: Request) -> None:
    """Do nothing, but count as activity."""


def _check_seats(connection: JsonConnection, request: Entry) -> None:
    if request.seats > (most := connection.services.settings.max_seats):
        raise Refusal(Reason.BAD_REQUEST, f"seats: at most {most}")


async def _enter(
    connection: JsonConnection, request: Entry, account: Account, token: str | None = None
) -> None:
    """A token that the client already has is not repeated: a cookie's must stay hidden."""
    services = connection.services
    issued = None if token else await services.login.issue_token(account)
    connection.token = token or issued
    connection.gave_password = token is None
    client_name = one_word(request.client) or None
    arrival = Arrival(
        connection.address,
        client_name,
        reconnects=True,
        seats=request.seats,
        alongside=request.alongside,
        several=request.several,
        variants=request.variants,
    )
    welcome = await connection.log_in(account, arrival, connection.token)
    me = connection.me
    connection.listener = Listener(me.id, request.plays)
    reply: Welcome = {
        "token": issued,
        "you": shapes.account_json(me),
        "preferences": me.preferences,
        "motd": services.house_rules.motd,
        "matches": welcome.matches,
        "saved": [shapes.saved_json(saved) for saved in welcome.saved],
    }
    connection.answer(reply)
    await services.sessions.settle_in(me, request.seen)
