"""Anyone's questions about a position: rationed, kept from live play, and apart from the bots."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from gammond.accounts.limits import Limits
from gammond.analysis.live_play import LivePlay
from gammond.analysis.reading import play_in, position_in
from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.positions import Effort, PositionAnalysis, Rolls, analyse_position, value_rolls
from gammond.model.refusals import Reason, Refusal
from gammond.rules.match import Match

T = TypeVar("T")

_COSTS = {Effort.QUICK: 1, Effort.DEEP: 10}
_PRIORITIES = {Effort.QUICK: Priority.HINT, Effort.DEEP: Priority.ANALYSIS}
MOST_WAITING = {Effort.QUICK: 64, Effort.DEEP: 8}


class Positions:
    """`pool` is not the bots', so that no number of questions keeps a bot from its move."""

    def __init__(self, pool: EnginePool, live_play: LivePlay, limits: Limits) -> None:
        self._pool = pool
        self._live_play = live_play
        self._limits = limits
        self._waiting = dict.fromkeys(Effort, 0)
        self._looking_up = asyncio.Lock()  # a flood takes one of the database's connections

    def charge(self, address: str, effort: Effort = Effort.QUICK) -> None:
        self._limits.positions.spend(self._limits.source(address), _COSTS[effort])

    async def admit(self, address: str, text: str, effort: Effort = Effort.QUICK) -> Match:
        """The position in `text`, if `address` may have help with it now."""
        self.charge(address, effort)
        match = position_in(text)
        assert match.game is not None
        async with self._looking_up:
            await self._live_play.refuse(match.game.sides)
        return match

    async def analyse(
        self, address: str, text: str, effort: Effort = Effort.QUICK, tried: str | None = None
    ) -> PositionAnalysis:
        match = await self.admit(address, text, effort)
        play = None if tried is None else play_in(tried, match)
        return await self._ask(effort, analyse_position, match, effort, play)

    async def rolls(self, address: str, text: str) -> Rolls:
        return await self._ask(Effort.QUICK, value_rolls, await self.admit(address, text))

    async def _ask(self, effort: Effort, task: Callable[..., T], *arguments: object) -> T:
        if reason := unavailable_reason():
            raise Refusal(Reason.NO_ENGINE, reason)
        if self._waiting[effort] >= MOST_WAITING[effort]:
            raise Refusal(Reason.BUSY)
        self._waiting[effort] += 1
        try:
            return await self._pool.run(_PRIORITIES[effort], task, *arguments)
        except EngineError as error:
            raise Refusal(Reason.CANNOT_JUDGE, str(error)) from None
        finally:
            self._waiting[effort] -= 1
