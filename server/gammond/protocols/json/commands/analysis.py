"""Asking the engine."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from gammond.engine.report import Decision, PlayerSummary
from gammond.model import commands
from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.play import AtTable
from gammond.protocols.json.connection import JsonConnection
from gammond.rules.position import Play
from gammond.rules.terms import SEATS
from gammond.store.jobs import JobState

_DECISIONS_PER_REPLY = 50
_CUBE_COMMANDS: dict[str, commands.Command] = {
    "roll": commands.Roll(),
    "double": commands.Double(),
    "redouble": commands.Redouble(),
    "accept": commands.Accept(),
    "reject": commands.Reject(),
}


class Analyse(AtTable):
    after: int | None = None


class Progress(TypedDict):
    match: int
    state: JobState
    progress: float
    players: NotRequired[Sequence[PlayerSummary]]
    worst: NotRequired[Sequence[Sequence[Decision]]]
    decisions: NotRequired[Sequence[Decision]]


class Hint(TypedDict):
    match: int
    seq: int
    hint: Decision


class Intention(AtTable):
    action: Literal["move", "roll", "double", "redouble", "accept", "reject"] = "move"
    steps: Play = Field(default=(), max_length=4)


class Advice(TypedDict):
    match: int
    seq: int
    blunder: Decision | None


@command("analyse", Analyse)
async def analyse(connection: JsonConnection, request: Analyse) -> Progress:
    """Have a finished or imported match analysed; ask again for its progress and its result."""
    services, member = connection.services, connection.me
    match_id = await connection.match_in_mind() if request.match is None else request.match
    match = await services.library.find(match_id, member.id)
    job = await services.analysis_requests.request(member.account, match)
    reply: Progress = {"match": match_id, "state": job.state, "progress": job.progress}
    if job.pending or not (analysis := await services.analyses.report(match)):
        return reply
    reply["players"] = analysis.players
    reply["worst"] = [analysis.worst_errors(seat) for seat in SEATS]
    if request.after is not None:
        later = [decision for decision in analysis.decisions if decision.number > request.after]
        reply["decisions"] = later[:_DECISIONS_PER_REPLY]
    return reply


@command("hint", AtTable)
async def hint(connection: JsonConnection, request: AtTable) -> Hint:
    """Your best plays or cube actions. Only in an unrated game against a house bot."""
    services, me = connection.services, connection.me
    table = await services.matches.view((await connection.table(request.match)).info.id)
    decision = await services.hints.give(me.id, connection.address, table)
    return {"match": table.info.id, "seq": table.seq, "hint": decision}


@command("tutor", Intention)
async def tutor(connection: JsonConnection, request: Intention) -> Advice:
    """Whether what you mean to do is a blunder. Only in an unrated game against a house bot."""
    services, me = connection.services, connection.me
    table = await services.matches.view((await connection.table(request.match)).info.id)
    intended = _CUBE_COMMANDS.get(request.action) or commands.Move(request.steps)
    blunder = await services.coaching.tutor.blunder_in(me.id, connection.address, table, intended)
    return {"match": table.info.id, "seq": table.seq, "blunder": blunder}
