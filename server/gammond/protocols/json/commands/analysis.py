"""Asking the engine."""

from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.play import AtTable
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Reply
from gammond.rules.terms import SEATS

_DECISIONS_PER_REPLY = 50


class Analyse(AtTable):
    after: int | None = None


@command("analyse", Analyse)
async def analyse(connection: JsonConnection, request: Analyse) -> Reply:
    """Have a finished or imported match analysed; ask again for its progress and its result."""
    services, member = connection.services, connection.me
    match_id = await connection.match_in_mind() if request.match is None else request.match
    match = await services.library.find(match_id, member.id)
    job = await services.analysis_requests.request(member.account, match)
    reply: dict[str, object] = {"match": match_id, "state": job.state, "progress": job.progress}
    if job.pending or not (analysis := await services.analyses.report(match)):
        return reply
    reply["players"] = analysis.players
    reply["worst"] = [analysis.worst_errors(seat) for seat in SEATS]
    if request.after is not None:
        later = [decision for decision in analysis.decisions if decision.number > request.after]
        reply["decisions"] = later[:_DECISIONS_PER_REPLY]
    return reply


@command("hint", AtTable)
async def hint(connection: JsonConnection, request: AtTable) -> Reply:
    """Your best plays or cube actions. Only in an unrated game against a house bot."""
    services, me = connection.services, connection.me
    table = await services.matches.view(me.table(request.match).info.id)
    decision = await services.hints.give(me.id, connection.address, table)
    return {"match": table.info.id, "seq": table.seq, "hint": decision}
