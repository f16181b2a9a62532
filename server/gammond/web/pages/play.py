"""The pages that open even without the database."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from gammond.web.context import TheServices
from gammond.web.templating import render

router = APIRouter()


@router.get("/")
async def lobby(services: TheServices) -> HTMLResponse:
    tournaments = await services.bulletin.highlights()
    return render("play.html", sends_mail=bool(services.settings.smtp_url), tournaments=tournaments)


@router.get("/learn")
async def learn() -> HTMLResponse:
    return render("learn.html")


@router.get("/learn/variants")
async def variants() -> HTMLResponse:
    return render("variants.html")
