"""A look at a decision before it is made, in an unrated game against a house bot."""

from gammond.accounts.limits import Limits
from gammond.analysis.hints import require_hints
from gammond.analysis.live_play import LivePlay
from gammond.engine.report import Decision
from gammond.engine.review import judge_turn, question_of
from gammond.model import commands
from gammond.model.views import TableView
from gammond.rules import actions
from gammond.rules.game import Game
from gammond.rules.match import apply
from gammond.rules.terms import Seat
from gammond.study.examiner import Examiner

BLUNDER = 0.08
_ANY_ROLL = (2, 1)


class Tutor:
    def __init__(self, examiner: Examiner, live_play: LivePlay, limits: Limits) -> None:
        self._examiner = examiner
        self._live_play = live_play
        self._limits = limits

    async def blunder_in(
        self, user_id: int, address: str, table: TableView, command: commands.Command
    ) -> Decision | None:
        """The verdict on a command that would be a blunder. Raises what an illegal one would."""
        match, seat = table.match, table.info.seat_of(user_id)
        require_hints(table, seat)
        game = match.game_in_play
        if game is None or game.resignation or not (action := _action(game, seat, command)):
            return None
        question = question_of(table.seq + 1, match, action, apply(match, action))
        if question is None:
            return None
        self._limits.practice.spend(self._limits.unless_trusted(address, user_id))
        await self._live_play.refuse(game.sides)
        (decision,) = await self._examiner.run(judge_turn, [question])
        return decision if decision.loss >= BLUNDER else None


def _action(game: Game, seat: Seat, command: commands.Command) -> actions.Action | None:
    match command:
        case commands.Move(steps):
            return actions.Move(seat, steps)
        case commands.Roll():
            return actions.Roll(seat, _ANY_ROLL)
        case commands.Double():
            return actions.Double(seat)
        case commands.Accept() if game.offer:
            return actions.Take(seat)
        case commands.Reject() if game.offer:
            return actions.Drop(seat)
        case commands.Redouble():
            return actions.Redouble(seat)
        case _:
            return None
