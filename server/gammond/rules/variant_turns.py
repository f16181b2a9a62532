"""Where a variant's turns differ from backgammon's: who starts, and what follows a play."""

from gammond.rules.actions import Ending
from gammond.rules.game_state import Game, GameResult, Phase, VariantState, with_seat
from gammond.rules.position import Level, Play
from gammond.rules.terms import SEATS
from gammond.rules.variants.layout import Layout
from gammond.rules.variants.names import Variant

_TIE = GameResult(None, 0, Level.SINGLE, Ending.TIED)
_ROLLS = [(high, low) for high in range(1, 7) for low in range(1, high + 1)]


def begin(game: Game, variant: Variant, previous: Game | None) -> Game:
    """A new standard `game`, made the one that follows `previous` in a match of `variant`."""
    game = game._replace(extra=VariantState(variant.of_game(game.number)))
    game = game._replace(sides=(game.rules.start, game.rules.start))
    winner = previous.result.winner if previous and previous.result else None
    if game.rules.rolls_again_to_open and winner is not None:
        return game._replace(phase=Phase.ROLL, turn=winner)
    return game


def conclude(before: Game, play: Play, reached: Layout, after: Game) -> Game:
    """The game once `play` has `reached` a layout. `after` is what backgammon would make of it."""
    assert before.extra is not None
    seat, rules = before.turn, before.rules
    marks = with_seat((reached.opponent_marks,) * 2, seat, reached.mover_marks)
    game = after._replace(extra=VariantState(before.variant, marks))
    if game.result:
        return game
    if isinstance(end := rules.early_end(reached), Level):
        return game.won_by(seat, end, Ending.MOTHER_PINNED)
    if end or not (play or _can_ever_move(game)):
        return game.ended(_TIE)
    if before.extra.named_doublet and len(play) == 4:
        return game._replace(turn=seat)
    if rules.has_acey_deucey and before.dice in ((1, 2), (2, 1)) and len(play) == 2:
        return game._replace(phase=Phase.CHOOSE, turn=seat)
    return game


def _can_ever_move(game: Game) -> bool:
    """The server rolls and passes for the players, so a deadlock must end the game."""
    return any(game.turn_with(seat, dice).steps_due() for dice in _ROLLS for seat in SEATS)
