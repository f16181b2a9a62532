"""How a game in a file ended, when nobody bore off or dropped.

Points come from the replay. What the file states decides only what a replay cannot: who
resigned, at which level, and whether the whole match was given up.
"""

from typing import NamedTuple

from gammond.formats.reading.transcript import Claim, GameText, MatchFileError, Transcript
from gammond.rules import actions
from gammond.rules.actions import Action, Ending
from gammond.rules.game import Game, worst_loss
from gammond.rules.match import Match, apply
from gammond.rules.position import Level
from gammond.rules.terms import SEATS, Seat
from gammond.runtime.sentences import Sentence


class Verdict(NamedTuple):
    """All that a file says of one game's result."""

    line: int
    winner: Seat | None
    points: int | None
    claimed: int | None
    """The points on the result line, where `points` may come from the next game's score."""
    ends_match: bool = False
    forfeit: Ending | None = None


def verdict_on(
    transcript: Transcript, game: GameText, following: GameText | None, score: tuple[int, int]
) -> Verdict | None:
    """The stated result of a game that began at `score`. The next game's score outranks a claim."""
    if game.forfeit and game.claim:
        return Verdict(game.claim.line, game.claim.winner, None, None, True, game.forfeit)
    if following and (gains := _gains(score, following.score, transcript.scores_may_swap)):
        claim = game.claim or Claim(following.line, None)
        gain = next((gain for gain in gains if gain[0] == claim.winner), gains[0])
        return Verdict(claim.line, *gain, claim.points)
    if game.claim is None:
        return None
    line, winner, points, ends_match = game.claim
    if following:
        return Verdict(line, winner, points, points)
    ends_match = ends_match and transcript.length > 0
    if winner is None and ends_match and points:
        in_reach = [seat for seat in SEATS if score[seat] + points >= transcript.length]
        winner = in_reach[0] if len(in_reach) == 1 else None
    return Verdict(line, winner, points, points, ends_match)


def _gains(
    before: tuple[int, int], after: tuple[int, int] | None, may_swap: bool
) -> list[tuple[Seat, int]]:
    """Each (winner, points) that would lead from one score to the next."""
    if after is None:
        return []
    return [
        (seat, score[seat] - before[seat])
        for score in ((after, after[::-1]) if may_swap else (after,))
        for seat in SEATS
        if score[seat] > before[seat] and score[1 - seat] == before[1 - seat]
    ]


def closing_actions(match: Match, verdict: Verdict) -> list[Action]:
    """What must have happened, after the last note, for the game to end as stated."""
    game, winner = match.game_in_play, verdict.winner
    if game is None:
        result = match.game.result if match.game else None
        is_given_up = verdict.ends_match and not match.outcome
        if is_given_up and result and result.winner is not None and winner in (None, result.winner):
            return [actions.Forfeit(1 - result.winner, Ending.CONCEDED)]
        return []
    if winner is None:
        raise MatchFileError(Sentence("The spacing does not show who won this game."), verdict.line)
    if verdict.forfeit:
        return [actions.Forfeit(1 - winner, verdict.forfeit)]
    if game.offer and game.offer.redoubles and (verdict.points or 1) % game.offer.value == 0:
        take = actions.Take(1 - game.offer.by)
        return [take, *_giving_up(apply(match, take), verdict, winner)]
    return _giving_up(match, verdict, winner)


def _giving_up(match: Match, verdict: Verdict, winner: Seat) -> list[Action]:
    game, loser = match.game, 1 - winner
    assert game is not None
    level = _level(match, game, verdict, winner)
    if level is None:
        return [actions.Forfeit(loser, Ending.CONCEDED)]
    if game.offer and game.offer.by == winner and level is Level.SINGLE:
        return [actions.Drop(loser)]
    return [actions.Resign(loser, level), actions.AcceptResignation(winner)]


def _level(match: Match, game: Game, verdict: Verdict, winner: Seat) -> Level | None:
    """The level resigned; None if only a forfeit explains the verdict."""
    cube, points = game.cube.value, verdict.points or 1
    is_capped = match.terms.capped_resignations
    worst = worst_loss(game, match.terms, 1 - winner) if is_capped else Level.BACKGAMMON
    possible = [level for level in Level if level <= worst]
    stated = next((level for level in possible if level * cube >= points), None)
    needed = match.terms.length - match.score[winner]
    if match.terms.unlimited or not (verdict.ends_match or points >= needed):
        return stated or possible[-1]
    if not game.rolls and points in (needed, match.terms.length):
        return None
    winning = [level for level in possible if level * cube >= needed]
    return stated if stated in winning else min(winning, default=None)


def disagreement(before: tuple[int, int], match: Match, verdict: Verdict) -> str | None:
    """A warning, if the game that began at the score `before` did not count as stated."""
    result = match.game.result if match.game else None
    if result is None or result.winner is None:
        return None
    if verdict.winner not in (None, result.winner):
        return Sentence("The result is in the loser's column; the plays decide who won.")
    if verdict.points is None:
        is_unknown = result.ending is Ending.RESIGNED and not match.outcome
        return (
            Sentence(
                "The file does not say what was resigned; it counts {points}.", points=result.points
            )
            if is_unknown
            else None
        )
    length = match.terms.length
    capped = (length, length - before[result.winner]) if match.outcome else ()
    for stated in (verdict.points, verdict.claimed):
        if stated not in (None, result.points, *capped):
            return Sentence(
                "The game counts {points}, not the {stated} stated.",
                points=result.points,
                stated=stated,
            )
    return None
