"""The pages that need nothing from the database."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from gammond.web.templating import render

router = APIRouter()


@router.get("/")
async def lobby() -> HTMLResponse:
    return render("play.html")


@router.get("/learn")
async def learn() -> HTMLResponse:
    return render("learn.html")
