"""Asking the engine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club import play
from gammond.engine.archive import load_analysis
from gammond.protocols.json.commands.play import AtTable
from gammond.protocols.json.requests import Reply, command
from gammond.rules.terms import SEATS

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection

_DECISIONS_PER_REPLY = 50


class Analyse(AtTable):
    after: int | None = None


@command("analyse", Analyse)
async def analyse(connection: JsonConnection, request: Analyse) -> Reply:
    """Have a finished or imported match analysed; ask again for its progress and its result."""
    club, member = connection.club, connection.me
    match_id = play.match_in_mind(member) if request.match is None else request.match
    match = await club.library.find(match_id, member.id)
    job = await club.coach.request(member.account, match)
    reply: dict[str, object] = {"match": match_id, "state": job.state, "progress": job.progress}
    if job.pending or not (analysis := await load_analysis(club.database, match)):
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
    table = play.table_of(connection.me, request.match)
    seq = table.seq
    decision = await connection.club.coach.hint(connection.me, table)
    return {"match": table.info.id, "seq": seq, "hint": decision}
