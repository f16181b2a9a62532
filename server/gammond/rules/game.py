"""What each action does to a game: turns, the cube and resignations."""

from typing import assert_never

from gammond.rules import actions, variant_turns
from gammond.rules.actions import Ending, GameAction
from gammond.rules.dice import is_valid_nonce
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game_state import (
    Cube,
    CubeOffer,
    Game,
    GameResult,
    Phase,
    Resignation,
    VariantState,
    with_seat,
)
from gammond.rules.plays import check_play, steps_due
from gammond.rules.position import OFF, Dice, Level, Play, Side, rearmost
from gammond.rules.setup import Setup
from gammond.rules.terms import MAX_CUBE, Seat, Terms

__all__ = [
    "Cube",
    "CubeOffer",
    "Game",
    "GameResult",
    "Phase",
    "Resignation",
    "VariantState",
    "advance",
    "dice_to_play",
    "double_fault",
    "redouble_fault",
    "resignable_levels",
    "set_up",
    "with_seat",
    "worst_loss",
]

_LEVELS = tuple(Level)


def set_up(game: Game, setup: Setup) -> Game:
    """A new `game`, moved to a set position. Dice that the position gives count as no roll."""
    turn, cube = setup.turn, Cube(setup.cube, setup.cube_owner)
    game = game._replace(sides=setup.sides, phase=Phase.ROLL, turn=turn, cube=cube)
    if setup.doubled:
        return game._replace(phase=Phase.DOUBLED, offer=CubeOffer(turn, cube.value * 2))
    return _with_dice(game, turn, setup.dice)._replace(rolls=0) if setup.dice else game


def advance(game: Game, terms: Terms, action: GameAction) -> Game:
    """The unfinished `game` after `action`; raises `IllegalAction` if the rules forbid it."""
    match action:
        case actions.Roll():
            _require_turn(game, action.seat, Phase.ROLL)
            return _with_dice(game, action.seat, _checked(action.dice))
        case actions.Move():
            return _move(game, terms, action.seat, action.play)
        case actions.Choose(seat, die):
            return _choose(game, seat, die)
        case actions.OpeningRoll(dice):
            return _opening_roll(game, terms, _checked(dice))
        case actions.Double(seat):
            if fault := double_fault(game, terms, seat):
                raise IllegalAction(fault)
            return game._replace(phase=Phase.DOUBLED, offer=CubeOffer(seat, game.cube.value * 2))
        case actions.Redouble(seat):
            return _redouble(game, terms, seat)
        case actions.Take(seat):
            cube = Cube(_offer_to(game, seat).value, owner=1 - game.turn)
            return game._replace(phase=Phase.ROLL, cube=cube, offer=None)
        case actions.Drop(seat):
            return game.won_by(_offer_to(game, seat).by, Level.SINGLE, Ending.DROPPED)
        case actions.Resign(seat, level):
            return _resign(game, terms, seat, level)
        case actions.AcceptResignation(seat):
            return game.won_by(seat, _resignation_to(game, seat).level, Ending.RESIGNED)
        case actions.RejectResignation(seat):
            refused = tuple(dict.fromkeys((*game.refused, _resignation_to(game, seat))))
            return game._replace(resignation=None, refused=refused)
        case actions.AddNonce(seat, nonce):
            return _add_nonce(game, seat, nonce)
        case _:
            assert_never(action)


def double_fault(game: Game, terms: Terms, seat: Seat) -> Fault | None:
    """Why `seat` may not double now; None if it may."""
    if game.crawford:
        return Fault.CRAWFORD_GAME
    if not terms.cube or terms.length == 1:
        return Fault.NO_CUBE
    if fault := _turn_fault(game, seat, Phase.ROLL):
        return fault
    if game.cube.owner == 1 - seat:
        return Fault.OPPONENT_OWNS_CUBE
    return Fault.CUBE_AT_LIMIT if game.cube.value >= MAX_CUBE else None


def redouble_fault(game: Game, terms: Terms, seat: Seat) -> Fault | None:
    """Why `seat` may not redouble now; None if it may."""
    if fault := _resignation_fault(game, seat):
        return fault
    if game.offer is None or game.offer.by == seat:
        return Fault.NOTHING_TO_ANSWER
    if game.offer.redoubles >= terms.redoubles:
        return Fault.NO_REDOUBLES_LEFT
    return Fault.CUBE_AT_LIMIT if game.offer.value >= MAX_CUBE else None


def worst_loss(game: Game, terms: Terms, seat: Seat) -> Level:
    """The highest level at which `seat` can lose, as the checkers and the cube stand."""
    if terms.jacoby and game.cube.owner is None:
        return Level.SINGLE
    level = game.position(seat).worst_loss()
    return min(level, game.rules.highest_level) if game.extra else level


def resignable_levels(game: Game, terms: Terms, seat: Seat) -> tuple[Level, ...]:
    """The levels at which `seat` may offer to resign now."""
    if game.result or game.resignation:
        return ()
    levels = _LEVELS[: worst_loss(game, terms, seat)]
    if terms.clock and game.refused:
        return tuple(level for level in levels if (seat, level) not in game.refused)
    return levels


def dice_to_play(game: Game, seat: Seat) -> Dice:
    """The roll that `seat` must play now; raises `IllegalAction` if it is not their move."""
    _require_turn(game, seat, Phase.MOVE)
    assert game.dice is not None
    return game.dice


def _checked(dice: Dice) -> Dice:
    if not (1 <= dice[0] <= 6 and 1 <= dice[1] <= 6):
        raise IllegalAction(Fault.BAD_DICE)
    return dice


def _opening_roll(game: Game, terms: Terms, dice: Dice) -> Game:
    if game.phase is not Phase.OPENING:
        raise IllegalAction(Fault.ALREADY_ROLLED)
    if game.resignation:
        raise IllegalAction(Fault.MUST_ANSWER_RESIGNATION)
    if dice[0] != dice[1]:
        starter = 0 if dice[0] > dice[1] else 1
        if game.rules.rolls_again_to_open:
            return game._replace(phase=Phase.ROLL, turn=starter, rolls=game.rolls + 1)
        return _with_dice(game, starter, (max(dice), min(dice)))
    cube = Cube(game.cube.value * 2) if game.rolls < terms.auto_doubles else game.cube
    return game._replace(cube=cube, rolls=game.rolls + 1)


def _with_dice(game: Game, seat: Seat, dice: Dice) -> Game:
    due = (
        game.turn_with(seat, dice).steps_due()
        if game.extra
        else steps_due(game.position(seat), dice)
    )
    return game._replace(
        phase=Phase.MOVE, turn=seat, dice=dice, steps_due=due, rolls=game.rolls + 1
    )


def _choose(game: Game, seat: Seat, die: int) -> Game:
    _require_turn(game, seat, Phase.CHOOSE)
    assert game.extra is not None
    named = _with_dice(game, seat, _checked((die, die)))
    return named._replace(rolls=game.rolls, extra=game.extra._replace(named_doublet=True))


def _move(game: Game, terms: Terms, seat: Seat, play: Play) -> Game:
    dice = dice_to_play(game, seat)
    if game.extra:
        layout = game.turn_with(seat, dice).check(play)
        after = _after_play(game, terms, seat, layout.mover, layout.opponent)
        return variant_turns.conclude(game, play, layout, after)
    mover, opponent = check_play(game.position(seat), dice, play, game.steps_due)
    return _after_play(game, terms, seat, mover, opponent)


def _after_play(game: Game, terms: Terms, seat: Seat, mover: Side, opponent: Side) -> Game:
    game = game._replace(
        sides=(mover, opponent) if seat == 0 else (opponent, mover),
        phase=Phase.ROLL,
        turn=1 - seat,
        dice=None,
        steps_due=0,
        refused=(),
        has_played=with_seat(game.has_played, seat, True),
    )
    if mover[OFF] and rearmost(mover) == OFF:
        return game.won_by(seat, worst_loss(game, terms, 1 - seat), Ending.BORNE_OFF)
    return game


def _redouble(game: Game, terms: Terms, seat: Seat) -> Game:
    if fault := redouble_fault(game, terms, seat):
        raise IllegalAction(fault)
    taken = _offer_to(game, seat)
    return game._replace(
        cube=Cube(taken.value, owner=1 - game.turn),
        offer=CubeOffer(seat, taken.value * 2, taken.redoubles + 1),
    )


def _resign(game: Game, terms: Terms, seat: Seat, level: Level) -> Game:
    if fault := _resignation_fault(game, seat):
        raise IllegalAction(fault)
    if terms.capped_resignations:
        level = min(level, worst_loss(game, terms, seat))
    resignation = Resignation(seat, level)
    # Repeated offers would run down the opponent's clock.
    if terms.clock and resignation in game.refused:
        raise IllegalAction(Fault.ALREADY_OFFERED)
    return game._replace(resignation=resignation)


def _add_nonce(game: Game, seat: Seat, nonce: str) -> Game:
    if not is_valid_nonce(nonce):
        raise IllegalAction(Fault.BAD_NONCE)
    if game.nonces[seat] or game.has_played[seat]:
        raise IllegalAction(Fault.NONCE_TOO_LATE)
    return game._replace(nonces=with_seat(game.nonces, seat, nonce))


def _offer_to(game: Game, seat: Seat) -> CubeOffer:
    if fault := _resignation_fault(game, seat):
        raise IllegalAction(fault)
    if game.offer is None or game.offer.by == seat:
        raise IllegalAction(Fault.NOTHING_TO_ANSWER)
    return game.offer


def _resignation_to(game: Game, seat: Seat) -> Resignation:
    if game.resignation is None or game.resignation.by == seat:
        raise IllegalAction(Fault.NOTHING_TO_ANSWER)
    return game.resignation


def _resignation_fault(game: Game, seat: Seat) -> Fault | None:
    if game.resignation is None:
        return None
    if game.resignation.by == seat:
        return Fault.AWAITING_RESIGNATION_ANSWER
    return Fault.MUST_ANSWER_RESIGNATION


def _turn_fault(game: Game, seat: Seat, phase: Phase) -> Fault | None:
    if game.phase is phase and game.turn == seat and not game.resignation:
        return None
    if fault := _resignation_fault(game, seat):
        return fault
    if game.offer:
        return Fault.AWAITING_CUBE_ANSWER if game.offer.by == seat else Fault.MUST_ANSWER_CUBE
    if game.awaited != seat:
        return Fault.NOT_YOUR_TURN
    if Phase.CHOOSE in (phase, game.phase):
        return Fault.NOTHING_TO_CHOOSE if phase is Phase.CHOOSE else Fault.MUST_CHOOSE
    return Fault.ALREADY_ROLLED if phase is Phase.ROLL else Fault.NOT_ROLLED


def _require_turn(game: Game, seat: Seat, phase: Phase) -> None:
    if fault := _turn_fault(game, seat, phase):
        raise IllegalAction(fault)
