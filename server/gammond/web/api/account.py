"""One's own account, and reports to the staff."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel

from gammond.web.api.downloads import as_download
from gammond.web.context import Caller, TheServices, TheVisitor
from gammond.web.visitor import COOKIE

router = APIRouter(tags=["account"])


class Confirmation(BaseModel):
    password: str = ""


class RecoveryCode(BaseModel):
    code: str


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
async def export_account(response: Response, services: TheServices, me: Caller) -> dict[str, Any]:
    """What is stored about you, apart from your matches."""
    response.headers["Cache-Control"] = "no-store"
    response.headers.update(as_download(f"{me.name}.json"))
    return await services.personal_data.export(me)


@router.post("/account/deletion", status_code=204)
async def delete_account(
    confirmation: Confirmation,
    response: Response,
    services: TheServices,
    me: Caller,
    visitor: TheVisitor,
) -> None:
    """Concede your unfinished matches and delete your account for good. Guests give no password."""
    await services.personal_data.delete_own(me, confirmation.password, visitor.address)
    response.delete_cookie(COOKIE)


@router.post("/reports", status_code=201)
async def create_report(report: NewReport, services: TheServices, me: Caller) -> FiledReport:
    """Tell the staff about a player."""
    return FiledReport(report=await services.reporting.file(me, report.name, report.text))
