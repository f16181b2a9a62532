"""Talking and watching."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json.commands.lobby import Named
from gammond.protocols.json.requests import Reply, Request, command
from gammond.rules.actions import Departure

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection


class Text(Request):
    text: str


class TextTo(Text):
    name: str


class TextAtTable(Text):
    match: int | None = None


class Switch(Named):
    on: bool = True


class Watch(Request):
    name: str | None = None
    match: int | None = None


@command("tell", TextTo)
async def tell(connection: JsonConnection, request: TextTo) -> Reply:
    """To one player who is logged in."""
    return connection.club.talk.tell(connection.me, request.name, request.text)._asdict()


@command("message", TextTo)
async def message(connection: JsonConnection, request: TextTo) -> Reply:
    """To any player; it is kept for one who is absent."""
    return (await connection.club.talk.message(connection.me, request.name, request.text))._asdict()


@command("say", TextAtTable)
async def say(connection: JsonConnection, request: TextAtTable) -> Reply:
    """To your opponent."""
    return connection.club.talk.say(connection.me, request.text, request.match)._asdict()


@command("kibitz", TextAtTable)
async def kibitz(connection: JsonConnection, request: TextAtTable) -> Reply:
    """To the players and watchers of your table."""
    return connection.club.talk.kibitz(connection.me, request.text, request.match)._asdict()


@command("whisper", TextAtTable)
async def whisper(connection: JsonConnection, request: TextAtTable) -> Reply:
    """To the watchers of your table."""
    return connection.club.talk.whisper(connection.me, request.text, request.match)._asdict()


@command("shout", Text)
async def shout(connection: JsonConnection, request: Text) -> Reply:
    """To everyone."""
    return {"text": connection.club.talk.shout(connection.me, request.text).text}


@command("gag", Switch)
async def gag(connection: JsonConnection, request: Switch) -> Reply:
    """Stop hearing a player, or hear them again."""
    name, on = connection.club.talk.gag(connection.me, request.name, request.on)
    return {"name": name, "on": on}


@command("blind", Switch)
async def blind(connection: JsonConnection, request: Switch) -> Reply:
    """Stop a player from watching you, or let them again."""
    name, on = connection.club.talk.blind(connection.me, request.name, request.on)
    return {"name": name, "on": on}


@command("away", Text)
async def away(connection: JsonConnection, request: Text) -> Reply:
    """Leave a note for whoever addresses you."""
    connection.club.talk.go_away(connection.me, request.text)
    return None


@command("back", Request)
async def back(connection: JsonConnection, request: Request) -> Reply:
    """Take the note down."""
    connection.club.talk.come_back(connection.me)
    return None


@command("waitfor", Named)
async def waitfor(connection: JsonConnection, request: Named) -> Reply:
    """Have a player told, at login, that you are waiting."""
    return {"name": await connection.club.door.wait_for(connection.me, request.name)}


@command("wave", Request)
async def wave(connection: JsonConnection, request: Request) -> Reply:
    """Wave goodbye; a second wave logs you out."""
    if connection.club.talk.wave(connection.me):
        connection.answer(None)
        connection.dismiss(Departure.LOGGED_OUT)
    return None


@command("watch", Watch)
async def watch(connection: JsonConnection, request: Watch) -> Reply:
    """Watch a player, or a match."""
    watching, member = connection.club.watching, connection.me
    if request.match is not None:
        watching.watch_match(member, request.match)
    elif request.name is not None:
        watching.watch(member, request.name)
    else:
        raise Refusal(Reason.BAD_REQUEST, "give a name or a match")
    return {"match": member.watched_table.info.id if member.watched_table else None}


@command("unwatch", Request)
async def unwatch(connection: JsonConnection, request: Request) -> Reply:
    """Stop watching."""
    connection.club.watching.unwatch(connection.me)
    return None


@command("look", Named)
async def look(connection: JsonConnection, request: Named) -> Reply:
    """The state of a player's match, once."""
    table = connection.club.watching.look(connection.me, request.name)
    return {"state": connection.listener.state_of(table.info, table.seq, table.current())}
