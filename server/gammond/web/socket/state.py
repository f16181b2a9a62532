"""A table as JSON: its state, which spares a client the rules, and its numbered events."""

from functools import cache
from typing import Any, TypeAlias

from gammond.club.views import TableInfo
from gammond.formats.journal import KINDS, seat_of
from gammond.rules import actions
from gammond.rules.game import Game, GameResult, redouble_fault, resignable_levels
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.position import Level, pips
from gammond.rules.terms import SEATS, Seat

Json: TypeAlias = dict[str, Any]

LEVEL_NAMES = {level: level.name.lower() for level in Level}


def state_json(info: TableInfo, seq: int, match: Match) -> Json:
    """The same for everyone at the table; pairs are by seat."""
    game, outcome, adjournment = match.game, match.outcome, match.adjournment
    assert game is not None, "a table is first heard of after its opening roll"
    resignation, (first, second) = game.resignation, game.sides
    awaited = match.awaited
    levels = [
        () if adjournment else _named(resignable_levels(game, match.terms, seat)) for seat in SEATS
    ]
    return {
        "match": info.id,
        "seq": seq,
        "players": info.players,
        "length": info.terms.length,
        "score": match.score,
        "game": game.number,
        "crawford": game.crawford,
        "board": (list(first), list(second)),
        "pips": (pips(first), pips(second)),
        "phase": game.phase,
        "turn": game.turn,
        "dice": game.dice,
        "cube": {"value": game.cube.value, "owner": game.cube.owner},
        "offer": game.offer and game.offer._asdict(),
        "resignation": resignation
        and {"by": resignation.by, "level": LEVEL_NAMES[resignation.level]},
        "result": game.result and result_json(game.result),
        "outcome": outcome and outcome._asdict(),
        "saved": adjournment and {"why": adjournment.why, "blamed": adjournment.blamed},
        "disconnected": match.disconnected,
        "clocks": clocks_json(match),
        "commitment": game.commitment,
        "nonces": game.nonces,
        "allowed": [
            _allowed(match, game, seat, seat in awaited, bool(levels[seat])) for seat in SEATS
        ],
        "resign_levels": levels,
    }


def event_json(transition: Transition) -> Json:
    action, game = transition.action, transition.after.game
    event: Json = {"seq": transition.number, "kind": KINDS[type(action)], "seat": seat_of(action)}
    match action:
        case actions.Move(seat, play) if before := transition.before.game:
            event |= {"dice": before.dice, "steps": play, "hits": before.position(seat).hits(play)}
        case actions.Roll(_, dice) | actions.OpeningRoll(dice):
            event["dice"] = dice
        case actions.StartGame(commitment) if game:
            event |= {"game": game.number, "commitment": commitment}
        case actions.Double() | actions.Redouble() if game and game.offer:
            event["value"] = game.offer.value
        case actions.Take() if game:
            event["value"] = game.cube.value
        case actions.Resign() if game and game.resignation:
            event["level"] = LEVEL_NAMES[game.resignation.level]
        case actions.AddNonce(_, nonce):
            event["nonce"] = nonce
        case actions.Adjourn(_, why, blamed):
            event |= {"why": why, "blamed": blamed}
        case actions.Forfeit(_, ending):
            event["ending"] = ending
    if automatic := transition.entry.automatic:
        event["automatic"] = automatic.value
    if result := transition.game_result:
        event["result"] = result_json(result)
    return event


def result_json(result: GameResult) -> Json:
    return result._asdict() | {"level": LEVEL_NAMES[result.level]}


def clocks_json(match: Match) -> list[Json] | None:
    if match.clocks is None:
        return None
    running = match.running_clocks()
    return [
        {
            "reserve_ms": clock.reserve,
            "delay_ms": clock.delay,
            "allowance_ms": clock.allowance,
            "running": seat in running,
        }
        for seat, clock in enumerate(match.clocks)
    ]


@cache
def _named(levels: tuple[Level, ...]) -> tuple[str, ...]:
    return tuple(LEVEL_NAMES[level] for level in levels)


def _allowed(match: Match, game: Game, seat: Seat, awaited: bool, may_resign: bool) -> list[str]:
    """The requests that the rules would accept from `seat` now."""
    allowed = _decisions(match, game, seat) if awaited else []
    if may_resign:
        allowed.append("resign")
    if not (game.has_played[seat] or game.nonces[seat] or game.result or match.adjournment):
        allowed.append("nonce")
    return allowed


def _decisions(match: Match, game: Game, seat: Seat) -> list[str]:
    if game.result:
        return ["next_game"]
    if game.resignation or game.offer:
        may_redouble = redouble_fault(game, match.terms, seat) is None
        return ["accept", "reject", "redouble"] if may_redouble else ["accept", "reject"]
    if game.dice:
        return ["move"]
    return ["roll", "double"] if match.may_double(seat) else ["roll"]
