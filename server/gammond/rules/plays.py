"""Which plays a roll allows: a quick validator, and an enumerator for those who ask."""

from itertools import compress
from operator import mul
from typing import NamedTuple

from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.position import (
    BAR,
    HOME,
    OFF,
    Dice,
    Play,
    Position,
    Step,
    pips,
    rearmost,
)

# A play's effect is one number with a digit for each point and each hit. Plays that have the same
# effect reach the same position, so duplicates are found without building positions.
_CHECKER_ON = [16**point for point in range(BAR + 1)]
_HIT_ON = [16 ** (BAR + 1 + point) for point in range(BAR + 1)]

# For `bytes.translate`, which turns all of a side's counts into flags at once.
_IS_OCCUPIED = bytes(count > 0 for count in range(256))
_IS_OPEN = bytes(count < 2 for count in range(256))
_STEPS_BY = {die: [(start, start - die) for start in range(BAR, die, -1)] for die in range(1, 7)}


def check_play(position: Position, dice: Dice, play: Play, due: int | None = None) -> Position:
    """The position after `play`, from the mover's side; raises `IllegalAction` if it is illegal.

    Steps apply in the order given, one die each. `due` is `steps_due`, if the caller knows it.
    """
    due = steps_due(position, dice) if due is None else due
    if len(play) > due:
        raise IllegalAction(Fault.TOO_MANY_STEPS, due)
    unused = [*dice, *dice] if dice[0] == dice[1] else [*dice]
    after = position
    for index, (start, end) in enumerate(play):
        unused.remove(_die_for_step(after, start, end, unused, index))
        after = after.after_step(start, end)
    if len(play) < due:
        # The last checker may go off directly where using both dice comes to the same thing.
        if rearmost(after.mover) != OFF or after not in legal_plays(position, dice):
            raise IllegalAction(Fault.TOO_FEW_STEPS, due)
    elif due == 1:
        with_larger = legal_steps(position, max(dice))
        if with_larger and play[0] not in with_larger:
            raise IllegalAction(Fault.LARGER_DIE, min(dice))
    return after


def steps_due(position: Position, dice: Dice) -> int:
    """How many steps the mover must play with this roll, 0 to 4."""
    wanted = 4 if dice[0] == dice[1] else 2
    if _points_to_move_from(position, dice) >= wanted:
        return wanted
    most = 0
    for order in die_orders(dice):
        most = max(most, _longest_run(position, order))
        if most == wanted:
            break
    return most


def legal_plays(position: Position, dice: Dice) -> dict[Position, Play]:
    """Every position that the roll can reach, each with one play that reaches it.

    A roll that cannot be played has one entry: the same position, by the empty play.

    >>> from gammond.rules.position import STARTING_POSITION
    >>> len(legal_plays(STARTING_POSITION, (6, 5)))
    7
    """
    return {position.after(play): play for play in distinct_plays(position, dice)}


def distinct_plays(position: Position, dice: Dice) -> list[Play]:
    """The plays of `legal_plays` without their positions, which is twice as quick."""
    plays: dict[int, Play] = {}
    most = -1
    for order in die_orders(dice):
        length, reached = _play_in_order(position, order)
        # At a tie of one step the first order stands, since it starts with the larger die.
        if length > most:
            most, plays = length, reached
        elif length == most == 2:
            plays = reached | plays
    return list(plays.values())


def legal_steps(position: Position, die: int, highest_start: int = BAR) -> list[Step]:
    """The steps that one die allows, rearmost checker first, whatever the other die needs."""
    mover, opponent = position
    if mover[BAR]:
        return [(BAR, BAR - die)] if opponent[die] < 2 else []
    skipped = BAR - highest_start
    starts, landings = mover[highest_start::-1], opponent[skipped + die :].translate(_IS_OPEN)
    steps = list(compress(_STEPS_BY[die][skipped:], map(mul, starts, landings)))
    back = rearmost(mover)
    if OFF < back <= HOME and (mover[die] or back < die):
        steps.append((min(back, die), OFF))
    return steps


class Branch(NamedTuple):
    """One way to go on from a partly played turn."""

    start: int
    end: int
    die: int
    hit: bool
    next: int
    """The index of the node that this step leads to."""


def step_graph(position: Position, dice: Dice) -> list[list[Branch]]:
    """Every order in which the roll can be played, for clients that move a checker at a time.

    Node 0 is the start of the turn. Every path ends in a node with no branches, and is then a
    legal play.
    """
    goals = legal_plays(position, dice)
    due = steps_due(position, dice)
    nodes: list[list[Branch]] = []
    seen: dict[tuple[Position, tuple[int, ...]], int | None] = {}

    def visit(here: Position, unused: tuple[int, ...], played: int) -> int | None:
        if (here, unused) in seen:
            return seen[here, unused]
        branches = []
        for die in dict.fromkeys(unused):
            rest = unused[1:] if die == unused[0] else unused[:1]
            for start, end in legal_steps(here, die):
                node = visit(here.after_step(start, end), rest, played + 1)
                if node is not None:
                    branches.append(Branch(start, end, die, here.is_hit(end), node))
        complete = here in goals and (played == due or rearmost(here.mover) == OFF)
        seen[here, unused] = len(nodes) if branches or complete else None
        if branches or complete:
            nodes.append(branches)
        return seen[here, unused]

    visit(position, die_orders(dice)[0], 0)
    last = len(nodes) - 1
    return [[step._replace(next=last - step.next) for step in node] for node in reversed(nodes)]


def greedy_bearoff(position: Position, dice: Dice) -> Play | None:
    """The play that bears a checker off with every die, if contact is over and there is one."""
    if position.has_contact() or rearmost(position.mover) > HOME:
        return None
    play = []
    for die in die_orders(dice)[0]:
        if rearmost(position.mover) == OFF:
            break
        steps = legal_steps(position, die)
        if steps[-1][1] != OFF:
            return None
        play.append(steps[-1])
        position = position.after_step(*steps[-1])
    return tuple(play)


def plain_bearoff(position: Position, dice: Dice) -> Play | None:
    """Once contact is over and every checker is home: most off, least waste, fewest gaps."""
    if position.has_contact() or rearmost(position.mover) > HOME:
        return None

    def merit(play: Play) -> tuple[int, int, int]:
        side = position.after(play).mover
        return side[OFF], -pips(side), -side.count(0)

    return max(distinct_plays(position, dice), key=merit)


def die_orders(dice: Dice) -> tuple[tuple[int, ...], ...]:
    """The orders in which the dice can be used, larger die first."""
    high, low = max(dice), min(dice)
    return ((high,) * 4,) if high == low else ((high, low), (low, high))


def _points_to_move_from(position: Position, dice: Dice) -> int:
    """How many points have a checker that can take a die; 0 unless both dice can be taken.

    Checkers on different points never hinder each other, so most rolls need no search.
    """
    mover, opponent = position
    if mover[BAR]:
        return 0
    # In both numbers, byte `p` from the right is a flag for the mover's point `p`.
    occupied = int.from_bytes(mover.translate(_IS_OCCUPIED), "little")
    landings = int.from_bytes(opponent[:BAR].translate(_IS_OPEN), "big") << 8
    first, second = occupied & (landings << 8 * dice[0]), occupied & (landings << 8 * dice[1])
    return (first | second).bit_count() if first and second else 0


def _longest_run(position: Position, order: tuple[int, ...]) -> int:
    steps = legal_steps(position, order[0])
    if not steps or len(order) == 1:
        return min(len(steps), 1)
    longest = 1
    for start, end in steps:
        longest = max(longest, 1 + _longest_run(position.after_step(start, end), order[1:]))
        # With a doublet no step can spoil another, so the first try is as long as any.
        if longest == len(order) or order[0] == order[1]:
            break
    return longest


def _play_in_order(position: Position, order: tuple[int, ...]) -> tuple[int, dict[int, Play]]:
    """The longest plays that use the dice in this order, by their effect; and their length."""
    doublet = order[0] == order[1]
    reached: dict[int, Play] = {0: ()}
    before = {0: position}  # for each play reached, the position before its last step
    for played, die in enumerate(order):
        further: dict[int, Play] = {}
        for effect, play in reached.items():
            here = before[effect].after_step(*play[-1]) if play else position
            opponent = here.opponent
            # A doublet's steps can always be sorted rearmost first, so other orders are skipped.
            for step in legal_steps(here, die, play[-1][0] if doublet and play else BAR):
                start, end = step
                total = effect + _CHECKER_ON[end] - _CHECKER_ON[start]
                if end != OFF and opponent[BAR - end]:
                    total += _HIT_ON[end]
                if total not in further:
                    further[total], before[total] = (*play, step), here
        if not further:
            return played, reached
        reached = further
    return len(order), reached


def _die_for_step(position: Position, start: int, end: int, unused: list[int], index: int) -> int:
    """The die that a step uses up; raises `IllegalAction` if none fits."""
    mover, opponent = position
    if mover[BAR] and start != BAR:
        raise IllegalAction(Fault.MUST_ENTER, step=index)
    if not OFF < start <= BAR or not mover[start]:
        raise IllegalAction(Fault.NO_CHECKER, start, index)
    distance = start - end
    if end != OFF:
        if distance not in unused or end < OFF:
            raise IllegalAction(Fault.WRONG_DISTANCE, abs(distance), index)
        if opponent[BAR - end] >= 2:
            raise IllegalAction(Fault.BLOCKED, end, index)
        return distance
    back = rearmost(mover)
    if back > HOME:
        raise IllegalAction(Fault.NOT_ALL_HOME, step=index)
    if distance in unused:
        return distance
    if start == back and max(unused) > start:
        return max(unused)
    raise IllegalAction(Fault.CANNOT_BEAR_OFF, start, index)
