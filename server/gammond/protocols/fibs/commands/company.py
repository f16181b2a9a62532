"""Talking, and choosing whom to hear."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club.chat import Said
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import Reply, Wordings, command, split_word
from gammond.protocols.fibs.commands.lobby import away_list
from gammond.protocols.fibs.wording import counted
from gammond.rules.actions import Departure

if TYPE_CHECKING:
    from gammond.protocols.fibs.connection import TextConnection

_TELLING: Wordings = {Reason.NOT_ONLINE: "** There is no one called {name}"}  # no stop, for a bot


@command("tell", "NAME TEXT", in_fibs=True, repeatable=False, refusals=_TELLING)
async def tell(connection: TextConnection, arguments: str) -> Reply:
    """Say something to one player."""
    name, text = split_word(arguments)
    return _tell(connection, name and connection.club.roster.complete(name), text)


@command("tellx", "NAME TEXT", in_fibs=True, repeatable=False, refusals=_TELLING)
async def tellx(connection: TextConnection, arguments: str) -> Reply:
    """As 'tell', but the name must be given in full."""
    return _tell(connection, *split_word(arguments))


@command(
    "say",
    "TEXT",
    in_fibs=True,
    repeatable=False,
    refusals={Reason.NOT_PLAYING: "** 'say' can't be used outside a game."},
)
async def say(connection: TextConnection, arguments: str) -> Reply:
    """Say something to your opponent."""
    return _told(connection, connection.club.talk.say(connection.me, arguments))


@command("kibitz", "TEXT", in_fibs=True, repeatable=False)
async def kibitz(connection: TextConnection, arguments: str) -> Reply:
    """Say something to the players and the watchers."""
    said = connection.club.talk.kibitz(connection.me, arguments)
    return [_echo(connection, 19, "kibitz", said), _heard(said)]


@command("whisper", "TEXT", in_fibs=True, repeatable=False)
async def whisper(connection: TextConnection, arguments: str) -> Reply:
    """Say something to the watchers. The players never hear it."""
    said = connection.club.talk.whisper(connection.me, arguments)
    return [_echo(connection, 18, "whisper", said), _heard(said)]


@command("shout", "TEXT", in_fibs=True, repeatable=False)
async def shout(connection: TextConnection, arguments: str) -> Reply:
    """Say something to everyone."""
    echo = _echo(connection, 17, "shout", connection.club.talk.shout(connection.me, arguments))
    return echo.removeprefix("** ") if connection.habits.awaits_bare_receipts else echo


@command("message", "NAME TEXT", in_fibs=True, repeatable=False)
async def message(connection: TextConnection, arguments: str) -> Reply:
    """Write to a player. One who is not here gets it at the next login."""
    name, text = split_word(arguments)
    if not text:
        return "** usage: message <user> <text>"
    said = await connection.club.talk.message(connection.me, name, text)
    number, fate = (10, "delivered") if said.heard else (11, "saved")
    end = f": {said.to}" if connection.habits.awaits_bare_receipts else "."
    return [f"{number} {said.to}" if connection.is_clip else f"Message {fate}{end}", *_away(said)]


@command(
    "gag", "[NAME]", in_fibs=True, refusals={Reason.YOURSELF: "** You talk too much, don't you?"}
)
async def gag(connection: TextConnection, arguments: str) -> Reply:
    """Stop hearing a player until you log out, or hear them again."""
    club, member = connection.club, connection.me
    if not arguments:
        return f"** Gagged users: {', '.join(sorted(member.gagged)) or 'none'}."
    name, gagged = club.talk.gag(member, _listed_or_online(connection, member.gagged, arguments))
    return f"** You {'gag' if gagged else 'ungag'} {name}."


@command(
    "blind",
    "[NAME]",
    in_fibs=True,
    refusals={Reason.YOURSELF: "** You can't read this message now, can you?"},
)
async def blind(connection: TextConnection, arguments: str) -> Reply:
    """Stop a player from watching you until you log out, or let them again."""
    club, member = connection.club, connection.me
    if not arguments:
        return f"** Blinded users: {', '.join(sorted(member.blinded)) or 'none'}."
    connection.hold_events()
    name, on = club.talk.blind(member, _listed_or_online(connection, member.blinded, arguments))
    return f"** You {'blind' if on else 'unblind'} {name}."


@command("waitfor", "NAME", in_fibs=True, refusals={Reason.YOURSELF: "** You are already here."})
async def waitfor(connection: TextConnection, arguments: str) -> Reply:
    """Have a player told, on logging in, that you are waiting."""
    if not arguments:
        return "** Wait for whom?"
    if (present := connection.club.roster.get(arguments)) and present is not connection.me:
        return f"** {present.name} is already here."
    name = await connection.club.door.wait_for(connection.me, arguments)
    return f"** {name} will be told at login that you are waiting."


@command("away", "[TEXT]", in_fibs=True, repeatable=False)
async def away(connection: TextConnection, arguments: str) -> Reply:
    """Leave a note for whoever talks to you, or list who is away."""
    if not arguments:
        return away_list(connection)
    connection.hold_events()
    connection.club.talk.go_away(connection.me, arguments)
    return "You're away. Please type 'back'"


@command("back", in_fibs=True)
async def back(connection: TextConnection, arguments: str) -> Reply:
    """Take your away note down."""
    connection.hold_events()
    connection.club.talk.come_back(connection.me)
    return "Welcome back."


@command("wave", in_fibs=True)
async def wave(connection: TextConnection, arguments: str) -> Reply:
    """Wave goodbye to everyone. A second wave logs you out."""
    if not connection.club.talk.wave(connection.me):
        return "You wave goodbye."
    connection.say("You wave goodbye again and log out.")
    connection.dismiss(Departure.LOGGED_OUT)
    return None


def _tell(connection: TextConnection, name: str, text: str) -> Reply:
    if not name:
        return "** Tell whom?"
    if not text:
        return f"** Tell {connection.club.roster.require(name).name} what?"
    return _told(connection, connection.club.talk.tell(connection.me, name, text))


def _told(connection: TextConnection, said: Said) -> Reply:
    if said.to == connection.me.name:
        return f"You say to yourself: {said.text}"
    start = f"16 {said.to}" if connection.is_clip else f"** You tell {said.to}:"
    return [f"{start} {said.text}", *_away(said)]


def _echo(connection: TextConnection, number: int, verb: str, said: Said) -> str:
    return f"{number} {said.text}" if connection.is_clip else f"** You {verb}: {said.text}"


def _heard(said: Said) -> str:
    return f"** {counted(said.heard, 'user')} heard you."


def _away(said: Said) -> list[str]:
    return [] if said.away is None else [f"{said.to} is away: {said.away}"]


def _listed_or_online(connection: TextConnection, listed: set[str], name: str) -> str:
    """A listed player may have left, and must not be taken for someone with a longer name."""
    is_listed = name.lower() in map(str.lower, listed)
    return name if is_listed else connection.club.roster.complete(name)
