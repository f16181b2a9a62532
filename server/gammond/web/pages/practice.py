"""The pages of practice cards and of the daily problem. Their scripts call the API."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from gammond.web.api.queries import Cursor
from gammond.web.context import TheServices, Viewer
from gammond.web.templating import render_for

router = APIRouter()

_SAVED_PER_PAGE = 20
_Filter = Annotated[str, Query(max_length=20)]


@router.get("/practice")
async def practice(
    services: TheServices,
    viewer: Viewer,
    kind: _Filter = "",
    plan: _Filter = "",
    source: _Filter = "",
    before: Cursor = None,
) -> HTMLResponse:
    saved = viewer and await services.coaching.practice.saved(viewer.id, before, _SAVED_PER_PAGE)
    chosen = {"kind": kind, "plan": plan, "source": source}
    return render_for(viewer, "practice/cards.html", chosen=chosen, saved=saved, before=before)


@router.get("/daily")
async def daily(viewer: Viewer) -> HTMLResponse:
    return render_for(viewer, "practice/daily.html")
