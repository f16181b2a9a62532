"""How a game or a match ended, as the move list says it."""

from gammond.rules.actions import Ending
from gammond.rules.game import GameResult
from gammond.rules.match import Outcome
from gammond.rules.position import Level
from gammond.runtime.languages import N_, _, ngettext

_WIN = N_("{name} wins the match")
_FORFEITS = {
    Ending.TIMEOUT: N_("{name} wins the match on time"),
    # Translators: "by forfeit" means that the opponent conceded, not that they stayed away.
    Ending.CONCEDED: N_("{name} wins the match by forfeit"),
    Ending.ABANDONED: N_("{name} wins the match by abandonment"),
    Ending.ADJUDICATED: N_("{name} wins the match by a moderator's ruling"),
}


def describe_outcome(outcome: Outcome, players: tuple[str, str]) -> str:
    if outcome.ending is Ending.VOID:
        return _("The match is void")
    if outcome.ending is Ending.ENDED or outcome.winner is None:
        return _("The session is over")
    return _(_FORFEITS.get(outcome.ending, _WIN), name=players[outcome.winner])


def describe_result(result: GameResult, players: tuple[str, str]) -> str:
    if result.ending is Ending.TIED:
        return _("This game is a tie")
    if result.winner is None:
        return _("This game is void")
    name, points = players[result.winner], result.points
    match result.level, result.ending:
        case _, Ending.MOTHER_PINNED:
            return ngettext(
                "{name} wins {number} point by pinning the mother",
                "{name} wins {number} points by pinning the mother",
                points,
                name=name,
            )
        case Level.GAMMON, _:
            return ngettext(
                "{name} wins {number} point with a gammon",
                "{name} wins {number} points with a gammon",
                points,
                name=name,
            )
        case Level.BACKGAMMON, _:
            return ngettext(
                "{name} wins {number} point with a backgammon",
                "{name} wins {number} points with a backgammon",
                points,
                name=name,
            )
        case _, Ending.TIMEOUT:
            return ngettext(
                "{name} wins {number} point on time",
                "{name} wins {number} points on time",
                points,
                name=name,
            )
        case _, Ending.CONCEDED:
            # Translators: "by forfeit" means that the opponent conceded, not that they stayed away.
            return ngettext(
                "{name} wins {number} point by forfeit",
                "{name} wins {number} points by forfeit",
                points,
                name=name,
            )
        case _, Ending.ABANDONED:
            return ngettext(
                "{name} wins {number} point by abandonment",
                "{name} wins {number} points by abandonment",
                points,
                name=name,
            )
        case _, Ending.ADJUDICATED:
            return ngettext(
                "{name} wins {number} point by a moderator's ruling",
                "{name} wins {number} points by a moderator's ruling",
                points,
                name=name,
            )
    return ngettext("{name} wins {number} point", "{name} wins {number} points", points, name=name)
