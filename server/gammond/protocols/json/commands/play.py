"""Playing. A request names its match, and may name the state that it answers."""

from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from gammond.formats.notation import NotationError, format_turn, parse_segments, resolve_turn
from gammond.model import commands
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json import wire
from gammond.protocols.json.command_table import command
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request
from gammond.protocols.json.state import step_graph_json
from gammond.rules.position import Level, Play


class AtTable(Request):
    match: int | None = None


class Answer(AtTable):
    seq: int | None = None


class Move(Answer):
    steps: Play | None = Field(default=None, max_length=4)
    notation: str | None = None


class Choose(Answer):
    die: int = Field(ge=1, le=6)


class Resign(Answer):
    level: Literal["single", "gammon", "backgammon"] = "single"


class Nonce(AtTable):
    nonce: str


class LegalPlay(TypedDict):
    steps: Play
    notation: str


class LegalPlays(TypedDict):
    seq: int
    plays: list[LegalPlay]


class Steps(TypedDict):
    seq: int
    nodes: list[list[wire.Step]]


class GameDice(TypedDict):
    game: int
    commitment: str
    nonces: tuple[str, str]
    rolls: int
    seed: str | None


class MatchDice(TypedDict):
    match: int
    players: tuple[str, str]
    games: list[GameDice]


def _declare(name: str, given: commands.Command, help_text: str) -> None:
    async def handle(connection: JsonConnection, request: Answer) -> None:
        await connection.play(given, request.match, request.seq)

    handle.__doc__ = help_text
    command(name, Answer)(handle)


_declare("roll", commands.Roll(), "Roll the dice.")
_declare("double", commands.Double(), "Offer to double the stakes.")
_declare("redouble", commands.Redouble(), "Take a double and at once offer twice as much.")
_declare("accept", commands.Accept(), "Accept the resignation, or else take the double.")
_declare("reject", commands.Reject(), "Reject the resignation, or else drop the double.")
_declare("next_game", commands.NextGame(), "Agree to start the next game.")


@command("move", Move)
async def move(connection: JsonConnection, request: Move) -> None:
    """Play the whole roll, given as steps or as written."""
    match_id, steps = request.match, request.steps
    if (steps is None) == (request.notation is None):
        await connection.table(match_id)  # "not playing" comes first
        raise Refusal(Reason.BAD_REQUEST, "give either steps or notation")
    if steps is None:
        table = await connection.table(match_id)
        match_id = table.info.id
        await connection.services.matches.check_fresh(match_id, request.seq)
        try:
            turn = connection.me.roll_to_play(table)
            steps = resolve_turn(parse_segments(request.notation or ""), turn)
        except NotationError as error:
            raise Refusal(Reason.BAD_NOTATION, str(error)) from None
    await connection.play(commands.Move(steps), match_id, request.seq)


@command("choose", Choose)
async def choose(connection: JsonConnection, request: Choose) -> None:
    """Acey-deucey: name the doublet that your 1-2 has earned."""
    await connection.play(commands.Choose(request.die), request.match, request.seq)


@command("resign", Resign)
async def resign(connection: JsonConnection, request: Resign) -> None:
    """Offer to lose the game at a level."""
    level = Level[request.level.upper()]
    await connection.play(commands.Resign(level), request.match, request.seq)


@command("nonce", Nonce)
async def nonce(connection: JsonConnection, request: Nonce) -> None:
    """Mix a text of your own into this game's dice."""
    await connection.play(commands.AddNonce(request.nonce), request.match)


@command("leave", AtTable)
async def leave(connection: JsonConnection, request: AtTable) -> None:
    """Save the match."""
    await connection.leave_table(request.match)


@command("state", AtTable)
async def state(connection: JsonConnection, request: AtTable) -> wire.StateReply:
    """The present state of a match that you play or watch."""
    info = (await connection.table(request.match, or_watched=True)).info
    table = await connection.services.matches.view(info.id)
    return {"state": connection.listener.state_of(table.info, table.seq, table.match)}


@command("plays", AtTable)
async def plays(connection: JsonConnection, request: AtTable) -> LegalPlays:
    """Your legal plays, with their notation."""
    table = await connection.table(request.match)
    turn = connection.me.roll_to_play(table)
    listed = [LegalPlay(steps=steps, notation=format_turn(turn, steps)) for steps in turn.plays()]
    return {"seq": table.seq, "plays": listed}


@command("steps", AtTable)
async def steps(connection: JsonConnection, request: AtTable) -> Steps:
    """Every order in which your roll can be played, one checker at a time."""
    table = await connection.table(request.match)
    nodes = step_graph_json(connection.me.roll_to_play(table).step_graph())
    return {"seq": table.seq, "nodes": nodes}


@command("fairdice", AtTable)
async def fairdice(connection: JsonConnection, request: AtTable) -> MatchDice:
    """The commitments, nonces and revealed seeds of any match played here."""
    match_id = await connection.match_in_mind() if request.match is None else request.match
    dice = await connection.services.library.dice(match_id, pay=connection.pay)
    games = [
        GameDice(
            game=game.game,
            commitment=game.commitment,
            nonces=game.nonces,
            rolls=game.rolls,
            seed=game.seed,
        )
        for game in dice.games
    ]
    return {"match": match_id, "players": dice.players, "games": games}
