"""Each game's rules, as a subclass that overrides what differs from backgammon."""

from collections.abc import Hashable
from typing import NamedTuple

from gammond.rules.errors import Fault
from gammond.rules.position import (
    BAR,
    CHECKERS,
    HOME,
    OFF,
    STARTING_SIDE,
    Dice,
    Level,
    Side,
    rearmost,
    side_of,
)
from gammond.rules.variants.layout import Layout, Marks
from gammond.rules.variants.names import Variant

HEAD = 24
_ACROSS = 12
_PRIME = 6


class Backgammon:
    start: Side = STARTING_SIDE
    moves_as_standard = True
    """Whether `rules.plays` finds its plays. Otherwise `search` does, with the methods below."""
    rolls_again_to_open = False
    """The opening roll only picks who starts, and the winner starts the next game."""
    highest_level = Level.BACKGAMMON
    hits_blots = True
    has_acey_deucey = False
    same_direction = False

    def facing(self, point: int) -> int:
        """One player's point, in the other's numbers."""
        return BAR - point

    def leaving_fault(self, layout: Layout, start: int, began: Layout, dice: Dice) -> Fault | None:
        """Why the checker on `start` may not move, in a turn that `began` otherwise."""
        return Fault.MUST_ENTER if layout.mover[BAR] and start != BAR else None

    def is_open(self, layout: Layout, point: int) -> bool:
        return layout.opponent[self.facing(point)] < 2

    def bearing_off_fault(self, layout: Layout) -> Fault | None:
        return Fault.NOT_ALL_HOME if rearmost(layout.mover) > HOME else None

    def after_step(self, layout: Layout, start: int, end: int) -> Layout:
        return Layout(*layout.position.after_step(start, end), *layout[2:])

    def order_matters(self, layout: Layout) -> bool:
        """If not, any play of a doublet can be made with the rearmost checker first."""
        return False

    def forbidden(self, layout: Layout) -> Fault | None:
        """Why no play may end in `layout`."""
        return None

    def avoidable(self, layout: Layout) -> Fault | None:
        """Why a play may end in `layout` only if every play does."""
        return None

    def note_step(self, notes: Hashable, layout: Layout, start: int, end: int) -> Hashable:
        """What `frowned_on` needs to know of the way that a play took. It begins as None."""
        return None

    def frowned_on(self, notes: Hashable) -> Fault | None:
        """Why a play is allowed only if no other uses as much of the roll."""
        return None

    def early_end(self, layout: Layout) -> Level | bool:
        """After a play: the level at which the mover has won, True for a tie, or False."""
        return False


class Nackgammon(Backgammon):
    start = side_of({24: 2, 23: 2, 13: 4, 8: 3, 6: 4})


class Hypergammon(Backgammon):
    start = bytes(point in (22, 23, 24) for point in range(BAR + 1))


class Portes(Backgammon):
    rolls_again_to_open = True
    highest_level = Level.GAMMON


class _HomeHits(NamedTuple):
    hitters: frozenset[int] = frozenset()
    """Where the checkers that have hit at home this turn now stand."""
    ran: bool = False


class Takhteh(Portes):
    moves_as_standard = False

    def order_matters(self, layout: Layout) -> bool:
        return 1 in layout.opponent[BAR - HOME : BAR]

    def note_step(self, notes: Hashable, layout: Layout, start: int, end: int) -> Hashable:
        if notes is None and not (end <= HOME and layout.position.is_hit(end)):
            return None
        hitters, ran = notes if isinstance(notes, _HomeHits) else _HomeHits()
        if start in hitters and layout.mover[start] == 1:  # if covered, it is the cover that moves
            ran = ran or end == OFF or layout.mover[end] > 0
            hitters = hitters - {start} | {end}
        if end <= HOME and layout.position.is_hit(end):
            hitters |= {end}
        return _HomeHits(hitters, ran)

    def frowned_on(self, notes: Hashable) -> Fault | None:
        return Fault.HIT_AND_RUN if isinstance(notes, _HomeHits) and notes.ran else None


class Plakoto(Portes):
    start = side_of({HEAD: CHECKERS})
    moves_as_standard = False
    hits_blots = False

    def leaving_fault(self, layout: Layout, start: int, began: Layout, dice: Dice) -> Fault | None:
        return Fault.PINNED if start in layout.mover_marks.pinned else None

    def is_open(self, layout: Layout, point: int) -> bool:
        return point not in layout.mover_marks.pinned and super().is_open(layout, point)

    def bearing_off_fault(self, layout: Layout) -> Fault | None:
        pinned = Fault.PINNED_AT_HOME if layout.mover_marks.pinned else None
        return super().bearing_off_fault(layout) or pinned

    def after_step(self, layout: Layout, start: int, end: int) -> Layout:
        after, pinned = layout.moved(start, end), layout.opponent_marks.pinned
        if not after.mover[start]:
            pinned -= {self.facing(start)}
        if end != OFF and after.opponent[self.facing(end)]:
            pinned |= {self.facing(end)}
        return Layout(after.mover, after.opponent, after.mover_marks, Marks(pinned))

    def early_end(self, layout: Layout) -> Level | bool:
        if HEAD not in layout.opponent_marks.pinned:
            return False
        if HEAD in layout.mover_marks.pinned:
            return True
        return False if layout.mover[HEAD] else Level.GAMMON


class _Blocking(Portes):
    """Both go the same way round, and one checker holds a point."""

    start = side_of({HEAD: CHECKERS})
    moves_as_standard = False
    hits_blots = False
    same_direction = True

    def facing(self, point: int) -> int:
        return point + _ACROSS if point <= _ACROSS else point - _ACROSS

    def is_open(self, layout: Layout, point: int) -> bool:
        return not layout.opponent[self.facing(point)]

    def after_step(self, layout: Layout, start: int, end: int) -> Layout:
        return layout.moved(start, end)

    def holds_prime_below(self, layout: Layout, enemy_point: int) -> bool:
        """Whether the mover holds the next six points of the enemy's way from there."""
        ahead = range(enemy_point - _PRIME, enemy_point)
        return ahead[0] > OFF and all(layout.mover[self.facing(point)] for point in ahead)


class Fevga(_Blocking):
    def order_matters(self, layout: Layout) -> bool:
        return not any(layout.mover[:_ACROSS])

    def leaving_fault(self, layout: Layout, start: int, began: Layout, dice: Dice) -> Fault | None:
        mover = layout.mover
        is_second = start == HEAD and mover[HEAD] < CHECKERS
        return Fault.FIRST_CHECKER if is_second and not any(mover[:_ACROSS]) else None

    def forbidden(self, layout: Layout) -> Fault | None:
        return Fault.STARTING_QUARTER if all(layout.mover[BAR - _PRIME : BAR]) else None

    def avoidable(self, layout: Layout) -> Fault | None:
        stack = layout.opponent.find(CHECKERS)
        return Fault.ILLEGAL_PRIME if self.holds_prime_below(layout, stack) else None


class Nardy(_Blocking):
    def leaving_fault(self, layout: Layout, start: int, began: Layout, dice: Dice) -> Fault | None:
        is_first_turn = began.mover[HEAD] == CHECKERS
        allowed = 2 if is_first_turn and dice in ((6, 6), (4, 4), (3, 3)) else 1
        gone = began.mover[HEAD] - layout.mover[HEAD]
        return Fault.ONE_FROM_THE_HEAD if start == HEAD and gone >= allowed else None

    def forbidden(self, layout: Layout) -> Fault | None:
        foremost = next(point for point, count in enumerate(layout.opponent) if count)
        ahead_of_all = range(_PRIME + 1, foremost + 1)
        blocks = any(self.holds_prime_below(layout, point) for point in ahead_of_all)
        return Fault.ILLEGAL_PRIME if blocks else None


class AceyDeucey(Portes):
    start = side_of({BAR: CHECKERS})
    moves_as_standard = False
    highest_level = Level.SINGLE
    has_acey_deucey = True

    def leaving_fault(self, layout: Layout, start: int, began: Layout, dice: Dice) -> Fault | None:
        return Fault.MUST_ENTER if layout.mover_marks.hit and start != BAR else None

    def after_step(self, layout: Layout, start: int, end: int) -> Layout:
        position, own, other = layout.position, layout.mover_marks, layout.opponent_marks
        return Layout(
            *position.after_step(start, end),
            Marks(hit=own.hit - 1) if own.hit else own,
            Marks(hit=other.hit + 1) if position.is_hit(end) else other,
        )


RULESETS: dict[Variant, Backgammon] = {
    Variant.STANDARD: Backgammon(),
    Variant.NACKGAMMON: Nackgammon(),
    Variant.HYPERGAMMON: Hypergammon(),
    Variant.PORTES: Portes(),
    Variant.PLAKOTO: Plakoto(),
    Variant.FEVGA: Fevga(),
    Variant.TAKHTEH: Takhteh(),
    Variant.NARDY: Nardy(),
    Variant.ACEY_DEUCEY: AceyDeucey(),
}
"""Tavli has none of its own: see `Variant.of_game`."""
