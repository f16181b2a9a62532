"""The analysis board."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from gammond.formats.diagram import describe_turn
from gammond.formats.positions import first_state
from gammond.formats.xgid import format_xgid
from gammond.model.refusals import Refusal
from gammond.rules.terms import UNLIMITED, Terms
from gammond.runtime.languages import current_language
from gammond.web.context import TheServices, TheVisitor, Viewer
from gammond.web.errors import status_for
from gammond.web.previews import ThePreviews
from gammond.web.templating import render_for

router = APIRouter()

_START = first_state(Terms(UNLIMITED))


@router.get("/analysis")
async def board(
    services: TheServices,
    visitor: TheVisitor,
    previews: ThePreviews,
    viewer: Viewer,
    xgid: str = "",
) -> HTMLResponse:
    """A position that is refused still gets the board, on which it can be put right."""
    match, refusal = _START, None
    try:
        if xgid.strip():
            match = await services.positions.admit(visitor.address, xgid)
    except Refusal as refused:
        refusal = refused
    assert match.game is not None
    language = current_language()
    page = render_for(
        viewer,
        "analysis.html",
        xgid=format_xgid(match),
        question=None if match is _START else language.translate(describe_turn(match.game)),
        length=match.terms.length,
        previews=previews,
        refusal=refusal and refusal.in_language(language),
    )
    if refusal:
        page.status_code = status_for(refusal)
    return page
