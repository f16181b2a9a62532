"""`gammond analyse` for a position."""

from collections.abc import Sequence

from gammond.analysis.rollouts import USUAL_PLAYS, check_size, distinct_plays_in
from gammond.cli.progress import progress_bar
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.position_text import analysis_lines, findings_lines
from gammond.engine.positions import Effort, PositionAnalysis, analyse_position
from gammond.engine.rollout import GAMES_A_ROUND, MOST_PLAYS, Rollout, Tally, rollout_pool
from gammond.formats.xgid import format_xgid
from gammond.rules.match import Match
from gammond.runtime.workers import processor_count


async def report_analysis(match: Match, as_json: bool) -> str:
    async with EnginePool(1) as pool:
        analysis = await _analyse(pool, match)
    return analysis.model_dump_json() if as_json else "\n".join(analysis_lines(analysis))


async def report_rollout(
    match: Match, notations: Sequence[str], trials: int, *, truncated: bool, as_json: bool
) -> str:
    """Raises `Refusal` for a size or a play that is wrong."""
    check_size(trials, notations)
    plays = distinct_plays_in(notations, match)
    tallies: list[Tally] = []
    with progress_bar("Rolling out") as progress:
        async with rollout_pool(min(processor_count(), MOST_PLAYS)) as pool:
            if not plays:
                best = (await _analyse(pool, match)).plays or []
                plays = [play.steps for play in best[:USUAL_PLAYS]]
            rollout = Rollout(match, plays, truncated)
            for done in range(0, trials, GAMES_A_ROUND):
                progress(done, trials)
                tallies = await rollout.next_round(pool, tallies)
    findings = rollout.findings(tallies)
    lines = [f"  {format_xgid(match)}", *findings_lines(findings)]
    return findings.model_dump_json() if as_json else "\n".join(lines)


async def _analyse(pool: EnginePool, match: Match) -> PositionAnalysis:
    return await pool.run(Priority.ANALYSIS, analyse_position, match, Effort.DEEP)
