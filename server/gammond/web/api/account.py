"""One's own account, and reports to the staff."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from pydantic_core import to_json

from gammond.formats.writing import Format
from gammond.web.api.downloads import ZIP, answers_with, as_download
from gammond.web.context import Caller, Owner, TheServices, TheVisitor
from gammond.web.reader import TheReader
from gammond.web.visitor import COOKIE

router = APIRouter(tags=["account"])


class Confirmation(BaseModel):
    password: str = ""


class RecoveryCode(BaseModel):
    code: str


class DisplayName(BaseModel):
    display_name: str | None = None


class NewReport(BaseModel):
    name: str
    text: str


class FiledReport(BaseModel):
    report: int


@router.post("/account/recovery-code", status_code=201)
async def create_recovery_code(
    confirmation: Confirmation,
    response: Response,
    services: TheServices,
    me: Caller,
    visitor: TheVisitor,
) -> RecoveryCode:
    """A code that sets a new password once, at POST /session. It replaces any earlier one."""
    response.headers["Cache-Control"] = "no-store"
    code = await services.login.new_recovery_code(me, confirmation.password, visitor.address)
    return RecoveryCode(code=code)


@router.get("/account/export")
async def export_account(response: Response, services: TheServices, me: Owner) -> dict[str, Any]:
    """What is stored about you, with a list of your matches. It works under a ban."""
    response.headers["Cache-Control"] = "no-store"
    response.headers.update(as_download(f"{me.name}.json"))
    return await services.personal_data.export(me)


@router.get("/account/export.zip", **answers_with(ZIP))
async def export_everything(
    services: TheServices, me: Owner, reader: TheReader
) -> StreamingResponse:
    """The same as `account.json`, with a file for each match that you played or imported."""
    library, data = services.library, to_json(await services.personal_data.export(me), indent=2)
    pieces = library.zip(
        library.belonging_to(me.id), Format.MAT, pay=reader.pay, others=[("account.json", data)]
    )
    headers = {"Cache-Control": "no-store", **as_download(f"{me.name}.zip")}
    return StreamingResponse(pieces, media_type=ZIP, headers=headers)


@router.put("/account/display-name")
async def set_display_name(wanted: DisplayName, services: TheServices, me: Caller) -> DisplayName:
    """Choose the name, in any script, that is shown beside your login name. Null removes it."""
    kept = await services.accounts.set_display_name(me, wanted.display_name or "")
    return DisplayName(display_name=kept)


@router.post("/account/deletion", status_code=204)
async def delete_account(
    confirmation: Confirmation,
    response: Response,
    services: TheServices,
    me: Owner,
    visitor: TheVisitor,
) -> None:
    """Concede your unfinished matches and delete your account for good. Guests give no password."""
    await services.personal_data.delete_own(me, confirmation.password, visitor.address)
    response.delete_cookie(COOKIE)


@router.post("/reports", status_code=201)
async def create_report(report: NewReport, services: TheServices, me: Caller) -> FiledReport:
    """Tell the staff about a player."""
    return FiledReport(report=await services.reporting.file(me, report.name, report.text))
