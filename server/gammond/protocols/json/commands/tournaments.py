"""Entering tournaments, and following them. They are set up and directed through REST."""

from collections.abc import Sequence

from pydantic import Field
from typing_extensions import TypedDict

from gammond.model.tournaments import TournamentStatus
from gammond.protocols.json.command_table import command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request
from gammond.protocols.json.tournaments import (
    ListedTournament,
    TournamentChatLine,
    TournamentDetails,
    chat_json,
    details_json,
    listed_json,
)
from gammond.tournaments.bulletin import UNDER_WAY


class ListTournaments(Request):
    finished: bool = False


class AboutTournament(Request):
    tournament: int


class WithKey(AboutTournament):
    key: str | None = Field(None, max_length=64)


class EnterTournament(WithKey):
    nonce: str = ""


class SayInTournament(WithKey):
    text: str


class TournamentList(TypedDict):
    tournaments: Sequence[ListedTournament]


class OneTournament(TypedDict):
    tournament: TournamentDetails
    chat: Sequence[TournamentChatLine]


@command("tournaments", ListTournaments)
async def list_tournaments(connection: JsonConnection, request: ListTournaments) -> TournamentList:
    """The newest 50 that are open or running, or else `finished`."""
    statuses = [TournamentStatus.FINISHED] if request.finished else UNDER_WAY
    listed = await connection.services.bulletin.listed(statuses, connection.me.account)
    return {"tournaments": list(map(listed_json, listed))}


@command("tournament", WithKey)
async def read_tournament(connection: JsonConnection, request: WithKey) -> OneTournament:
    """A tournament's entrants, rounds, standings, log and chat."""
    bulletin, account = connection.services.bulletin, connection.me.account
    view = await bulletin.view(request.tournament, account, request.key)
    chat = await bulletin.chat(view, account)
    return {"tournament": details_json(view), "chat": list(map(chat_json, chat))}


@command("enter_tournament", EnterTournament)
async def enter(connection: JsonConnection, request: EnterTournament) -> None:
    """Enter a tournament. Your `nonce` goes into a random draw."""
    tournaments, account = connection.services.tournaments, connection.me.account
    view = await connection.services.bulletin.view(request.tournament, account, request.key)
    connection.me.arrival.require_variant(view.tournament.heading.plan.terms)
    await tournaments.enter(request.tournament, account, request.key, request.nonce)


@command("leave_tournament", AboutTournament)
async def withdraw(connection: JsonConnection, request: AboutTournament) -> None:
    """Withdraw from a tournament, and forfeit whatever you have still to play in it."""
    await connection.services.tournaments.withdraw(request.tournament, connection.me.account)


@command("tournament_say", SayInTournament)
async def say(connection: JsonConnection, request: SayInTournament) -> None:
    """Write in a tournament's chat."""
    bulletin, account = connection.services.bulletin, connection.me.account
    view = await bulletin.view(request.tournament, account, request.key)
    await bulletin.say(view, account, connection.address, request.text)
