"""The pages that links in mails open, and the worker that shows pushes.

Opening a link changes nothing, since mail scanners open them all.
"""

from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from gammond.store.tables.base import MAX_ID
from gammond.web.context import TheServices, TheToken
from gammond.web.templating import render

router = APIRouter()

_SERVICE_WORKER = (files("gammond") / "client" / "service-worker.js").read_bytes()


@router.get("/confirm-email")
async def offer_to_confirm() -> HTMLResponse:
    return render("confirm-email.html")


@router.post("/confirm-email")
async def confirm_email(services: TheServices, _: TheToken, code: str = "") -> HTMLResponse:
    return render("confirm-email.html", email=await services.notifications.addresses.confirm(code))


@router.get("/unsubscribe")
async def offer_to_unsubscribe() -> HTMLResponse:
    return render("unsubscribe.html")


@router.post("/unsubscribe")
async def unsubscribe(
    services: TheServices,
    _: TheToken,
    channel: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    token: str = "",
) -> HTMLResponse:
    """Mail programs post here too, for their own button (RFC 8058)."""
    await services.notifications.addresses.unsubscribe(channel, token)
    return render("unsubscribe.html", done=True)


@router.get("/service-worker.js")
async def service_worker() -> Response:
    """At the root, since a worker serves only the pages below its own address."""
    return Response(_SERVICE_WORKER, media_type="text/javascript")
