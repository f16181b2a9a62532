"""Rules of thumb for the games that the engine knows nothing of. Values are roughly in pips."""

from gammond.rules.position import BAR, HOME, OFF, Side, pips, rearmost
from gammond.rules.variants.layout import Layout
from gammond.rules.variants.rulesets import HEAD, Backgammon

_POINTS = range(1, BAR)
_SHOTS = (0, 11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3)
"""By distance, the rolls in 36 that reach a point on an open board."""


def merit(rules: Backgammon, layout: Layout) -> float:
    """How good it is for the mover to have just played to `layout`."""
    if rules.same_direction:
        contact = _blockade(rules, layout) - 0.5 * _blockade(rules, layout.flipped())
    else:
        contact = _hitting(layout) if rules.hits_blots else _pinning(layout)
    return contact + _progress(layout.mover)


def _progress(side: Side) -> float:
    """Rear checkers first, no pips wasted at home, and then as many off as can be."""
    outside = sum(side[p] * (p - HOME + p * p / 60) for p in range(HOME + 1, BAR + 1))
    return 8 * side[OFF] - outside - 0.1 * side[1 : HOME + 1].count(0)


def _blockade(rules: Backgammon, layout: Layout) -> float:
    """What the mover's points take from the opponent, now and as its checkers come round."""
    held = [0, *(min(layout.mover[rules.facing(point)], 1) for point in _POINTS)]
    value, behind = 0.0, 0
    for point in reversed(_POINTS):
        count = layout.opponent[point]
        behind += count
        if count:
            value += 0.15 * min(count, 4) * sum(held[max(point - 6, 1) : point]) ** 2
        elif held[point] and behind:
            value += (2 + behind / 4) * (1 + 0.5 * held[point - 1])
    return value


def _chance_of_landing(layout: Layout, point: int) -> float:
    """That the opponent's next roll reaches the mover's `point`."""
    target, pinned = BAR - point, layout.opponent_marks.pinned
    missed = 1.0
    for start in range(target + 1, min(target + len(_SHOTS), BAR + 1)):
        if layout.opponent[start] and start not in pinned:
            missed *= 1 - _SHOTS[start - target] / 36
    return 1 - missed


def _worth_of_pin(point: int) -> float:
    """The further that the pinned checker has to go, the longer it can be held."""
    return 300 if point == HEAD else 8 + point * point / 5


def _pinning(layout: Layout) -> float:
    mover, pins = layout.mover, layout.opponent_marks.pinned
    value = sum(map(_worth_of_pin, pins))
    for point in _POINTS:
        if not mover[point] or point in layout.mover_marks.pinned:
            continue
        if mover[point] == 1 and BAR - point not in pins:
            value -= _worth_of_pin(point) * _chance_of_landing(layout, point)
        elif rearmost(layout.opponent) > BAR - point:
            value += 3
    return value


def _hitting(layout: Layout) -> float:
    mover, last_enemy = layout.mover, BAR - rearmost(layout.opponent)
    value = pips(layout.opponent) + 6.0 * layout.opponent_marks.hit
    for point in range(last_enemy + 1, BAR):
        if mover[point] == 1:
            value -= 0.7 * (BAR + 6 - point) * _chance_of_landing(layout, point)
        elif mover[point]:
            value += (12 if 3 <= point <= 8 else 4) + 4 * (mover[point - 1] > 1)
    return value
