"""An analysis as the database holds it: a line of JSON for the players, then one per decision.

A long match comes to megabytes, and lines let the server read or relay it without a long pause.
Names are left out, so that a deleted account's name lives on nowhere.
"""

import asyncio

from pydantic import TypeAdapter

from gammond.engine.report import Analysis, Decision, PlayerSummary
from gammond.store.database import Database
from gammond.store.jobs import load_report
from gammond.store.matches import MatchSummary

_PLAYERS = TypeAdapter(tuple[PlayerSummary, PlayerSummary])
_DECISION: TypeAdapter[Decision] = TypeAdapter(Decision)
_DECISIONS_PER_SLICE = 50


async def encode_report(analysis: Analysis) -> str:
    lines = [_PLAYERS.dump_json(_named(analysis.players, ("", ""))).decode()]
    for decision in analysis.decisions:
        lines.append(decision.model_dump_json())
        await _pause_after_slice(len(lines))
    return "\n".join(lines)


def decode_decision(line: str) -> Decision:
    return _DECISION.validate_json(line)


async def load_analysis(database: Database, match: MatchSummary) -> Analysis | None:
    """The finished analysis of a match, if there is one."""
    if (stored := await _load(database, match)) is None:
        return None
    players, lines = stored
    decisions = []
    for line in lines:
        decisions.append(decode_decision(line))
        await _pause_after_slice(len(decisions))
    return Analysis(players=players, decisions=decisions)


async def load_analysis_json(database: Database, match: MatchSummary) -> str:
    """The JSON of what `load_analysis` returns, without parsing the decisions."""
    if (stored := await _load(database, match)) is None:
        return "null"
    players, lines = stored
    return f'{{"players":{_PLAYERS.dump_json(players).decode()},"decisions":[{",".join(lines)}]}}'


async def _load(
    database: Database, match: MatchSummary
) -> tuple[tuple[PlayerSummary, PlayerSummary], list[str]] | None:
    report = await load_report(database, match.id)
    if report is None:
        return None
    players, *decisions = report.split("\n")
    return _named(_PLAYERS.validate_json(players), match.players), decisions


def _named(
    players: tuple[PlayerSummary, PlayerSummary], names: tuple[str, str]
) -> tuple[PlayerSummary, PlayerSummary]:
    first, second = (
        player.model_copy(update={"name": name})
        for player, name in zip(players, names, strict=True)
    )
    return first, second


async def _pause_after_slice(count: int) -> None:
    if count % _DECISIONS_PER_SLICE == 0:
        await asyncio.sleep(0)
