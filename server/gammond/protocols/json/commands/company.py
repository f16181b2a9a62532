"""Talking and watching."""

from typing_extensions import TypedDict

from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Said
from gammond.protocols.json import wire
from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.lobby import Named
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request
from gammond.rules.actions import Departure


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


class Spoken(TypedDict):
    text: str
    to: str | None
    heard: int
    away: str | None


class Shouted(TypedDict):
    text: str


class Switched(TypedDict):
    name: str
    on: bool


class Awaited(TypedDict):
    name: str


class Watching(TypedDict):
    match: int | None


def _spoken(said: Said) -> Spoken:
    return {"text": said.text, "to": said.to, "heard": said.heard, "away": said.away}


@command("tell", TextTo)
async def tell(connection: JsonConnection, request: TextTo) -> Spoken:
    """To one player who is logged in."""
    said = await connection.services.lobby.tell(connection.me.key, request.name, request.text)
    return _spoken(said)


@command("message", TextTo)
async def message(connection: JsonConnection, request: TextTo) -> Spoken:
    """To any player; it is kept for one who is absent."""
    said = await connection.services.lobby.message(connection.me.key, request.name, request.text)
    return _spoken(said)


@command("say", TextAtTable)
async def say(connection: JsonConnection, request: TextAtTable) -> Spoken:
    """To your opponent."""
    me = connection.me
    said = await connection.services.lobby.say(me.key, request.text, me.chat_table(request.match))
    return _spoken(said)


@command("kibitz", TextAtTable)
async def kibitz(connection: JsonConnection, request: TextAtTable) -> Spoken:
    """To the players and watchers of your table."""
    me = connection.me
    said = await connection.services.lobby.kibitz(
        me.key, request.text, me.chat_table(request.match)
    )
    return _spoken(said)


@command("whisper", TextAtTable)
async def whisper(connection: JsonConnection, request: TextAtTable) -> Spoken:
    """To the watchers of your table."""
    me = connection.me
    said = await connection.services.lobby.whisper(
        me.key, request.text, me.chat_table(request.match)
    )
    return _spoken(said)


@command("shout", Text)
async def shout(connection: JsonConnection, request: Text) -> Shouted:
    """To everyone."""
    said = await connection.services.lobby.shout(connection.me.key, request.text)
    return {"text": said.text}


@command("gag", Switch)
async def gag(connection: JsonConnection, request: Switch) -> Switched:
    """Stop hearing a player, or hear them again."""
    name, on = await connection.services.lobby.gag(connection.me.key, request.name, request.on)
    return {"name": name, "on": on}


@command("blind", Switch)
async def blind(connection: JsonConnection, request: Switch) -> Switched:
    """Stop a player from watching you, or let them again."""
    name, on = await connection.services.lobby.blind(connection.me.key, request.name, request.on)
    return {"name": name, "on": on}


@command("away", Text)
async def away(connection: JsonConnection, request: Text) -> None:
    """Leave a note for whoever addresses you."""
    await connection.services.lobby.go_away(connection.me.key, request.text)


@command("back", Request)
async def back(connection: JsonConnection, request: Request) -> None:
    """Take the note down."""
    await connection.services.lobby.come_back(connection.me.key)


@command("waitfor", Named)
async def waitfor(connection: JsonConnection, request: Named) -> Awaited:
    """Have a player told, at login, that you are waiting."""
    return {"name": await connection.services.lobby.wait_for(connection.me.key, request.name)}


@command("wave", Request)
async def wave(connection: JsonConnection, request: Request) -> None:
    """Wave goodbye; a second wave logs you out."""
    if await connection.services.lobby.wave(connection.me.key):
        connection.answer(None)
        connection.dismiss(Departure.LOGGED_OUT)


@command("watch", Watch)
async def watch(connection: JsonConnection, request: Watch) -> Watching:
    """Watch a player, or a match."""
    lobby, me = connection.services.lobby, connection.me
    if request.match is not None:
        try:
            return {"match": await lobby.watch_match(me.key, request.match)}
        except Refusal as refusal:
            if refusal.reason is not Reason.NO_SUCH_MATCH:
                raise
        await connection.open_match(request.match)
        return {"match": request.match}
    if request.name is not None:
        return {"match": await lobby.watch(me.key, request.name)}
    raise Refusal(Reason.BAD_REQUEST, "give a name or a match")


@command("unwatch", Request)
async def unwatch(connection: JsonConnection, request: Request) -> None:
    """Stop watching."""
    me = connection.me
    if me.opened and me.id not in me.opened.info.player_ids and not me.listing.status.watching:
        connection.services.sessions.close_match(me)
    else:
        await connection.services.lobby.unwatch(me.key)


@command("look", Named)
async def look(connection: JsonConnection, request: Named) -> wire.StateReply:
    """The state of a player's match, once."""
    table = await connection.services.lobby.look(connection.me.key, request.name)
    return {"state": connection.listener.state_of(table.info, table.seq, table.match)}
