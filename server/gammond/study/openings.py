"""The first problems of a newcomer: the opening rolls of a money game, then the replies."""

from collections.abc import Container

from gammond.engine.search import ROLLS
from gammond.rules import actions
from gammond.rules.match import Match, apply
from gammond.rules.terms import Terms
from gammond.study.examiner import Examiner
from gammond.study.problems import Problem

_START = apply(Match.start(Terms(0)), actions.StartGame())
_OPENINGS = [Problem(apply(_START, actions.OpeningRoll(d))) for d in ROLLS if d[0] != d[1]]


async def next_opening(examiner: Examiner, known: Container[str]) -> Problem | None:
    """The first whose XGID is not known. A reply answers the engine's best opening play."""
    for opening in _OPENINGS:
        if opening.xgid not in known:
            return opening
    for opening in _OPENINGS:
        solution = await examiner.solve(opening)
        assert solution.kind == "play"
        played = apply(opening.match, actions.Move(0, solution.options[0].steps))
        for dice in ROLLS:
            reply = Problem(apply(played, actions.Roll(1, dice)))
            if reply.xgid not in known and reply.has_decision:
                return reply
    return None
