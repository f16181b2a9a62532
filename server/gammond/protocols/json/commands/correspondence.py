"""Correspondence matches. They are played with the requests of any match."""

from typing_extensions import TypedDict

from gammond.model.views import Arrival
from gammond.protocols.json import correspondence, shapes, wire
from gammond.protocols.json.command_table import Access, command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request

_LISTED = 20


class Open(Request):
    match: int


class Holiday(Request):
    days: int | None = None


class Inbox(TypedDict):
    matches: list[correspondence.OwnMatch]
    invitations: list[wire.Invitation]


class Newest(TypedDict):
    matches: list[correspondence.ListedMatch]


@command("inbox", Request)
async def inbox(connection: JsonConnection, request: Request) -> Inbox:
    """Your correspondence matches, the most urgent first, and the invitations that wait for you."""
    services, me = connection.services, connection.me
    connection.reads_inbox = True
    matches = await services.matches.correspondence_of(me.id)
    invitations = await services.lobby.invitations(me.key)
    return {
        "matches": [
            correspondence.own_json(match, me.id)
            for match in matches
            if me.arrival.can_show(match.info.terms)
        ],
        "invitations": [shapes.invitation_json(each) for each in invitations],
    }


@command("open", Open)
async def open_match(connection: JsonConnection, request: Open) -> None:
    """Come to the table of a correspondence match, to play or to watch."""
    await connection.open_match(request.match)


@command("correspondence", Request, Access.ANYONE)
async def newest(connection: JsonConnection, request: Request) -> Newest:
    """The newest correspondence matches in play, which anyone may open."""
    matches = await connection.services.matches.newest_correspondence(_LISTED)
    arrival = connection.session.arrival if connection.session else Arrival()
    shown = [match for match in matches if arrival.can_show(match.info.terms)]
    return {"matches": [correspondence.listed_json(match) for match in shown]}


@command("holiday", Holiday)
async def holiday(connection: JsonConnection, request: Holiday) -> correspondence.HolidayState:
    """Stop your correspondence clocks for some days, start them again with 0, or only ask."""
    matches, user_id = connection.services.matches, connection.me.id
    if request.days is None:
        return correspondence.holiday_json(await matches.holiday(user_id))
    return correspondence.holiday_json(await matches.take_holiday(user_id, request.days))
