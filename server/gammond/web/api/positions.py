"""One position: what the engine says of it, its counts, and its picture."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from gammond.analysis.reading import position_in
from gammond.engine.positions import Effort, PositionAnalysis, Rolls
from gammond.formats.diagram import draw_png, draw_svg
from gammond.formats.position_details import PositionDetails, write_details
from gammond.formats.xgid import format_xgid
from gammond.rules.match import Match
from gammond.runtime.languages import ENGLISH, language_for
from gammond.web.api.downloads import answers_with
from gammond.web.context import TheServices, TheToken, TheVisitor

router = APIRouter(prefix="/positions", tags=["positions"])

_ANY_ID = "An XGID or GNU Backgammon's ids, with any text around."
_Position = Annotated[str, Query(description=_ANY_ID)]
_A_WEEK = {"Cache-Control": "public, max-age=604800"}


class PastedText(BaseModel):
    text: str = Field(description=_ANY_ID)


class Reading(BaseModel):
    xgid: str


@router.get("/analysis")
async def analyse_position(
    xgid: _Position,
    services: TheServices,
    visitor: TheVisitor,
    effort: Effort = Effort.QUICK,
    play: Annotated[str | None, Query(description="A play to value at the full depth.")] = None,
) -> PositionAnalysis:
    """The ranked plays or, with no dice, the cube decision. 409 for a position in live play."""
    return await services.positions.analyse(visitor.address, xgid, effort, play)


@router.get("/rolls")
async def value_rolls(xgid: _Position, services: TheServices, visitor: TheVisitor) -> Rolls:
    """How each of the 21 rolls fares for the player on turn. 409 for a position in live play."""
    return await services.positions.rolls(visitor.address, xgid)


@router.get("/details", response_model=PositionDetails)
async def read_details(xgid: _Position, services: TheServices, visitor: TheVisitor) -> Response:
    """Its ids, pips, race counts and legal steps. 409 for a position in live play."""
    match = await services.positions.admit(visitor.address, xgid)
    details = await services.library.reader.run(write_details, match)
    return Response(details, media_type="application/json")


@router.post("/reading")
async def read_pasted(
    pasted: PastedText, _: TheToken, services: TheServices, visitor: TheVisitor
) -> Reading:
    """The position in a text that is too long for an address."""
    services.positions.charge(visitor.address)
    return Reading(xgid=format_xgid(position_in(pasted.text)))


@router.get("/image.svg", **answers_with("image/svg+xml"))
async def read_svg(
    xgid: _Position,
    services: TheServices,
    visitor: TheVisitor,
    lang: Annotated[str, Query(description="The language of its captions.")] = "en",
) -> Response:
    """A diagram, 1200 by 630. It is no help, so it is also drawn of a position in live play."""
    drawing = partial(draw_svg, translate=(language_for(lang) or ENGLISH).translate)
    content = await _draw(drawing, xgid, services, visitor)
    return Response(content, media_type="image/svg+xml", headers=_A_WEEK)


@router.get("/image.png", **answers_with("image/png"))
async def read_png(xgid: _Position, services: TheServices, visitor: TheVisitor) -> Response:
    """The same diagram, for where SVG is not shown. Its captions are English."""
    content = await _draw(draw_png, xgid, services, visitor)
    return Response(content, media_type="image/png", headers=_A_WEEK)


async def _draw(
    drawing: Callable[[Match], bytes], text: str, services: TheServices, visitor: TheVisitor
) -> bytes:
    services.positions.charge(visitor.address)
    return await services.library.reader.run(drawing, position_in(text))
