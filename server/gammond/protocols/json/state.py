"""A table as JSON: its state, which spares a client the rules, and its numbered events."""

from functools import cache

from gammond.formats.journal import KINDS, seat_of
from gammond.model.views import TableInfo
from gammond.protocols.json import wire
from gammond.rules import actions
from gammond.rules.game import Game, GameResult, Phase, redouble_fault, resignable_levels
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.plays import Branch
from gammond.rules.position import Level, pips
from gammond.rules.terms import SEATS, Seat

LEVEL_NAMES = {level: level.name.lower() for level in Level}


def state_json(info: TableInfo, seq: int, match: Match) -> wire.State:
    """The same for everyone at the table; pairs are by seat."""
    game = match.game
    assert game is not None, "a table is first heard of after its opening roll"
    resignation, offer, (first, second) = game.resignation, game.offer, game.sides
    allowed, levels = _options(match, game)
    return {
        "match": info.id,
        "seq": seq,
        "players": info.players,
        "length": info.terms.length,
        "score": match.score,
        "game": game.number,
        "crawford": game.crawford,
        "board": (list(first), list(second)),
        "variant": game.variant,
        "pinned": game.pinned,
        "hit": game.hit,
        "pips": (pips(first), pips(second)),
        "phase": game.phase,
        "turn": game.turn,
        "dice": game.dice,
        "cube": {"value": game.cube.value, "owner": game.cube.owner},
        "offer": offer and {"by": offer.by, "value": offer.value, "redoubles": offer.redoubles},
        "resignation": resignation
        and {"by": resignation.by, "level": LEVEL_NAMES[resignation.level]},
        "result": game.result and result_json(game.result),
        "outcome": outcome_json(match),
        "saved": adjournment_json(match),
        "disconnected": match.disconnected,
        "clocks": clocks_json(match),
        "commitment": game.commitment,
        "nonces": game.nonces,
        "allowed": allowed,
        "resign_levels": levels,
    }


def event_json(transition: Transition) -> wire.TableEvent:
    action, game = transition.action, transition.after.game
    event: wire.TableEvent = {
        "seq": transition.number,
        "kind": KINDS[type(action)],
        "seat": seat_of(action),
    }
    match action:
        case actions.Roll() | actions.OpeningRoll():
            event["dice"] = action.dice
        case actions.Move() if before := transition.before.game:
            hits = before.hits(action.play)
            event |= {"dice": before.dice, "steps": action.play, "hits": hits}
        case actions.Choose(_, die):
            event["die"] = die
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
        case actions.AddTime(_, seconds):
            event["seconds"] = seconds
        case actions.Forfeit(_, ending):
            event["ending"] = ending
    if automatic := transition.entry.automatic:
        event["automatic"] = automatic.value
    if result := transition.game_result:
        event["result"] = result_json(result)
    return event


def step_graph_json(graph: list[list[Branch]]) -> list[list[wire.Step]]:
    return [
        [{"from": s.start, "to": s.end, "die": s.die, "hit": s.hit, "next": s.next} for s in node]
        for node in graph
    ]


def result_json(result: GameResult) -> wire.GameResult:
    winner, points, level, ending = result
    return {"winner": winner, "points": points, "level": LEVEL_NAMES[level], "ending": ending}


def outcome_json(match: Match) -> wire.Outcome | None:
    outcome = match.outcome
    return outcome and {"winner": outcome.winner, "ending": outcome.ending}


def adjournment_json(match: Match) -> wire.Adjournment | None:
    saved = match.adjournment
    return {"why": saved.why, "blamed": saved.blamed} if saved else None


def clocks_json(match: Match) -> list[wire.RunningClock] | None:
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


def _options(match: Match, game: Game) -> tuple[list[list[str]], list[tuple[str, ...]]]:
    """By seat, the requests that the rules would accept now, and the levels of a resignation."""
    allowed: list[list[str]] = [[], []]
    levels: list[tuple[str, ...]] = [(), ()]
    if match.adjournment:
        return allowed, levels
    for seat in match.awaited:
        allowed[seat] = _decisions(match, game, seat)
    for seat in SEATS:
        levels[seat] = _named(resignable_levels(game, match.terms, seat))
        if levels[seat]:
            allowed[seat].append("resign")
        if not (game.has_played[seat] or game.nonces[seat] or game.result):
            allowed[seat].append("nonce")
    return allowed, levels


def _decisions(match: Match, game: Game, seat: Seat) -> list[str]:
    if game.result:
        return ["next_game"]
    if game.resignation or game.offer:
        may_redouble = redouble_fault(game, match.terms, seat) is None
        return ["accept", "reject", "redouble"] if may_redouble else ["accept", "reject"]
    if game.dice:
        return ["move"]
    if game.phase is Phase.CHOOSE:
        return ["choose"]
    return ["roll", "double"] if match.may_double(seat) else ["roll"]
