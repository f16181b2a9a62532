"""A position or a play as someone wrote it. What cannot be read is refused, with the cause."""

from gammond.formats.notation import NotationError, parse_play
from gammond.formats.positions import InvalidPosition, read_position
from gammond.model.refusals import Reason, Refusal
from gammond.rules.errors import IllegalAction
from gammond.rules.match import Match
from gammond.rules.position import Play
from gammond.runtime.sentences import Sentence


def position_in(text: str) -> Match:
    try:
        return read_position(text)
    except InvalidPosition as error:
        raise Refusal(Reason.BAD_POSITION, str(error)) from None


def play_in(notation: str, match: Match) -> Play:
    game = match.game
    if game is None or game.dice is None:
        raise Refusal(Reason.BAD_NOTATION, Sentence("The position has no dice to play."))
    try:
        return parse_play(notation, game.position(game.turn), game.dice)
    except (NotationError, IllegalAction) as error:
        raise Refusal(Reason.BAD_NOTATION, str(error)) from None
