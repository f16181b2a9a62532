"""An analysis as plain lines, for a terminal or a telnet client."""

from collections.abc import Iterator

from gammond.engine.report import Analysis, Decision, Mark, Outlook, Performance
from gammond.rules.terms import SEATS

_NAME_WIDTH = 20
CHANCES_HEADING = " win%    g%   bg%   -g%  -bg%"


def summary_lines(analysis: Analysis) -> Iterator[str]:
    """Both players' figures, then each one's worst errors."""
    yield f"{'':<{_NAME_WIDTH}}     PR checker   cube decisions    luck  ?!   ?  ??"
    for player in analysis.players:
        marks = "".join(f"{player.marks[mark]:>4}" for mark in Mark)
        yield (
            f"{player.name[:_NAME_WIDTH]:<{_NAME_WIDTH}} {_pr(player.overall):>6} "
            f"{_pr(player.checker):>7} {_pr(player.cube):>6} {player.overall.decisions:>9} "
            f"{player.luck:>+7.2f}{marks}"
        )
    yield "?! doubtful, ? bad, ?? very bad. A lower PR is better."
    for seat in SEATS:
        if errors := analysis.worst_errors(seat):
            yield f"Worst errors of {analysis.players[seat].name}:"
            for error in errors:
                yield f"  {error.loss:.3f} game {error.game}, {_deed(error)}; best {error.best}"


def decision_lines(analysis: Analysis, decision: Decision) -> Iterator[str]:
    """One decision in full."""
    name = analysis.players[decision.seat].name
    mark = f" ({decision.mark.replace('_', ' ')})" if decision.mark else ""
    luck = f", luck {decision.luck:+.3f}" if decision.kind == "play" else ""
    own, other = decision.pips[decision.seat], decision.pips[1 - decision.seat]
    yield f"Game {decision.game}, {name}, {_deed(decision)}{mark}"
    yield f"  {decision.xgid}"
    yield f"  pips {own}-{other}, plan {decision.plan}{luck}"
    yield from option_lines(decision)


def option_lines(decision: Decision) -> Iterator[str]:
    """The ranked options, with a star on the one chosen."""
    yield f"     {'':<24} equity   loss depth {CHANCES_HEADING}"
    if decision.kind == "play":
        rows = [(play.notation or "no play", play.depth, play.chances) for play in decision.options]
    else:
        rows = [(cube.action.words, decision.depth, decision.chances) for cube in decision.options]
    for rank, (label, depth, chances) in enumerate(rows):
        option = decision.options[rank]
        yield (
            f" {'*' if option.chosen else ' '}{rank + 1}. {label:<24} {option.equity:+.3f} "
            f"{option.loss:>6.3f} {depth:>5} {percentages(chances)}"
        )


def _deed(decision: Decision) -> str:
    if decision.kind == "cube":
        return f"cube: {decision.chosen}"
    return f"{decision.dice[0]}{decision.dice[1]}: {decision.chosen or 'no play'}"


def _pr(performance: Performance) -> str:
    return "-" if performance.pr is None else f"{performance.pr:.2f}"


def percentages(chances: Outlook) -> str:
    return " ".join(f"{100 * chance:>5.1f}" for chance in chances.model_dump().values())
