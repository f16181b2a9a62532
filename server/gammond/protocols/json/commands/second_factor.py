"""Adding a second factor, and looking after it."""

from typing import Literal

import segno
from typing_extensions import TypedDict

from gammond.accounts.second_factor import Asker
from gammond.protocols.json.command_table import command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request


class ChangeFactor(Request):
    action: Literal["begin", "confirm", "backup_codes", "fibs_password", "remove"] = "begin"
    password: str
    otp: str = ""


class FactorSecrets(TypedDict, total=False):
    """Each is shown once."""

    secret: str
    uri: str
    qr: list[str]
    backup_codes: list[str]
    fibs_password: str


@command("second_factor", ChangeFactor)
async def second_factor(connection: JsonConnection, request: ChangeFactor) -> FactorSecrets:
    """Add a second factor in two steps, renew its backup codes or FIBS password, or remove it."""
    services, account, otp = connection.services, connection.me.account, request.otp
    await services.login.confirm_password(account, request.password, connection.address)
    factors, asker = services.login.second_factors, Asker(connection.me.key, connection.token)
    match request.action:
        case "begin":
            secret, uri = await factors.begin(account, services.notifications.site.name)
            rows = ["".join(map(str, row)) for row in segno.make_qr(uri).matrix]
            return {"secret": secret, "uri": uri, "qr": rows}
        case "confirm":
            codes, password = await factors.confirm(account, otp, asker)
            return {"backup_codes": codes, "fibs_password": password}
        case "backup_codes":
            return {"backup_codes": await factors.new_backup_codes(account, otp)}
        case "fibs_password":
            return {"fibs_password": await factors.new_fibs_password(account, otp, asker)}
        case "remove":
            await factors.remove(account, otp)
            return {}
