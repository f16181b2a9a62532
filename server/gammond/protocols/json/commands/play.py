"""Playing. A request names its match, and may name the state that it answers."""

from typing import Literal

from pydantic import Field

from gammond.formats.notation import NotationError, format_play, parse_play
from gammond.model import commands
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json.command_table import command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Reply, Request
from gammond.rules.plays import distinct_plays, step_graph
from gammond.rules.position import Level, Play


class AtTable(Request):
    match: int | None = None


class Answer(AtTable):
    seq: int | None = None


class Move(Answer):
    steps: Play | None = Field(default=None, max_length=4)
    notation: str | None = None


class Resign(Answer):
    level: Literal["single", "gammon", "backgammon"] = "single"


class Nonce(AtTable):
    nonce: str


def _declare(name: str, given: commands.Command, help_text: str) -> None:
    async def handle(connection: JsonConnection, request: Answer) -> Reply:
        await connection.play(given, request.match, request.seq)
        return None

    handle.__doc__ = help_text
    command(name, Answer)(handle)


_declare("roll", commands.Roll(), "Roll the dice.")
_declare("double", commands.Double(), "Offer to double the stakes.")
_declare("redouble", commands.Redouble(), "Take a double and at once offer twice as much.")
_declare("accept", commands.Accept(), "Accept the resignation, or else take the double.")
_declare("reject", commands.Reject(), "Reject the resignation, or else drop the double.")
_declare("next_game", commands.NextGame(), "Agree to start the next game.")


@command("move", Move)
async def move(connection: JsonConnection, request: Move) -> Reply:
    """Play the whole roll, given as steps or as written."""
    table = connection.me.table(request.match)
    steps = request.steps
    if (steps is None) == (request.notation is None):
        raise Refusal(Reason.BAD_REQUEST, "give either steps or notation")
    if steps is None:
        await connection.services.matches.check_fresh(table.info.id, request.seq)
        try:
            steps = parse_play(request.notation or "", *connection.me.roll_to_play(table))
        except NotationError as error:
            raise Refusal(Reason.BAD_NOTATION, str(error)) from None
    await connection.play(commands.Move(steps), table.info.id, request.seq)
    return None


@command("resign", Resign)
async def resign(connection: JsonConnection, request: Resign) -> Reply:
    """Offer to lose the game at a level."""
    level = Level[request.level.upper()]
    await connection.play(commands.Resign(level), request.match, request.seq)
    return None


@command("nonce", Nonce)
async def nonce(connection: JsonConnection, request: Nonce) -> Reply:
    """Mix a text of your own into this game's dice."""
    await connection.play(commands.AddNonce(request.nonce), request.match)
    return None


@command("leave", AtTable)
async def leave(connection: JsonConnection, request: AtTable) -> Reply:
    """Save the match."""
    await connection.leave_table(request.match)
    return None


@command("state", AtTable)
async def state(connection: JsonConnection, request: AtTable) -> Reply:
    """The present state of a match that you play or watch."""
    table = await connection.services.matches.view(
        connection.me.table_in_view(request.match).info.id
    )
    return {"state": connection.listener.state_of(table.info, table.seq, table.match)}


@command("plays", AtTable)
async def plays(connection: JsonConnection, request: AtTable) -> Reply:
    """Your legal plays, with their notation."""
    table = connection.me.table(request.match)
    position, dice = connection.me.roll_to_play(table)
    legal = distinct_plays(position, dice)
    listed = [{"steps": steps, "notation": format_play(position, steps)} for steps in legal]
    return {"seq": table.seq, "plays": listed}


@command("steps", AtTable)
async def steps(connection: JsonConnection, request: AtTable) -> Reply:
    """Every order in which your roll can be played, one checker at a time."""
    table = connection.me.table(request.match)
    nodes = [
        [{"from": s.start, "to": s.end, "die": s.die, "hit": s.hit, "next": s.next} for s in node]
        for node in step_graph(*connection.me.roll_to_play(table))
    ]
    return {"seq": table.seq, "nodes": nodes}


@command("fairdice", AtTable)
async def fairdice(connection: JsonConnection, request: AtTable) -> Reply:
    """The commitments, nonces and revealed seeds of any match played here."""
    match_id = await connection.match_in_mind() if request.match is None else request.match
    dice = await connection.services.library.dice(match_id, pay=connection.pay)
    games = [game._asdict() for game in dice.games]
    return {"match": match_id, "players": dice.players, "games": games}
