"""The analysis or the rollout of a position as plain lines, for a terminal or a telnet client."""

from collections.abc import Iterator

from gammond.engine.positions import CubeVerdict, PositionAnalysis, ProperAction
from gammond.engine.rollout import Findings
from gammond.engine.text import CHANCES_HEADING, percentages

_PLAYS_SHOWN = 10
_ACTIONS = {
    ProperAction.NO_DOUBLE: "No double.",
    ProperAction.DOUBLE_TAKE: "Double, take.",
    ProperAction.DOUBLE_PASS: "Double, pass.",
    ProperAction.TOO_GOOD: "Too good to double, pass.",
}


def analysis_lines(analysis: PositionAnalysis) -> Iterator[str]:
    yield f"  {analysis.xgid}"
    if analysis.cube:
        yield from _cube_lines(analysis.cube)
        return
    yield f"      {'':<24} equity   loss depth {CHANCES_HEADING}"
    for rank, play in enumerate((analysis.plays or [])[:_PLAYS_SHOWN], 1):
        yield (
            f"  {rank:>2}. {play.notation or 'no play':<24} {play.equity:+.3f} "
            f"{play.loss:>6.3f} {play.depth:>5} {percentages(play.chances)}"
        )


def findings_lines(findings: Findings) -> Iterator[str]:
    if cube := findings.cube:
        yield from _cube_lines(cube, cube.no_double_margin, cube.double_take_margin)
        return
    yield f"     {'':<24} equity{'95%':>9}   loss {CHANCES_HEADING}"
    for rank, play in enumerate(findings.plays or [], 1):
        yield (
            f"  {rank}. {play.notation or 'no play':<24} {_within(play.equity, play.margin)} "
            f"{play.loss:>6.3f} {percentages(play.chances)}"
        )


def _cube_lines(
    cube: CubeVerdict, no_double_margin: float | None = None, take_margin: float | None = None
) -> Iterator[str]:
    yield f"  No double     {_within(cube.no_double, no_double_margin)}"
    if cube.double_take is None:
        yield "  The cube is dead, or not the mover's to turn."
    else:
        yield f"  Double, take  {_within(cube.double_take, take_margin)}"
        yield f"  Double, pass  {cube.double_pass:+.3f}"
        yield f"  Best: {'No double, beaver.' if cube.beaver else _ACTIONS[cube.action]}"
    yield f"  {CHANCES_HEADING}"
    yield f"  {percentages(cube.chances)}"


def _within(equity: float, margin: float | None) -> str:
    return f"{equity:+.3f}" if margin is None else f"{equity:+.3f} +/-{margin:.3f}"
