"""The engine's advice during play, which only an unrated game against a house bot may have."""

from gammond.accounts.limits import Limits
from gammond.analysis.live_play import LivePlay
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.report import Decision
from gammond.engine.review import Question, judge_turn
from gammond.engine.situation import terms_objection
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import TableView
from gammond.rules.terms import Seat


def require_hints(table: TableView, seat: Seat) -> None:
    """Refuse unless the engine may advise this seat."""
    # Anyone can flag an account as a bot, so only a house bot is sure not to be a person.
    if table.match.terms.rated or not table.players[1 - seat].is_house_bot:
        raise Refusal(Reason.NO_HINTS)
    if table.match.terms.is_variant and (objection := terms_objection(table.match.terms)):
        raise Refusal(Reason.CANNOT_JUDGE, objection)


class Hints:
    def __init__(self, pool: EnginePool, limits: Limits, live_play: LivePlay) -> None:
        self._pool = pool
        self._limits = limits
        self._live_play = live_play

    async def give(self, user_id: int, address: str, table: TableView) -> Decision:
        """The ranked options for the decision that the player faces."""
        match, seat = table.match, table.info.seat_of(user_id)
        require_hints(table, seat)
        game = match.game_in_play
        if game is None or game.awaited != seat or game.resignation:
            raise Refusal(Reason.NOTHING_TO_HINT)
        self._limits.hints.spend(self._limits.unless_trusted(address, user_id))
        await self._live_play.refuse(game.sides)
        question = Question(table.seq + 1, match, seat, chosen=None)
        try:
            (decision,) = await self._pool.run(Priority.HINT, judge_turn, [question])
        except EngineError as error:
            raise Refusal(Reason.CANNOT_JUDGE, str(error)) from None
        return decision
