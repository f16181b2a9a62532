"""How a match ends or stops, in words."""

from collections.abc import Iterator

from gammond.protocols.fibs.board import Viewpoint
from gammond.protocols.fibs.wording import match_name
from gammond.rules.actions import Adjourn, Departure, Ending
from gammond.rules.match import Match
from gammond.rules.rating import RatingCalculation

_DEPARTURES = {
    Departure.LEFT: "** Player {} has left the game.",
    Departure.DROPPED: "{} drops connection.",
    Departure.TIMED_OUT: "Connection with {} timed out.",
    Departure.NETWORK_ERROR: "Network error with {}.",
    Departure.REPLACED: "Closed old connection with user {}.",
}
_FORFEITS = {
    Ending.TIMEOUT: "** {} ran out of time.",
    Ending.CONCEDED: "** {} concedes the match.",
    Ending.ABANDONED: "** {} did not come back to finish the match.",
    Ending.ADJUDICATED: "** A moderator has decided the match against {}.",
}


def departure_line(adjournment: Adjourn, viewpoint: Viewpoint) -> str:
    seat = adjournment.seat
    if seat is None:
        return "** The server has stopped the match. The game was saved."
    if not viewpoint.playing:
        return left_the_game(viewpoint.players, seat)
    if seat == viewpoint.seat:
        return "** You terminated the game. The game was saved."
    cause = _DEPARTURES.get(adjournment.why, "{} logs out.")
    return f"{cause.format(viewpoint.opponent)} The game was saved."


def left_the_game(players: tuple[str, str], seat: int) -> str:
    return f"{players[seat]} has left the game with {players[1 - seat]}."


def forfeit_lines(match: Match, players: tuple[str, str]) -> Iterator[str]:
    """Why a match ended, if not over the board."""
    assert match.outcome is not None
    winner, ending = match.outcome
    if ending is Ending.ENDED:
        yield f"** The session between {' and '.join(players)} is ended at {final_score(match, 0)}."
    elif winner is None:
        yield f"** The {match_name(match.terms)} between {' and '.join(players)} is void."
    elif ending in _FORFEITS:
        yield _FORFEITS[ending].format(players[1 - winner])


def match_result(match: Match, viewpoint: Viewpoint, winner: int) -> str:
    won = viewpoint.playing and winner == viewpoint.seat
    who = "You win" if won else f"{viewpoint.players[winner]} wins"
    return f"{who} the {match_name(match.terms)} {final_score(match, winner)} ."


def final_score(match: Match, winner: int) -> str:
    return f"{match.score[winner]}-{match.score[1 - winner]}"


def rating_lines(rating: RatingCalculation, winner: str, loser: str) -> Iterator[str]:
    yield "rating calculation:"
    yield f"rating difference D={rating.difference:f}"
    yield f"match length      N={rating.length}"
    yield (
        f"Experience: {winner} {rating.winner.after.experience} - "
        f"{loser} {rating.loser.after.experience}"
    )
    yield f"Probability that underdog wins: Pu=1/(10^(D*sqrt(N)/2000)+1)={rating.underdog_chance:f}"
    yield f"P={rating.stake:f} is 1-Pu if underdog wins and Pu if favorite wins"
    for name, change, sign in ((winner, rating.winner, ""), (loser, rating.loser, "-")):
        yield f"K=max(1 , -Experience/100+5) for {name}: {change.k:f}"
        yield f"change for {name}: {sign}4*K*sqrt(N)*P={change.points:f}"
