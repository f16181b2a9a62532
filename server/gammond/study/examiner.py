"""Solving problems and grading answers, with as little of the engine as will do."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from cachetools import LRUCache
from pydantic import BaseModel, Field

from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.report import Decision, Figure, PlayOption
from gammond.engine.review import judge_turn
from gammond.engine.situation import CubeAction, Plan
from gammond.formats.notation import format_play
from gammond.model.refusals import Reason, Refusal
from gammond.rules.plays import legal_plays
from gammond.rules.position import Position
from gammond.study.problems import Attempt, Problem

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

P = ParamSpec("P")
T = TypeVar("T")

TOLERANCE = 0.02
"""An answer that loses no more than this is right."""
_MOST_WAITING = 32
_SOLUTIONS_KEPT = 1000


class Verdict(BaseModel):
    correct: bool = Field(description=f"Whether the loss is {TOLERANCE} or less")
    loss: Figure
    answer: str = Field(description="The answer, in standard notation or as a cube action")
    best: str = Field(description="The best answer, in the same form")
    solution: Decision = Field(description="Its `chosen` option is the one of the match, if any")

    @classmethod
    def of(cls, solution: Decision, answer: str, loss: float) -> Verdict:
        best = solution.best if solution.kind == "play" else solution.options[0].action.value
        correct = round(loss, 4) <= TOLERANCE
        return cls(correct=correct, loss=loss, answer=answer, best=best, solution=solution)


class Examiner:
    """Asks the engine one thing at a time, so that a crowd leaves the other workers to the bots."""

    def __init__(self, pool: EnginePool) -> None:
        self._pool = pool
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._solutions: LRUCache[str, Decision] = LRUCache(_SOLUTIONS_KEPT)

    async def solve(self, problem: Problem) -> Decision:
        if (solution := self._solutions.get(problem.xgid)) is None:
            (solution,) = await self.run(judge_turn, [problem.question])
            self._solutions[problem.xgid] = solution
        return solution

    async def plan(self, problem: Problem) -> Plan | None:
        """None on a server that cannot run the engine."""
        return None if unavailable_reason() else await self.run(_plan, problem)

    async def grade(self, problem: Problem, solution: Decision, attempt: Attempt) -> Verdict:
        chosen = problem.read(attempt)
        if solution.kind == "cube":
            assert isinstance(chosen, CubeAction)
            losses = {option.action: option.loss for option in solution.options}
            if chosen not in losses:
                raise Refusal(Reason.NEEDS_CUBE_ANSWER, ", ".join(losses))
            return Verdict.of(solution, chosen.value, losses[chosen])
        assert not isinstance(chosen, CubeAction)
        position, best = problem.game.position(problem.seat), solution.options[0]
        after = position.after(chosen)
        for option in solution.options:
            if option.depth == best.depth and position.after(option.steps) == after:
                return Verdict.of(solution, option.notation, option.loss)
        # One order of steps for each play, so that equal answers are written alike.
        notation = format_play(position, legal_plays(position, solution.dice)[after])
        return Verdict.of(solution, notation, await self.run(_loss_at_depth, problem, after, best))

    async def run(
        self, task: Callable[Concatenate[Sage, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `EnginePool.run`, but raises `Refusal`."""
        if reason := unavailable_reason():
            raise Refusal(Reason.NO_ENGINE, reason)
        if self._waiting >= _MOST_WAITING:
            raise Refusal(Reason.BUSY)
        self._waiting += 1
        try:
            async with self._turn:
                return await self._pool.run(Priority.HINT, task, *args, **kwargs)
        except EngineError as error:
            raise Refusal(Reason.CANNOT_JUDGE, str(error)) from None
        finally:
            self._waiting -= 1


def _plan(sage: Sage, problem: Problem) -> Plan:
    return sage.plan(problem.game.position(problem.seat))


def _loss_at_depth(sage: Sage, problem: Problem, after: Position, best: PlayOption) -> float:
    """A play's loss, seen as deeply as the best: equities of different depths do not compare."""
    situation = problem.question.situation
    reply = situation._replace(position=after).flipped()
    equity = -sage.evaluate(reply, best.depth, origin=situation.position).equity
    return max(0.0, best.equity - equity)
