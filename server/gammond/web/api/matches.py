"""One match, as its record or as a file for another program, and one position."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from gammond.archive.library import file_name, require_exportable
from gammond.formats.position_report import PositionReport, write_report
from gammond.formats.record import MatchRecord
from gammond.formats.writing import Format, write_match
from gammond.formats.xgid import InvalidXgid, parse_xgid
from gammond.model.refusals import Reason, Refusal
from gammond.store.matches import MatchSummary
from gammond.web.api.downloads import answers_with, as_download
from gammond.web.api.queries import TheMatch
from gammond.web.archives import TheLibrary
from gammond.web.reader import Reader, TheReader

router = APIRouter(tags=["matches"])

_JSON = "application/json"


@router.get("/matches/{match_id}.mat", **answers_with("text/plain"))
async def export_mat(match: TheMatch, reader: TheReader) -> Response:
    """The match as a Jellyfish file, which every backgammon program reads."""
    return await _export(reader, match, Format.MAT)


@router.get("/matches/{match_id}.sgf", **answers_with("text/plain"))
async def export_sgf(match: TheMatch, reader: TheReader) -> Response:
    """The match in GNU Backgammon's own format."""
    return await _export(reader, match, Format.SGF)


@router.get("/matches/{match_id}", response_model=MatchRecord)
async def read_match(
    match: TheMatch,
    reader: TheReader,
    positions: Annotated[bool, Query(description="Add the table after every action.")] = False,
) -> Response:
    """The match so far, also while it is in play. A private import needs its owner's login."""
    record = await reader.read(match, write_match, Format.JSON, positions)
    return Response(record, media_type=_JSON)


@router.get("/positions", response_model=PositionReport)
async def read_position(
    xgid: Annotated[str, Query(description="With or without its `XGID=`.")], library: TheLibrary
) -> Response:
    """The pips, GNU Backgammon's ids and the legal plays of any position."""
    try:
        position = parse_xgid(xgid)
    except InvalidXgid as error:
        raise Refusal(Reason.BAD_POSITION, str(error)) from None
    # A doublet can have two thousand plays.
    return Response(await library.reader.run(write_report, position), media_type=_JSON)


async def _export(reader: Reader, match: MatchSummary, to: Format) -> Response:
    require_exportable(match, to)
    content = await reader.read(match, write_match, to, False)
    return PlainTextResponse(content, headers=as_download(file_name(match, to)))
