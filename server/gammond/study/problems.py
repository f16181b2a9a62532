"""A problem is an XGID with a decision to make: reading it, and reading an answer to it."""

from typing import Literal, NamedTuple, Self

from gammond.analysis.reading import play_in, position_in
from gammond.engine.review import Question
from gammond.engine.situation import CubeAction, Situation, terms_objection
from gammond.formats.xgid import format_xgid
from gammond.model.refusals import Reason, Refusal
from gammond.rules.game import Game, Phase
from gammond.rules.match import Match
from gammond.rules.plays import legal_plays
from gammond.rules.position import CHECKERS, OFF, Play
from gammond.rules.terms import Seat

Kind = Literal["play", "cube"]

# A verdict on the whole cube action, such as "double, pass", answers for either side.
_OF_THE_DOUBLER = {
    "no_double": CubeAction.NO_DOUBLE,
    "roll": CubeAction.NO_DOUBLE,
    "too_good": CubeAction.NO_DOUBLE,
    "double": CubeAction.DOUBLE,
    "double_take": CubeAction.DOUBLE,
    "double_pass": CubeAction.DOUBLE,
}
_OF_THE_TAKER = {
    "take": CubeAction.TAKE,
    "no_double": CubeAction.TAKE,
    "double_take": CubeAction.TAKE,
    "drop": CubeAction.DROP,
    "pass": CubeAction.DROP,
    "double_pass": CubeAction.DROP,
    "too_good": CubeAction.DROP,
}
_BEAVERS = {"redouble": CubeAction.REDOUBLE, "beaver": CubeAction.REDOUBLE}


class Attempt(NamedTuple):
    """An answer as it was written. A problem reads the part that fits it."""

    notation: str | None = None
    cube: str | None = None


class Problem(NamedTuple):
    match: Match

    @classmethod
    def of(cls, xgid: str) -> Self:
        """Raises `Refusal`."""
        return cls(position_in(xgid))

    @property
    def xgid(self) -> str:
        return format_xgid(self.match)

    @property
    def game(self) -> Game:
        assert self.match.game is not None
        return self.match.game

    @property
    def seat(self) -> Seat:
        """Who decides."""
        return 1 - self.game.turn if self.game.offer else self.game.turn

    @property
    def kind(self) -> Kind:
        return "play" if self.game.dice else "cube"

    @property
    def question(self) -> Question:
        return Question(0, self.match, self.seat, chosen=None)

    @property
    def has_decision(self) -> bool:
        """Whether there is a choice, and one that the engine can judge."""
        game = self.game
        if terms_objection(self.match.terms) or any(side[OFF] == CHECKERS for side in game.sides):
            return False
        if game.dice:
            return len(legal_plays(game.position(game.turn), game.dice)) > 1
        situation = Situation.of(self.match, game.turn)
        return situation.has_live_cube or (
            bool(game.offer) and self._undoubled.may_double(game.turn)
        )

    @property
    def cube_actions(self) -> list[CubeAction]:
        """The answers to a cube problem."""
        return [] if self.game.dice else list(dict.fromkeys(self._cube_words.values()))

    def read(self, attempt: Attempt) -> Play | CubeAction:
        """Raises `Refusal` unless the attempt is a legal answer."""
        if self.game.dice is None:
            word = "_".join(
                (attempt.cube or "").lower().replace(",", " ").replace("/", " ").split()
            )
            if word not in self._cube_words:
                raise Refusal(Reason.NEEDS_CUBE_ANSWER, ", ".join(self.cube_actions))
            return self._cube_words[word]
        if attempt.notation is None:
            raise Refusal(Reason.NEEDS_PLAY_ANSWER)
        return play_in(attempt.notation, self.match)

    @property
    def _undoubled(self) -> Match:
        return self.match._replace(game=self.game._replace(phase=Phase.ROLL, offer=None))

    @property
    def _cube_words(self) -> dict[str, CubeAction]:
        if not self.game.offer:
            return _OF_THE_DOUBLER
        return _OF_THE_TAKER | (_BEAVERS if self.match.terms.redoubles else {})
