"""Asking the engine."""

import re
from collections.abc import Iterator

from gammond.engine.report import Analysis
from gammond.engine.text import decision_lines, option_lines, summary_lines
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.wording import counted

_NUMBERS = re.compile(r"(?:#?(?P<match>[0-9]{1,18})(?: +(?P<game>[0-9]{1,6}))?)?")


@command(
    "analyse",
    "[MATCH [GAME]]",
    aliases=("analyze",),
    refusals={Reason.NOT_PLAYING: "** Which match? Give its number, as in 'analyse 12'."},
)
async def analyse(connection: TextConnection, arguments: str) -> Reply:
    """Have a finished or imported match analysed; by default, your last.

    You are told when the analysis is ready. Then the same command shows
    each player's performance rating (PR) and worst errors. With the number
    of a game, it shows every error of that game, and the better plays.
    """
    numbers = _NUMBERS.fullmatch(arguments)
    if numbers is None:
        return "** usage: analyse [<match number> [<game number>]]"
    services, member = connection.services, connection.me
    match_id = int(numbers["match"]) if numbers["match"] else await connection.match_in_mind()
    match = await services.library.find(match_id, member.id)
    job = await services.analysis_requests.request(member.account, match)
    if job.pending or not (analysis := await services.analyses.report(match)):
        return (
            f"Analysing match {match_id}: {job.progress:.0%} done. "
            f"When it is ready, type 'analyse {match_id}'."
        )
    if numbers["game"]:
        game = int(numbers["game"])
        return list(_errors(analysis, game)) or f"Match {match_id} has no errors in a game {game}."
    lines = [f"Analysis of match {match_id}:", *(f" {line}" for line in summary_lines(analysis))]
    so_far = await services.history.career(member.id)
    if so_far.pr is not None:
        decisions = counted(so_far.decisions, "decision")
        lines.append(f"Your career PR is {so_far.pr:.2f}, over {decisions}.")
    return lines


@command("hint")
async def hint(connection: TextConnection, arguments: str) -> Reply:
    """Show your best plays or cube actions.

    Only in an unrated game against a house bot. Points are counted from
    your own side: your checkers move from 24 towards 1.
    """
    services, me = connection.services, connection.me
    table = await services.matches.view(me.table().info.id)
    decision = await services.hints.give(me.id, connection.address, table)
    return option_lines(decision)


def _errors(analysis: Analysis, game: int) -> Iterator[str]:
    for decision in analysis.decisions:
        if decision.game == game and decision.mark:
            yield from decision_lines(analysis, decision)
