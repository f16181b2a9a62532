"""`gammond analyse`: a match file judged by the engine, with no server."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from gammond.cli.errors import CommandError
from gammond.cli.match_files import Charset, load_match
from gammond.cli.progress import progress_bar
from gammond.engine.analysis import analyse_match
from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool
from gammond.engine.report import Analysis
from gammond.engine.text import decision_lines, summary_lines
from gammond.rules.journal import MatchLog
from gammond.runtime.workers import processor_count

_MOST_WORKERS = 8


def analyse(
    file: Annotated[
        Path, typer.Argument(help="A .mat, .txt, SGF, oldmoves or JSON file; - for standard input.")
    ],
    every_decision: Annotated[
        bool, typer.Option("--all", help="Show every decision, with its ranked options.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the whole analysis as JSON.")
    ] = False,
    charset: Charset = None,
) -> None:
    """Rate both players of a match file, and list their worst errors."""
    log = load_match(file, charset)
    if reason := unavailable_reason():
        raise CommandError(f"Cannot analyse here: {reason}.")
    try:
        analysis = asyncio.run(_analyse_with_progress(log))
    except EngineError as error:
        raise CommandError(f"{file}: {error}") from None
    # Bytes, so that the output is UTF-8 whatever the locale.
    text = analysis.model_dump_json() if as_json else _as_text(analysis, every_decision)
    typer.echo(text.encode())


async def _analyse_with_progress(log: MatchLog) -> Analysis:
    with progress_bar("Analysing") as progress:
        async with EnginePool(min(processor_count(), _MOST_WORKERS)) as pool:
            return await analyse_match(pool, log, progress)


def _as_text(analysis: Analysis, every_decision: bool) -> str:
    shown = analysis.decisions if every_decision else []
    blocks = [*(decision_lines(analysis, decision) for decision in shown), summary_lines(analysis)]
    return "\n\n".join("\n".join(block) for block in blocks)
