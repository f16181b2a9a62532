"""Looking at a match: your own, someone else's or a saved one."""

from gammond.model.refusals import Reason, Refusal
from gammond.model.views import TableView
from gammond.protocols.fibs.board import Viewpoint, clock_line, draw_board
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.move_list import move_list
from gammond.rules.position import pips

_NO_SAVED_MATCH = "** There is no saved game with {name}."


@command("board", in_fibs=True)
async def board(connection: TextConnection, arguments: str) -> Reply:
    """Show the board of the match that you play or watch."""
    table = await _in_view(connection)
    lines = draw_board(table.match, connection.viewpoint(table.info), connection.boardstyle)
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
    table = await _in_view(connection)
    viewpoint = connection.viewpoint(table.info)
    if forbidding := [player for player in table.players if not player.preferences.allowpip]:
        if not viewpoint.playing:
            return "** The players don't allow pipcounts."
        if not connection.me.preferences.allowpip:
            raise Refusal(Reason.PIPS_OFF)
        raise Refusal(Reason.PIPS_FORBIDDEN, forbidding[0].name)
    assert table.match.game is not None
    own, other = (pips(table.match.game.sides[s]) for s in (viewpoint.seat, 1 - viewpoint.seat))
    return f"Pipcounts: {viewpoint.name} {own}   {viewpoint.opponent} {other}"


@command("clock")
async def clock(connection: TextConnection, arguments: str) -> Reply:
    """Show how much time each player has left.

    The seconds in brackets are the delay, which is spent first and is renewed
    for every decision. Whoever runs out of time loses the match.
    """
    table = await _in_view(connection)
    if table.match.clocks is None:
        return "** This match has no clock."
    return clock_line(table.match, connection.viewpoint(table.info))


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
    name = connection.services.directory.complete(arguments)
    connection.hold_events()
    match_id = await connection.services.lobby.watch(connection.me.key, name)
    connection.watched = name
    connection.services.sessions.close_match(connection.me)
    idle = [] if match_id else [f"{name} is not doing anything interesting."]
    return [f"You're now watching {name}.", *idle]


@command("unwatch", in_fibs=True)
async def unwatch(connection: TextConnection, arguments: str) -> Reply:
    """Stop watching."""
    connection.hold_events()
    connection.watched = None
    return f"You stop watching {await connection.services.lobby.unwatch(connection.me.key)}."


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
    name = connection.services.directory.complete(arguments)
    table = await connection.services.lobby.look(connection.me.key, name)
    viewpoint = Viewpoint.at(table.info, table.info.players.index(name))
    return draw_board(table.match, viewpoint, connection.boardstyle)


@command("oldboard", "NAME", in_fibs=True, refusals={Reason.NO_SAVED_MATCH: _NO_SAVED_MATCH})
async def oldboard(connection: TextConnection, arguments: str) -> Reply:
    """Show the board of your saved match with a player."""
    if not arguments:
        return "** usage: oldboard <name>"
    saved = await connection.services.lobby.saved_with(connection.me.key, arguments)
    connection.me.arrival.require_variant(saved.info.terms)
    table = await connection.services.matches.view(saved.info.id)
    return draw_board(table.match, connection.viewpoint(table.info), connection.boardstyle)


@command("oldmoves", "[NAME]", in_fibs=True, refusals={Reason.NO_SAVED_MATCH: _NO_SAVED_MATCH})
async def oldmoves(connection: TextConnection, arguments: str) -> Reply:
    """List the moves of this match, or of your saved match with a player.

    After a match it lists that one. GNU Backgammon imports the list.
    """
    member = connection.me
    table = member.newest_table
    if not arguments or (table and arguments.lower() in map(str.lower, table.info.players)):
        match_id = await connection.match_in_mind()
    else:
        match_id = (await connection.services.lobby.saved_with(member.key, arguments)).info.id
    return await move_list(connection.services.library, match_id, pay=connection.pay)


async def _in_view(connection: TextConnection) -> TableView:
    return await connection.services.matches.view(connection.me.table_in_view().info.id)
