"""The page of the link that a server with no administrator prints."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel

from gammond.model.refusals import Reason, Refusal
from gammond.web.api.session import set_login_cookie
from gammond.web.context import TheServices, TheVisitor
from gammond.web.templating import render_for

router = APIRouter()


class Choices(BaseModel):
    name: str = ""
    password: str = ""
    otp: str = ""
    site_name: str = ""
    registration: str = ""


@router.get("/setup")
async def offer_setup(services: TheServices, code: str = "") -> HTMLResponse:
    await services.first_run.check(code)
    return _form(Choices(registration=services.house_rules.registration))


@router.post("/setup")
async def set_up(
    services: TheServices, visitor: TheVisitor, choices: Annotated[Choices, Form()], code: str = ""
) -> Response:
    visitor.refuse_other_sites()
    await services.first_run.check(code)
    try:
        account = await services.first_run.finish(code, visitor.address, **choices.model_dump())
    except Refusal as refusal:
        page = _form(choices, refusal)
        page.status_code = 400
        return page
    response = RedirectResponse("/admin", 303)
    set_login_cookie(response, await services.login.issue_token(account), services, visitor)
    return response


def _form(choices: Choices, refusal: Refusal | None = None) -> HTMLResponse:
    asks_otp = refusal is not None and refusal.reason in (Reason.NEEDS_OTP, Reason.BAD_OTP)
    return render_for(None, "setup.html", choices=choices, refusal=refusal, asks_otp=asks_otp)
