"""Talking, and choosing whom to hear."""

from gammond.model.refusals import Reason
from gammond.model.views import Said
from gammond.protocols.fibs.command_table import command, split_word
from gammond.protocols.fibs.commands.lobby import away_list
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.refusals import Wordings
from gammond.protocols.fibs.wording import counted
from gammond.rules.actions import Departure

_TELLING: Wordings = {Reason.NOT_ONLINE: "** There is no one called {name}"}  # no stop, for a bot


@command("tell", "NAME TEXT", in_fibs=True, repeatable=False, refusals=_TELLING)
async def tell(connection: TextConnection, arguments: str) -> Reply:
    """Say something to one player."""
    name, text = split_word(arguments)
    return await _tell(connection, name and connection.services.directory.complete(name), text)


@command("tellx", "NAME TEXT", in_fibs=True, repeatable=False, refusals=_TELLING)
async def tellx(connection: TextConnection, arguments: str) -> Reply:
    """As 'tell', but the name must be given in full."""
    return await _tell(connection, *split_word(arguments))


@command(
    "say",
    "TEXT",
    in_fibs=True,
    repeatable=False,
    refusals={Reason.NOT_PLAYING: "** 'say' can't be used outside a game."},
)
async def say(connection: TextConnection, arguments: str) -> Reply:
    """Say something to your opponent."""
    me, lobby = connection.me, connection.services.lobby
    return _told(connection, await lobby.say(me.key, arguments, me.chat_table()))


@command("kibitz", "TEXT", in_fibs=True, repeatable=False)
async def kibitz(connection: TextConnection, arguments: str) -> Reply:
    """Say something to the players and the watchers."""
    me = connection.me
    said = await connection.services.lobby.kibitz(me.key, arguments, me.chat_table())
    return [_echo(connection, 19, "kibitz", said), _heard(connection, said)]


@command("whisper", "TEXT", in_fibs=True, repeatable=False)
async def whisper(connection: TextConnection, arguments: str) -> Reply:
    """Say something to the watchers. The players never hear it."""
    me = connection.me
    said = await connection.services.lobby.whisper(me.key, arguments, me.chat_table())
    return [_echo(connection, 18, "whisper", said), _heard(connection, said)]


@command("shout", "TEXT", in_fibs=True, repeatable=False)
async def shout(connection: TextConnection, arguments: str) -> Reply:
    """Say something to everyone."""
    echo = _echo(
        connection, 17, "shout", await connection.services.lobby.shout(connection.me.key, arguments)
    )
    return echo.removeprefix("** ") if connection.habits.awaits_bare_receipts else echo


@command("message", "NAME TEXT", in_fibs=True, repeatable=False)
async def message(connection: TextConnection, arguments: str) -> Reply:
    """Write to a player. One who is not here gets it at the next login."""
    name, text = split_word(arguments)
    if not text:
        return "** usage: message <user> <text>"
    said = await connection.services.lobby.message(connection.me.key, name, text)
    number, fate = (10, "delivered") if said.heard else (11, "saved")
    end = f": {said.to}" if connection.habits.awaits_bare_receipts else "."
    return [f"{number} {said.to}" if connection.is_clip else f"Message {fate}{end}", *_away(said)]


@command(
    "gag", "[NAME]", in_fibs=True, refusals={Reason.YOURSELF: "** You talk too much, don't you?"}
)
async def gag(connection: TextConnection, arguments: str) -> Reply:
    """Stop hearing a player until you log out, or hear them again."""
    services, member = connection.services, connection.me
    listed = await services.lobby.gagged(member.key)
    if not arguments:
        return f"** Gagged users: {', '.join(listed) or 'none'}."
    name, gagged = await services.lobby.gag(
        member.key, _listed_or_online(connection, listed, arguments)
    )
    return f"** You {'gag' if gagged else 'ungag'} {name}."


@command(
    "blind",
    "[NAME]",
    in_fibs=True,
    refusals={Reason.YOURSELF: "** You can't read this message now, can you?"},
)
async def blind(connection: TextConnection, arguments: str) -> Reply:
    """Stop a player from watching you until you log out, or let them again."""
    services, member = connection.services, connection.me
    listed = await services.lobby.blinded(member.key)
    if not arguments:
        return f"** Blinded users: {', '.join(listed) or 'none'}."
    connection.hold_events()
    name, on = await services.lobby.blind(
        member.key, _listed_or_online(connection, listed, arguments)
    )
    return f"** You {'blind' if on else 'unblind'} {name}."


@command("waitfor", "NAME", in_fibs=True, refusals={Reason.YOURSELF: "** You are already here."})
async def waitfor(connection: TextConnection, arguments: str) -> Reply:
    """Have a player told, on logging in, that you are waiting."""
    if not arguments:
        return "** Wait for whom?"
    present = connection.services.directory.status_of(arguments)
    if present and present.id != connection.me.id:
        return f"** {present.name} is already here."
    name = await connection.services.lobby.wait_for(connection.me.key, arguments)
    return f"** {name} will be told at login that you are waiting."


@command("away", "[TEXT]", in_fibs=True, repeatable=False)
async def away(connection: TextConnection, arguments: str) -> Reply:
    """Leave a note for whoever talks to you, or list who is away."""
    if not arguments:
        return away_list(connection)
    connection.hold_events()
    await connection.services.lobby.go_away(connection.me.key, arguments)
    return "You're away. Please type 'back'"


@command("back", in_fibs=True)
async def back(connection: TextConnection, arguments: str) -> Reply:
    """Take your away note down."""
    connection.hold_events()
    await connection.services.lobby.come_back(connection.me.key)
    return "Welcome back."


@command("wave", in_fibs=True)
async def wave(connection: TextConnection, arguments: str) -> Reply:
    """Wave goodbye to everyone. A second wave logs you out."""
    if not await connection.services.lobby.wave(connection.me.key):
        return "You wave goodbye."
    connection.say("You wave goodbye again and log out.")
    connection.dismiss(Departure.LOGGED_OUT)
    return None


async def _tell(connection: TextConnection, name: str, text: str) -> Reply:
    if not name:
        return "** Tell whom?"
    if not text:
        return f"** Tell {connection.services.directory.require(name).status.name} what?"
    return _told(connection, await connection.services.lobby.tell(connection.me.key, name, text))


def _told(connection: TextConnection, said: Said) -> Reply:
    if said.to == connection.me.name:
        return f"You say to yourself: {said.text}"
    start = f"16 {said.to}" if connection.is_clip else f"** You tell {said.to}:"
    return [f"{start} {said.text}", *_away(said)]


def _echo(connection: TextConnection, number: int, verb: str, said: Said) -> str:
    return f"{number} {said.text}" if connection.is_clip else f"** You {verb}: {said.text}"


def _heard(connection: TextConnection, said: Said) -> str:
    if connection.me.chat_table():
        return "** It is kept with the match."
    return f"** {counted(said.heard, 'user')} heard you."


def _away(said: Said) -> list[str]:
    return [] if said.away is None else [f"{said.to} is away: {said.away}"]


def _listed_or_online(connection: TextConnection, listed: list[str], name: str) -> str:
    """A listed player may have left, and must not be taken for someone with a longer name."""
    is_listed = name.lower() in map(str.lower, listed)
    return name if is_listed else connection.services.directory.complete(name)
