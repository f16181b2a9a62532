"""The plays of any variant, by trying every step in every order."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.plays import Branch, die_orders
from gammond.rules.position import BAR, OFF, Dice, Play, Step, rearmost
from gammond.rules.variants.layout import Layout
from gammond.rules.variants.rulesets import Backgammon


class _Node(NamedTuple):
    layout: Layout
    unused: tuple[int, ...]
    notes: Hashable = None


class Search(NamedTuple):
    """One roll to play. The methods mirror those of `rules.plays`."""

    rules: Backgammon
    layout: Layout
    dice: Dice

    def legal_plays(self) -> dict[Layout, Play]:
        """Every layout that the roll may reach, each with one play. Do not change the result."""
        return _legal_plays(self)

    def steps_due(self) -> int:
        return len(next(iter(self.legal_plays().values())))

    def check(self, play: Play) -> Layout:
        """The layout after `play`; raises `IllegalAction` if it is illegal."""
        due, node = self.steps_due(), self.root()
        for index, step in enumerate(play):
            if not node.unused:
                raise IllegalAction(Fault.TOO_MANY_STEPS, due)
            node = self.after(node, step, self._die_for(node, step, index))
        is_whole = len(play) == due or rearmost(node.layout.mover) == OFF
        if is_whole and node.layout in self.legal_plays():
            return node.layout
        if len(play) < due:
            raise IllegalAction(Fault.TOO_FEW_STEPS, due)
        rules, layout = self.rules, node.layout
        fault = rules.forbidden(layout) or rules.avoidable(layout) or rules.frowned_on(node.notes)
        raise IllegalAction(fault or Fault.LARGER_DIE, min(self.dice))

    def step_graph(self) -> list[list[Branch]]:
        goals, due, after = self.legal_plays(), self.steps_due(), _Successors(self)
        nodes: list[list[tuple[Step, int, bool, int]]] = []
        seen: dict[_Node, int | None] = {}

        def visit(node: _Node, play: Play) -> int | None:
            if node in seen:
                return seen[node]
            branches = []
            for step, die in self.steps(node) if len(play) < due else ():
                if (index := visit(after(node, play, step, die), (*play, step))) is not None:
                    branches.append((step, die, self.meets_enemy(node.layout, step[1]), index))
            is_whole = len(play) == due or rearmost(node.layout.mover) == OFF
            if not (branches or (is_whole and node.layout in goals)):
                return seen.setdefault(node, None)
            nodes.append(branches)
            return seen.setdefault(node, len(nodes) - 1)

        visit(self.root(), ())
        last = len(nodes) - 1
        return [
            [Branch(*step, die, hit, last - index) for step, die, hit, index in branches]
            for branches in reversed(nodes)
        ]

    def hits(self, play: Play) -> tuple[bool, ...]:
        """For each step of a legal play, whether it hits or pins."""
        layout, hits = self.layout, []
        for start, end in play:
            hits.append(self.meets_enemy(layout, end))
            layout = self.rules.after_step(layout, start, end)
        return tuple(hits)

    def meets_enemy(self, layout: Layout, end: int) -> bool:
        return end != OFF and not layout.mover[end] and layout.opponent[self.rules.facing(end)] > 0

    def root(self) -> _Node:
        return _Node(self.layout, die_orders(self.dice)[0])

    def steps(self, node: _Node, highest: int = BAR) -> Iterator[tuple[Step, int]]:
        """Each step that is allowed in itself, with its die."""
        starts = [start for start in range(highest, OFF, -1) if node.layout.mover[start]]
        for die in dict.fromkeys(node.unused):
            for start in starts:
                if not self._fault(node.layout, start, die):
                    yield (start, max(start - die, OFF)), die

    def after(self, node: _Node, step: Step, die: int) -> _Node:
        unused = node.unused[1:] if die == node.unused[0] else node.unused[:1]
        notes = self.rules.note_step(node.notes, node.layout, *step)
        return _Node(self.rules.after_step(node.layout, *step), unused, notes)

    def _fault(self, layout: Layout, start: int, die: int) -> Fault | None:
        if fault := self.rules.leaving_fault(layout, start, self.layout, self.dice):
            return fault
        if start > die:
            return None if self.rules.is_open(layout, start - die) else Fault.BLOCKED
        overshoots = start < die and start < rearmost(layout.mover)
        too_far = Fault.CANNOT_BEAR_OFF if overshoots else None
        return self.rules.bearing_off_fault(layout) or too_far

    def _die_for(self, node: _Node, step: Step, index: int) -> int:
        start, end = step
        if not (OFF < start <= BAR and node.layout.mover[start]):
            raise IllegalAction(Fault.NO_CHECKER, start, index)
        fitting = [die for die in node.unused if max(start - die, OFF) == end]
        if not fitting:
            raise IllegalAction(Fault.WRONG_DISTANCE, start - end, index)
        if fault := self._fault(node.layout, start, min(fitting)):
            raise IllegalAction(fault, end if fault is Fault.BLOCKED else start, index)
        return min(fitting)


class _Successors:
    """As `Search.after`, but once for all the orders of the same steps."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._known: dict[Hashable, _Node] = {}

    def __call__(self, node: _Node, play: Play, step: Step, die: int) -> _Node:
        notes = self._search.rules.note_step(node.notes, node.layout, *step)
        key = sum(node.unused) - die, notes, *sorted((*play, step))
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._search.after(node, step, die)
        return known


@lru_cache(maxsize=256)  # a turn asks when it rolls, when it lists the plays and when it moves
def _legal_plays(search: Search) -> dict[Layout, Play]:
    """What is forbidden is dropped first; of the rest, as much of the roll is played as can be."""
    rules, after = search.rules, _Successors(search)
    in_order = search.dice[0] == search.dice[1] and not rules.order_matters(search.layout)
    reached = frontier = {search.root(): Play()}
    while frontier := {
        after(node, play, step, die): (*play, step)
        for node, play in frontier.items()
        for step, die in search.steps(node, play[-1][0] if in_order and play else BAR)
    }:
        reached = reached | frontier
    nodes = [node for node in reached if not rules.forbidden(node.layout)] or [search.root()]
    nodes = [node for node in nodes if not rules.avoidable(node.layout)] or nodes
    least_left = min((len(node.unused), sum(node.unused)) for node in nodes)
    nodes = [node for node in nodes if (len(node.unused), sum(node.unused)) == least_left]
    nodes = [node for node in nodes if not rules.frowned_on(node.notes)] or nodes
    return {node.layout: reached[node] for node in nodes}
