"""Setting tournaments up, entering, directing and following them."""

import asyncio
from http import HTTPStatus
from typing import Annotated

import orjson
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from gammond.formats.writing import Format
from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import TournamentStatus, TournamentView
from gammond.protocols.json.tournaments import (
    ListedTournament,
    TournamentChatLine,
    TournamentDetails,
    chat_json,
    details_json,
    listed_json,
)
from gammond.tournaments import files
from gammond.web.api.downloads import ZIP, answers_with, as_download
from gammond.web.api.listings import Next, cursor_of
from gammond.web.api.queries import IN_TURN, Cursor, Limit
from gammond.web.api.tournament_requests import NewChatLine, NewEntry, NewRuling, NewTournament
from gammond.web.archives import TheLibrary
from gammond.web.context import Caller, TheServices, TheVisitor, Viewer
from gammond.web.reader import TheReader

router = APIRouter(prefix="/tournaments", tags=["tournaments"])

Key = Annotated[str | None, Query(max_length=64, description="Of one that is by link only.")]
_CSV, _CALENDAR = "text/csv", "text/calendar"


async def _view(
    tournament_id: int, services: TheServices, viewer: Viewer, key: Key = None
) -> TournamentView:
    return await services.bulletin.view(tournament_id, viewer, key)


TheTournament = Annotated[TournamentView, Depends(_view)]


class TournamentPage(BaseModel):
    tournaments: list[ListedTournament]
    next: Next


class TournamentChat(BaseModel):
    lines: list[TournamentChatLine]


@router.get("", dependencies=[IN_TURN])
async def list_tournaments(
    services: TheServices,
    viewer: Viewer,
    status: TournamentStatus | None = None,
    cursor: Cursor = None,
    limit: Limit = 20,
) -> TournamentPage:
    """Newest first. One that is by link only is listed for its entrants and director alone."""
    statuses = [status] if status else list(TournamentStatus)
    found = await services.bulletin.listed(statuses, viewer, cursor, limit + 1)
    last = found[limit - 1].heading.id if len(found) > limit else None
    return TournamentPage(tournaments=list(map(listed_json, found[:limit])), next=cursor_of(last))


@router.post("", status_code=HTTPStatus.CREATED, response_model=TournamentDetails)
async def create_tournament(body: NewTournament, services: TheServices, caller: Caller) -> Response:
    """You become its director. To play in it, enter it as well."""
    tournament_id = await services.tournaments.create(caller, body.plan())
    return await _as_it_stands(services, tournament_id, caller, HTTPStatus.CREATED)


@router.get("/{tournament_id}", response_model=TournamentDetails)
async def read_tournament(view: TheTournament) -> Response:
    """Its entrants, rounds, standings and log."""
    return _details(view)


@router.post(
    "/{tournament_id}/entries", status_code=HTTPStatus.CREATED, response_model=TournamentDetails
)
async def enter_tournament(
    tournament_id: int,
    services: TheServices,
    caller: Caller,
    key: Key = None,
    body: NewEntry | None = None,
) -> Response:
    """Enter yourself."""
    await services.tournaments.enter(tournament_id, caller, key, body.nonce if body else "")
    return await _as_it_stands(services, tournament_id, caller, HTTPStatus.CREATED)


@router.delete("/{tournament_id}/entries", status_code=HTTPStatus.NO_CONTENT)
async def withdraw_from_tournament(
    tournament_id: int, services: TheServices, caller: Caller
) -> None:
    """After the start, this forfeits whatever you have still to play."""
    await services.tournaments.withdraw(tournament_id, caller)


@router.post("/{tournament_id}/start", response_model=TournamentDetails)
async def start_tournament(tournament_id: int, services: TheServices, caller: Caller) -> Response:
    """For its director, or the staff: make the draw now."""
    await services.tournaments.start(tournament_id, caller)
    return await _as_it_stands(services, tournament_id, caller)


@router.post("/{tournament_id}/rulings", response_model=TournamentDetails)
async def rule_on_tournament(
    tournament_id: int, body: NewRuling, services: TheServices, caller: Caller
) -> Response:
    """For its director, or the staff. Nobody may rule on their own match."""
    await services.tournaments.rule(tournament_id, caller, body.ruling())
    return await _as_it_stands(services, tournament_id, caller)


@router.get("/{tournament_id}/chat")
async def read_tournament_chat(
    view: TheTournament, services: TheServices, viewer: Viewer
) -> TournamentChat:
    """The latest 100 lines, oldest first."""
    return TournamentChat(lines=list(map(chat_json, await services.bulletin.chat(view, viewer))))


@router.post("/{tournament_id}/chat", status_code=HTTPStatus.NO_CONTENT)
async def say_in_tournament(
    caller: Caller,
    view: TheTournament,
    body: NewChatLine,
    services: TheServices,
    visitor: TheVisitor,
) -> None:
    """Write in its chat."""
    await services.bulletin.say(view, caller, visitor.address, body.text)


@router.get("/{tournament_id}/standings.csv", **answers_with(_CSV))
async def export_standings(view: TheTournament) -> Response:
    """For a spreadsheet."""
    return Response(files.standings_csv(view), media_type=_CSV, headers=_named(view, "csv"))


@router.get("/{tournament_id}/calendar.ics", **answers_with(_CALENDAR))
async def export_calendar(view: TheTournament, services: TheServices, request: Request) -> Response:
    """Its start, for a calendar."""
    heading = view.tournament.heading
    if heading.starts_at is None:
        raise Refusal(Reason.NO_START_TIME)
    link = (services.settings.public_url or str(request.base_url)).rstrip("/") + heading.path
    entry = await asyncio.to_thread(files.calendar_entry, heading, heading.starts_at, link)
    return Response(entry, media_type=_CALENDAR, headers=_named(view, "ics"))


@router.get("/{tournament_id}/matches.zip", **answers_with(ZIP))
async def export_tournament_matches(
    view: TheTournament,
    services: TheServices,
    library: TheLibrary,
    reader: TheReader,
    to: Annotated[Format, Query(alias="format")] = Format.MAT,
) -> StreamingResponse:
    """A file for each match, in one zip that is sent as it is made."""
    pieces = library.zip(services.bulletin.matches(view), to, pay=reader.pay)
    return StreamingResponse(pieces, media_type=ZIP, headers=_named(view, "zip"))


async def _as_it_stands(
    services: TheServices, tournament_id: int, caller: Account, status: int = HTTPStatus.OK
) -> Response:
    return _details(await services.bulletin.view(tournament_id, caller), status)


def _details(view: TournamentView, status: int = HTTPStatus.OK) -> Response:
    """Encoded directly, since checking a thousand pairings again would hold up play."""
    content = orjson.dumps(details_json(view), option=orjson.OPT_UTC_Z)
    return Response(content, status, media_type="application/json")


def _named(view: TournamentView, extension: str) -> dict[str, str]:
    return as_download(f"tournament-{view.tournament.heading.id}.{extension}")
