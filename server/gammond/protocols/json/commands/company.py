"""Talking and watching."""

from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.lobby import Named
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Reply, Request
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


@command("tell", TextTo)
async def tell(connection: JsonConnection, request: TextTo) -> Reply:
    """To one player who is logged in."""
    said = await connection.services.lobby.tell(connection.me.key, request.name, request.text)
    return said._asdict()


@command("message", TextTo)
async def message(connection: JsonConnection, request: TextTo) -> Reply:
    """To any player; it is kept for one who is absent."""
    said = await connection.services.lobby.message(connection.me.key, request.name, request.text)
    return said._asdict()


@command("say", TextAtTable)
async def say(connection: JsonConnection, request: TextAtTable) -> Reply:
    """To your opponent."""
    said = await connection.services.lobby.say(connection.me.key, request.text, request.match)
    return said._asdict()


@command("kibitz", TextAtTable)
async def kibitz(connection: JsonConnection, request: TextAtTable) -> Reply:
    """To the players and watchers of your table."""
    said = await connection.services.lobby.kibitz(connection.me.key, request.text, request.match)
    return said._asdict()


@command("whisper", TextAtTable)
async def whisper(connection: JsonConnection, request: TextAtTable) -> Reply:
    """To the watchers of your table."""
    said = await connection.services.lobby.whisper(connection.me.key, request.text, request.match)
    return said._asdict()


@command("shout", Text)
async def shout(connection: JsonConnection, request: Text) -> Reply:
    """To everyone."""
    said = await connection.services.lobby.shout(connection.me.key, request.text)
    return {"text": said.text}


@command("gag", Switch)
async def gag(connection: JsonConnection, request: Switch) -> Reply:
    """Stop hearing a player, or hear them again."""
    name, on = await connection.services.lobby.gag(connection.me.key, request.name, request.on)
    return {"name": name, "on": on}


@command("blind", Switch)
async def blind(connection: JsonConnection, request: Switch) -> Reply:
    """Stop a player from watching you, or let them again."""
    name, on = await connection.services.lobby.blind(connection.me.key, request.name, request.on)
    return {"name": name, "on": on}


@command("away", Text)
async def away(connection: JsonConnection, request: Text) -> Reply:
    """Leave a note for whoever addresses you."""
    await connection.services.lobby.go_away(connection.me.key, request.text)
    return None


@command("back", Request)
async def back(connection: JsonConnection, request: Request) -> Reply:
    """Take the note down."""
    await connection.services.lobby.come_back(connection.me.key)
    return None


@command("waitfor", Named)
async def waitfor(connection: JsonConnection, request: Named) -> Reply:
    """Have a player told, at login, that you are waiting."""
    return {"name": await connection.services.lobby.wait_for(connection.me.key, request.name)}


@command("wave", Request)
async def wave(connection: JsonConnection, request: Request) -> Reply:
    """Wave goodbye; a second wave logs you out."""
    if await connection.services.lobby.wave(connection.me.key):
        connection.answer(None)
        connection.dismiss(Departure.LOGGED_OUT)
    return None


@command("watch", Watch)
async def watch(connection: JsonConnection, request: Watch) -> Reply:
    """Watch a player, or a match."""
    lobby, me = connection.services.lobby, connection.me
    if request.match is not None:
        return {"match": await lobby.watch_match(me.key, request.match)}
    if request.name is not None:
        return {"match": await lobby.watch(me.key, request.name)}
    raise Refusal(Reason.BAD_REQUEST, "give a name or a match")


@command("unwatch", Request)
async def unwatch(connection: JsonConnection, request: Request) -> Reply:
    """Stop watching."""
    await connection.services.lobby.unwatch(connection.me.key)
    return None


@command("look", Named)
async def look(connection: JsonConnection, request: Named) -> Reply:
    """The state of a player's match, once."""
    table = await connection.services.lobby.look(connection.me.key, request.name)
    return {"state": connection.listener.state_of(table.info, table.seq, table.match)}
