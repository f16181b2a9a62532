"""One problem a day for the whole server, and how it was answered."""

import asyncio
import secrets
from typing import NamedTuple

from gammond.analysis.live_play import LivePlay
from gammond.engine.archive import decode_decision
from gammond.engine.review import Question, judge_turn
from gammond.model.refusals import Reason, Refusal
from gammond.store import daily
from gammond.store.daily import Answer, DailyProblem
from gammond.store.database import Database
from gammond.store.matches import find_match, load_stored_log
from gammond.store.tables.base import now
from gammond.study.examiner import Examiner, Verdict
from gammond.study.finding import find_in_bot_games, find_in_match
from gammond.study.problems import Attempt, Problem

_LEAST_COST, _MOST_COST = 0.06, 0.3
"""A dearer error is more often a slip of the hand than a hard position."""
_ERRORS_DRAWN_FROM = 200
_MATCHES_LOOKED_AT = 3


class Standing(NamedTuple):
    """The day's problem as one visitor may see it."""

    problem: DailyProblem
    answered: int
    verdict: Verdict | None = None
    """None until the visitor has answered."""
    answers: tuple[Answer, ...] = ()


def today() -> str:
    return now().date().isoformat()


class Daily:
    def __init__(self, database: Database, examiner: Examiner, live_play: LivePlay) -> None:
        self._database = database
        self._examiner = examiner
        self._live_play = live_play
        self._choosing = asyncio.Lock()

    async def standing(self, user_id: int | None) -> Standing:
        return await self._standing(await self._problem(), user_id)

    async def answer(self, user_id: int, attempt: Attempt, day: str | None = None) -> Standing:
        """Only the first answer counts. `day` names the problem that the user was shown."""
        problem = await self._problem()
        if day not in (None, problem.day):
            raise Refusal(Reason.DAY_OVER)
        if not await daily.answer_of(self._database, problem.day, user_id):
            asked, solution = Problem.of(problem.xgid), decode_decision(problem.solution)
            await self._live_play.refuse(asked.game.sides)
            verdict = await self._examiner.grade(asked, solution, attempt)
            await daily.add_answer(
                self._database, problem.day, user_id, verdict.answer, verdict.loss
            )
        return await self._standing(problem, user_id)

    async def _standing(self, problem: DailyProblem, user_id: int | None) -> Standing:
        answers = await daily.answers_to(self._database, problem.day)
        answered = sum(answer.players for answer in answers)
        own = await daily.answer_of(self._database, problem.day, user_id) if user_id else None
        if own is None:
            return Standing(problem, answered)
        verdict = Verdict.of(decode_decision(problem.solution), *own)
        return Standing(problem, answered, verdict, tuple(answers))

    async def _problem(self) -> DailyProblem:
        """Chosen when the day's first visitor asks."""
        day = today()
        async with self._choosing:
            if problem := await daily.find_problem(self._database, day):
                return problem
            return await daily.add_problem(self._database, await self._choose(day))

    async def _choose(self, day: str) -> DailyProblem:
        database, examiner = self._database, self._examiner
        errors = await daily.unused_errors(
            database, day, _LEAST_COST, _MOST_COST, _ERRORS_DRAWN_FROM
        )
        if errors:
            return secrets.choice(errors)
        for match_id in await daily.unused_matches(database, _MATCHES_LOOKED_AT):
            if match := await find_match(database, match_id):
                stored = await load_stored_log(database, match)
                if question := await examiner.run(find_in_match, stored):
                    return await self._solved(day, question, match_id)
        question = await examiner.run(find_in_bot_games, secrets.randbits(64))
        return await self._solved(day, question, None)

    async def _solved(self, day: str, question: Question, match_id: int | None) -> DailyProblem:
        (solution,) = await self._examiner.run(judge_turn, [question._replace(chosen=None)])
        return DailyProblem(day, solution.xgid, match_id, solution.model_dump_json())
