"""Looking at a match: your own, someone else's or a saved one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club import play
from gammond.model.refusals import Reason
from gammond.protocols.fibs.board import Viewpoint, clock_line, draw_board
from gammond.protocols.fibs.command_table import Reply, command
from gammond.protocols.fibs.move_list import move_list

if TYPE_CHECKING:
    from gammond.protocols.fibs.connection import TextConnection

_NO_SAVED_MATCH = "** There is no saved game with {name}."


@command("board", in_fibs=True)
async def board(connection: TextConnection, arguments: str) -> Reply:
    """Show the board of the match that you play or watch."""
    table = play.table_in_view(connection.me)
    lines = draw_board(table.current(), connection.viewpoint(table.info), connection.boardstyle)
    connection.say(*(connection.repeats.answer(lines) if connection.repeats else lines))
    return None


@command(
    "pip",
    in_fibs=True,
    refusals={
        Reason.PIPS_FORBIDDEN: "** {name} doesn't allow this. Ask {name} to 'toggle allowpip'"
    },
)
async def pip(connection: TextConnection, arguments: str) -> Reply:
    """Count the pips that each player needs to bear everything off."""
    table = play.table_in_view(connection.me)
    viewpoint = connection.viewpoint(table.info)
    if not viewpoint.playing and not all(p.preferences.allowpip for p in table.players or ()):
        return "** The players don't allow pipcounts."
    pips, seat = play.pip_counts(connection.me, table), viewpoint.seat
    return f"Pipcounts: {viewpoint.name} {pips[seat]}   {viewpoint.opponent} {pips[1 - seat]}"


@command("clock")
async def clock(connection: TextConnection, arguments: str) -> Reply:
    """Show how much time each player has left.

    The seconds in brackets are the delay, which is spent first and is renewed
    for every decision. Whoever runs out of time loses the match.
    """
    table = play.table_in_view(connection.me)
    if table.match.clocks is None:
        return "** This match has no clock."
    return clock_line(table.current(), connection.viewpoint(table.info))


@command(
    "watch",
    "NAME",
    in_fibs=True,
    refusals={
        Reason.YOURSELF: "** Use a mirror to do that.",
        Reason.ALREADY_PLAYING: "** You can't watch another game while you're playing.",
    },
)
async def watch(connection: TextConnection, arguments: str) -> Reply:
    """Follow a player's matches. Type 'board' to see where they stand."""
    if not arguments:
        return "** Watch who?"
    name = connection.club.roster.complete(arguments)
    connection.hold_events()
    table = connection.club.watching.watch(connection.me, name)
    connection.watched = name
    idle = [] if table else [f"{name} is not doing anything interesting."]
    return [f"You're now watching {name}.", *idle]


@command("unwatch", in_fibs=True)
async def unwatch(connection: TextConnection, arguments: str) -> Reply:
    """Stop watching."""
    connection.hold_events()
    connection.watched = None
    return f"You stop watching {connection.club.watching.unwatch(connection.me)}."


@command(
    "look",
    "NAME",
    in_fibs=True,
    refusals={Reason.YOURSELF: "You look great.", Reason.PLAYER_IDLE: "{name} is not playing."},
)
async def look(connection: TextConnection, arguments: str) -> Reply:
    """Show a player's board once."""
    if not arguments:
        return "** Look at who?"
    name = connection.club.roster.complete(arguments)
    table = connection.club.watching.look(connection.me, name)
    viewpoint = Viewpoint.at(table.info, table.info.players.index(name))
    return draw_board(table.current(), viewpoint, connection.boardstyle)


@command("oldboard", "NAME", in_fibs=True, refusals={Reason.NO_SAVED_MATCH: _NO_SAVED_MATCH})
async def oldboard(connection: TextConnection, arguments: str) -> Reply:
    """Show the board of your saved match with a player."""
    if not arguments:
        return "** usage: oldboard <name>"
    info = connection.club.saved.named(connection.me, arguments).info
    async with connection.club.hall.borrow(info.id) as table:
        return draw_board(table.current(), connection.viewpoint(info), connection.boardstyle)


@command("oldmoves", "[NAME]", in_fibs=True, refusals={Reason.NO_SAVED_MATCH: _NO_SAVED_MATCH})
async def oldmoves(connection: TextConnection, arguments: str) -> Reply:
    """List the moves of this match, or of your saved match with a player.

    After a match it lists that one. GNU Backgammon imports the list.
    """
    member = connection.me
    table = member.newest_table
    if not arguments or (table and arguments.lower() in map(str.lower, table.info.players)):
        match_id = play.match_in_mind(member)
    else:
        match_id = connection.club.saved.named(connection.me, arguments).info.id
    return await move_list(connection.club.library, match_id, pay=connection.pay)
