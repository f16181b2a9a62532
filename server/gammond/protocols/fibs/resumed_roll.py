"""Resuming for MatchDog when it has dice to play.

If the first board after a resume shows its dice, it moves but never notices that its turn is over.
So it first gets the board from before the roll, and then the roll as in any other turn.
"""

from gammond.model.events import TableJoined
from gammond.protocols.fibs.board import RAW_STYLE, Viewpoint, draw_board
from gammond.protocols.fibs.wording import counted
from gammond.rules.actions import Move
from gammond.rules.game import Phase


def retell_roll(lines: list[str], joined: TableJoined, viewpoint: Viewpoint) -> list[str]:
    """`lines` tell of the resume in the usual way."""
    match = joined.then[-1].after if joined.then else joined.match
    game = match.game_in_play
    if (
        game is None
        or game.extra
        or game.dice is None
        or game.turn != viewpoint.seat
        or game.resignation
    ):
        return lines
    if any(isinstance(each.action, Move) for each in joined.then):
        return lines
    unrolled = match._replace(game=game._replace(phase=Phase.ROLL, dice=None, steps_due=0))
    return [
        *(line for line in lines if not line.startswith(("You roll ", "board:", "Please move "))),
        *draw_board(unrolled, viewpoint, RAW_STYLE),
        f"You roll {game.dice[0]} and {game.dice[1]}.",
        *draw_board(match, viewpoint, RAW_STYLE),
        f"Please move {counted(game.steps_due, 'piece')}.",
    ]
