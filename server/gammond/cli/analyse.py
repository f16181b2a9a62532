"""`gammond analyse`: a match file or a position judged by the engine, with no server."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from gammond.cli.analyse_position import report_analysis, report_rollout
from gammond.cli.errors import CommandError
from gammond.cli.match_files import Charset, load_match
from gammond.cli.progress import progress_bar
from gammond.engine.analysis import analyse_match
from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool
from gammond.engine.report import Analysis
from gammond.engine.text import decision_lines, summary_lines
from gammond.formats.positions import InvalidPosition, NoPosition, read_position
from gammond.model.refusals import Refusal
from gammond.rules.journal import MatchLog
from gammond.rules.match import Match
from gammond.runtime.workers import processor_count

_MOST_WORKERS = 8


def analyse(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE|POSITION",
            help="A match file, or - for standard input; or an XGID or a GNU Backgammon id.",
        ),
    ],
    every_decision: Annotated[
        bool, typer.Option("--all", help="Show every decision, with its ranked options.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the whole analysis as JSON.")
    ] = False,
    charset: Charset = None,
    rollout: Annotated[
        int | None,
        typer.Option(metavar="TRIALS", help="Roll the position out: a multiple of 36 games."),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Roll each game out to its end.")] = False,
    play: Annotated[
        list[str] | None, typer.Option(help="A play to roll out; by default the best three.")
    ] = None,
) -> None:
    """Rate both players of a match file and list their worst errors, or analyse a position."""
    subject = _position(file) or load_match(Path(file), charset)
    if rollout is None and (full or play):
        raise CommandError("--full and --play go with --rollout.")
    if rollout is not None and not isinstance(subject, Match):
        raise CommandError("--rollout takes a position, not a match file.")
    if reason := unavailable_reason():
        raise CommandError(f"Cannot analyse here: {reason}.")
    try:
        if not isinstance(subject, Match):
            analysis = asyncio.run(_analyse_with_progress(subject))
            text = analysis.model_dump_json() if as_json else _as_text(analysis, every_decision)
        elif rollout is None:
            text = asyncio.run(report_analysis(subject, as_json))
        else:
            text = asyncio.run(
                report_rollout(subject, play or [], rollout, truncated=not full, as_json=as_json)
            )
    except (EngineError, Refusal) as error:
        raise CommandError(f"{file}: {error}") from None
    # Bytes, so that the output is UTF-8 whatever the locale.
    typer.echo(text.encode())


def _position(argument: str) -> Match | None:
    """None for the name of a file, be there one or not."""
    if os.path.lexists(argument):
        return None
    try:
        return read_position(argument)
    except NoPosition:
        return None
    except InvalidPosition as error:
        raise CommandError(str(error)) from None


async def _analyse_with_progress(log: MatchLog) -> Analysis:
    with progress_bar("Analysing") as progress:
        async with EnginePool(min(processor_count(), _MOST_WORKERS)) as pool:
            return await analyse_match(pool, log, progress)


def _as_text(analysis: Analysis, every_decision: bool) -> str:
    shown = analysis.decisions if every_decision else []
    blocks = [*(decision_lines(analysis, decision) for decision in shown), summary_lines(analysis)]
    return "\n\n".join("\n".join(block) for block in blocks)
