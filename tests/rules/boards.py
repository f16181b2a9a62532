"""Positions for tests: drawn as diagrams, or dealt at random."""

from collections import Counter

from gammond.rules.position import BAR, CHECKERS, HOME, OFF, Position

_CELLS = [*range(13, 19), BAR, *range(19, 25), *range(12, 6, -1), BAR, *range(6, 0, -1)]


def board(diagram):
    """Read a diagram in which X moves from 24 to 1. Checkers not shown are borne off.

    The middle column is the bar.

    >>> position = board('''
    ...     13 14 15 16 17 18  | 19 20 21 22 23 24
    ...      .  .  .  .  .  . X1 O5  .  .  .  .  .
    ...      .  .  .  .  .  .  | X2  .  .  .  .  .
    ...     12 11 10  9  8  7  |  6  5  4  3  2  1
    ... ''')
    >>> position == Position.of({BAR: 1, 6: 2}, {6: 5})
    True
    """
    _, top, bottom, _ = diagram.strip().splitlines()
    mover, opponent = {}, {}
    for point, cell in zip(_CELLS, top.split() + bottom.split(), strict=True):
        if cell[0] == "X":
            mover[point] = int(cell[1:])
        elif cell[0] == "O":
            opponent[BAR if point == BAR else BAR - point] = int(cell[1:])
    return Position.of(mover, opponent)


def steps(text):
    """Read a play of one step a die, without help from the code under test.

    >>> steps("bar/20 6/off")
    ((25, 20), (6, 0))
    """
    text = text.replace("bar", str(BAR)).replace("off", str(OFF))
    return tuple(tuple(map(int, step.split("/"))) for step in text.split())


def random_turn(rng):
    """A position and a roll, four times in five with the bar, a prime or a bear-off in it."""
    mover, opponent = rng.choice([_open, _on_the_bar, _primed, _bearing_off, _last_checkers])(rng)
    free = [point for point in range(1, BAR) if not mover[BAR - point]]
    left = CHECKERS - opponent.total()
    opponent.update(rng.choices([*free, BAR], k=rng.randint(0 if opponent else 1, left)))
    return Position.of(mover, opponent), (rng.randint(1, 6), rng.randint(1, 6))


def _open(rng):
    return _scattered(rng, range(1, BAR), CHECKERS), Counter()


def _on_the_bar(rng):
    closed = rng.sample(range(1, HOME + 1), rng.randint(1, HOME))
    on_bar = rng.randint(1, 4)
    mover = _scattered(rng, _points_outside(closed), CHECKERS - on_bar)
    return mover + Counter({BAR: on_bar}), Counter(closed * 2)


def _primed(rng):
    front = rng.randint(2, 17)
    prime = rng.sample(range(front, front + 7), rng.randint(4, 7))
    behind = BAR - rng.randint(max(1, front - 3), front - 1)
    # With the other checkers buried, only the trapped ones can move.
    others = [1, 2] if rng.random() < 0.5 else range(1, BAR)
    mover = _scattered(rng, [p for p in others if p in _points_outside(prime)] or [behind], 12)
    return mover + Counter({behind: rng.randint(1, 3)}), Counter(prime * 2)


def _bearing_off(rng, most=CHECKERS - 1):
    held = rng.sample(range(BAR - HOME, BAR), rng.randint(0, 4))
    home = [point for point in _points_outside(held) if point <= HOME]
    mover = _scattered(rng, home, rng.randint(1, most))
    if rng.random() < 0.3:
        mover[rng.randint(7, 12)] += 1
    return mover, Counter({point: rng.randint(1, 2) for point in held})


def _last_checkers(rng):
    return _bearing_off(rng, most=2)


def _scattered(rng, points, checkers):
    used = rng.choices(points, k=rng.randint(1, 9))
    return Counter(rng.choices(used, k=checkers))


def _points_outside(opponents_points):
    return [point for point in range(1, BAR) if BAR - point not in opponents_points]
