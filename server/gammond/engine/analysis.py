"""A whole match analysed, a turn at a time, so that a bot never waits long for a worker."""

from __future__ import annotations

import asyncio
import pickle
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from gammond.engine.pool import EnginePool, Priority
from gammond.engine.report import Analysis, Decision, Mark, Performance, PlayerSummary
from gammond.engine.review import judge_turn, list_turns
from gammond.formats.journal import StoredLog
from gammond.rules.journal import MatchLog
from gammond.rules.performance import performance_rating
from gammond.rules.terms import Seat

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

_WORST_LISTED = 5


async def analyse_match(
    pool: EnginePool, log: MatchLog | StoredLog, on_progress: Callable[[int, int], object]
) -> Analysis:
    """Judge every decision, reporting (turns done, turns in all). Raises `EngineError`."""
    players, turns = await pool.run(Priority.ANALYSIS, _pack_turns, log)
    waiting = iter(turns)
    verdicts: list[list[Decision]] = []

    async def work() -> None:
        for turn in waiting:
            verdicts.append(await pool.run(Priority.ANALYSIS, _judge_packed, turn))
            on_progress(len(verdicts), len(turns))

    lanes = [asyncio.create_task(work()) for _ in range(pool.analysis_lanes)]
    try:
        await asyncio.gather(*lanes)
    finally:
        for lane in lanes:
            lane.cancel()
    return summarise(players, [decision for turn in verdicts for decision in turn])


def summarise(players: tuple[str, str], decisions: Sequence[Decision]) -> Analysis:
    in_order = sorted(decisions, key=lambda decision: decision.number)
    summaries = _summary(players[0], 0, in_order), _summary(players[1], 1, in_order)
    return Analysis(players=summaries, decisions=in_order)


def _pack_turns(sage: Sage, log: MatchLog | StoredLog) -> tuple[tuple[str, str], list[bytes]]:
    """As bytes, since unpickling a whole match at once would hold up the caller's event loop."""
    match_log = log.decode() if isinstance(log, StoredLog) else log
    return match_log.players, [pickle.dumps(turn) for turn in list_turns(sage, match_log)]


def _judge_packed(sage: Sage, turn: bytes) -> list[Decision]:
    return judge_turn(sage, pickle.loads(turn))


def _summary(name: str, seat: Seat, decisions: Sequence[Decision]) -> PlayerSummary:
    own = [decision for decision in decisions if decision.seat == seat]
    errors = sorted((d for d in own if d.mark), key=lambda decision: -decision.loss)
    marks = Counter(error.mark for error in errors)
    return PlayerSummary(
        name=name,
        overall=_performance(own),
        checker=_performance([decision for decision in own if decision.kind == "play"]),
        cube=_performance([decision for decision in own if decision.kind == "cube"]),
        luck=sum(decision.luck for decision in own if decision.kind == "play"),
        marks={mark: marks[mark] for mark in Mark},
        worst=[error.number for error in errors[:_WORST_LISTED]],
    )


def _performance(decisions: Sequence[Decision]) -> Performance:
    losses = [decision.loss for decision in decisions if decision.counted]
    loss = sum(losses)
    return Performance(decisions=len(losses), loss=loss, pr=performance_rating(loss, len(losses)))
