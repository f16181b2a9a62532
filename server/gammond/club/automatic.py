"""What the server does for a player without being asked."""

from gammond.model.preferences import Preferences
from gammond.rules.game import Game
from gammond.rules.journal import Automatic
from gammond.rules.match import Match
from gammond.rules.plays import distinct_plays, greedy_bearoff
from gammond.rules.position import Play


def rolls_unasked(match: Match, game: Game, preferences: Preferences) -> bool:
    return not (preferences.double and match.may_double(game.turn))


def unasked_play(game: Game, preferences: Preferences) -> tuple[Play, Automatic] | None:
    """The play to make for the player who has rolled, if there is no need to ask them."""
    assert game.dice is not None
    if not game.steps_due:
        return (), Automatic.NO_PLAY
    if preferences.automove:
        plays = distinct_plays(game.position(game.turn), game.dice)
        if len(plays) == 1:
            return plays[0], Automatic.FORCED
    if preferences.greedy and (play := greedy_bearoff(game.position(game.turn), game.dice)):
        return play, Automatic.GREEDY
    return None
