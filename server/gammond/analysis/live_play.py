"""No help in live play: the check that comes before the engine is asked about any position."""

from gammond.formats.position_key import position_key
from gammond.model.refusals import Reason, Refusal
from gammond.rules.position import Side
from gammond.store import live_positions
from gammond.store.database import Database


class LivePlay:
    """Only the checkers count, so other dice, another cube or a change of sides hide nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def has(self, sides: tuple[Side, Side]) -> bool:
        """Whether they stand so in an unfinished match between people, past the opening."""
        return await live_positions.stands(self._database, position_key(sides))

    async def refuse(self, sides: tuple[Side, Side]) -> None:
        if await self.has(sides):
            raise Refusal(Reason.IN_LIVE_PLAY)
