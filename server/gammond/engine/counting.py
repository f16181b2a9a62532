"""Which decisions count towards a PR: those that eXtreme Gammon counts."""

from collections.abc import Mapping, Sequence

from gammond.engine.situation import CubeAction, CubeEquities

_NO_DIFFERENCE = 0.001
_OBVIOUS = 0.2
_HOPELESS = -0.9


def is_play_decision(equities: Sequence[float]) -> bool:
    """Not if the play is forced, or if every play comes to the same.

    >>> is_play_decision([0.5]), is_play_decision([-1, -1.0004]), is_play_decision([0.5, 0.49])
    (False, False, True)
    """
    return max(equities) - min(equities) >= _NO_DIFFERENCE


def is_double_decision(cube: CubeEquities, *, doubled: bool) -> bool:
    """An error always counts. The right action does, unless it is obvious or of no account."""
    no_double, taken = cube.no_double, cube.taken
    loss = no_double - cube.double if doubled else cube.double - no_double
    is_trivial = (
        abs(no_double - taken) < _NO_DIFFERENCE
        or no_double - min(taken, 1.0) > _OBVIOUS
        or max(no_double, taken) < _HOPELESS
    )
    return loss >= _NO_DIFFERENCE or not is_trivial


def is_answer_decision(equities: Mapping[CubeAction, float]) -> bool:
    return abs(equities[CubeAction.TAKE] - equities[CubeAction.DROP]) >= _NO_DIFFERENCE
