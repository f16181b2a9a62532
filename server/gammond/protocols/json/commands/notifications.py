"""Being told what happened while away."""

from typing import cast

from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from gammond.model.notifications import NotificationKind, Subscription
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json.command_table import Access, command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request


class ChangeNotifications(Request):
    kinds: dict[NotificationKind, bool] = Field(default_factory=dict)
    email: str | None = None
    password: str | None = None
    mail: bool | None = None


class ConfirmEmail(Request):
    code: str


class ResetPassword(Request):
    email: str


class PushKeys(BaseModel):
    p256dh: str
    auth: str


class AddDevice(Request):
    endpoint: str
    keys: PushKeys


class RemoveDevices(Request):
    endpoint: str | None = None


class NotificationChoices(TypedDict):
    kinds: dict[NotificationKind, bool]
    email: str | None
    unconfirmed_email: str | None
    mail: bool
    resets_password: bool
    devices: int
    mail_available: bool
    push_key: str | None


class ConfirmedEmail(TypedDict):
    email: str


@command("notifications", ChangeNotifications)
async def notifications(
    connection: JsonConnection, request: ChangeNotifications
) -> NotificationChoices:
    """Switch kinds of notification, set or remove the private address, and get all choices."""
    service, account = connection.services.notifications, connection.me.account
    names_email = "email" in request.model_fields_set
    if request.mail and (
        not (await service.choices(account)).email or (names_email and not request.email)
    ):
        raise Refusal(Reason.NO_CONFIRMED_EMAIL)  # before anything has changed
    if request.email:
        if request.password is not None:
            await connection.services.login.confirm_password(
                account, request.password, connection.address
            )
        knows = request.password is not None or connection.gave_password
        await service.addresses.propose(
            account, request.email, connection.address, knows_password=knows
        )
    elif names_email:
        await service.addresses.remove(account)
    if request.mail is not None:
        await service.switch_mail(account, request.mail)
    if request.kinds:
        await service.switch_kinds(account, request.kinds)
    return await _choices(connection)


@command("confirm_email", ConfirmEmail, Access.ANYONE)
async def confirm_email(connection: JsonConnection, request: ConfirmEmail) -> ConfirmedEmail:
    """Confirm a private address with the code that was mailed to it."""
    return {"email": await connection.services.notifications.addresses.confirm(request.code)}


@command("reset_password", ResetPassword, Access.STRANGER)
async def reset_password(connection: JsonConnection, request: ResetPassword) -> None:
    """Have a code for `recover` mailed to a confirmed address. Any address gets the same reply."""
    addresses = connection.services.notifications.addresses
    await addresses.ask_for_reset(request.email, connection.address)


@command("push_subscribe", AddDevice)
async def push_subscribe(connection: JsonConnection, request: AddDevice) -> NotificationChoices:
    """Have notifications pushed to a browser."""
    subscription = Subscription(request.endpoint, request.keys.p256dh, request.keys.auth)
    await connection.services.notifications.add_device(connection.me.account, subscription)
    return await _choices(connection)


@command("push_unsubscribe", RemoveDevices)
async def push_unsubscribe(
    connection: JsonConnection, request: RemoveDevices
) -> NotificationChoices:
    """Stop pushing to one browser or, with no endpoint, to all."""
    await connection.services.notifications.remove_devices(connection.me.account, request.endpoint)
    return await _choices(connection)


async def _choices(connection: JsonConnection) -> NotificationChoices:
    choices = await connection.services.notifications.choices(connection.me.account)
    return cast(NotificationChoices, choices._asdict())
