"""Asking the engine."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gammond.club import play
from gammond.engine.archive import load_analysis
from gammond.engine.report import Analysis
from gammond.engine.text import decision_lines, option_lines, summary_lines
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import Reply, command
from gammond.protocols.fibs.wording import counted
from gammond.store.careers import career

if TYPE_CHECKING:
    from gammond.protocols.fibs.connection import TextConnection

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
    club, member = connection.club, connection.me
    match_id = int(numbers["match"]) if numbers["match"] else play.match_in_mind(member)
    match = await club.library.find(match_id, member.id)
    job = await club.coach.request(member.account, match)
    if job.pending or not (analysis := await load_analysis(club.database, match)):
        return (
            f"Analysing match {match_id}: {job.progress:.0%} done. "
            f"When it is ready, type 'analyse {match_id}'."
        )
    if numbers["game"]:
        game = int(numbers["game"])
        return list(_errors(analysis, game)) or f"Match {match_id} has no errors in a game {game}."
    lines = [f"Analysis of match {match_id}:", *(f" {line}" for line in summary_lines(analysis))]
    so_far = await career(club.database, member.id)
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
    decision = await connection.club.coach.hint(connection.me, play.table_of(connection.me))
    return option_lines(decision)


def _errors(analysis: Analysis, game: int) -> Iterator[str]:
    for decision in analysis.decisions:
        if decision.game == game and decision.mark:
            yield from decision_lines(analysis, decision)
