"""Playing. A request names its match, and may name the state that it answers."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from gammond.club import play
from gammond.club.fair_dice import dice_of
from gammond.club.member import Member
from gammond.club.table import Table
from gammond.formats.notation import NotationError, format_play, parse_play
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json.requests import Reply, Request, command
from gammond.rules.actions import Departure
from gammond.rules.plays import distinct_plays, step_graph
from gammond.rules.position import Level, Play

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection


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


def _declare(name: str, act: Callable[[Member, Table, int | None], Awaitable[None]]) -> None:
    @command(name, Answer)
    async def handle(connection: JsonConnection, request: Answer) -> Reply:
        await act(connection.me, play.table_of(connection.me, request.match), request.seq)
        connection.played()
        return None


for _act in (play.roll, play.double, play.redouble, play.accept, play.reject, play.next_game):
    _declare(_act.__name__, _act)


@command("move", Move)
async def move(connection: JsonConnection, request: Move) -> Reply:
    """Play the whole roll, given as steps or as written."""
    table = play.table_of(connection.me, request.match)
    steps = request.steps
    if (steps is None) == (request.notation is None):
        raise Refusal(Reason.BAD_REQUEST, "give either steps or notation")
    if steps is None:
        table.check_fresh(request.seq)
        try:
            steps = parse_play(request.notation or "", *play.roll_to_play(connection.me, table))
        except NotationError as error:
            raise Refusal(Reason.BAD_NOTATION, str(error)) from None
    await play.move(connection.me, table, steps, request.seq)
    connection.played()
    return None


@command("resign", Resign)
async def resign(connection: JsonConnection, request: Resign) -> Reply:
    """Offer to lose the game at a level."""
    table = play.table_of(connection.me, request.match)
    await play.resign(connection.me, table, Level[request.level.upper()], request.seq)
    return None


@command("nonce", Nonce)
async def nonce(connection: JsonConnection, request: Nonce) -> Reply:
    """Mix a text of your own into this game's dice."""
    await play.add_nonce(connection.me, play.table_of(connection.me, request.match), request.nonce)
    return None


@command("leave", AtTable)
async def leave(connection: JsonConnection, request: AtTable) -> Reply:
    """Save the match."""
    table = play.table_of(connection.me, request.match)
    await play.leave(connection.me, table, Departure.LEFT, connection.club.settings.stall_seconds)
    return None


@command("state", AtTable)
async def state(connection: JsonConnection, request: AtTable) -> Reply:
    """The present state of a match that you play or watch."""
    table = play.table_in_view(connection.me, request.match)
    return {"state": connection.listener.state_of(table.info, table.seq, table.current())}


@command("plays", AtTable)
async def plays(connection: JsonConnection, request: AtTable) -> Reply:
    """Your legal plays, with their notation."""
    table = play.table_of(connection.me, request.match)
    position, dice = play.roll_to_play(connection.me, table)
    legal = distinct_plays(position, dice)
    listed = [{"steps": steps, "notation": format_play(position, steps)} for steps in legal]
    return {"seq": table.seq, "plays": listed}


@command("steps", AtTable)
async def steps(connection: JsonConnection, request: AtTable) -> Reply:
    """Every order in which your roll can be played, one checker at a time."""
    table = play.table_of(connection.me, request.match)
    nodes = [
        [{"from": s.start, "to": s.end, "die": s.die, "hit": s.hit, "next": s.next} for s in node]
        for node in step_graph(*play.roll_to_play(connection.me, table))
    ]
    return {"seq": table.seq, "nodes": nodes}


@command("fairdice", AtTable)
async def fairdice(connection: JsonConnection, request: AtTable) -> Reply:
    """The commitments, nonces and revealed seeds of any match played here."""
    match_id = play.match_in_mind(connection.me) if request.match is None else request.match
    dice = await dice_of(connection.club.database, match_id)
    games = [game._asdict() for game in dice.games]
    return {"match": match_id, "players": dice.players, "games": games}
