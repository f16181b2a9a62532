"""A roll that waits to be played, in any variant. Ask this, not `plays`, unless it is standard."""

from typing import NamedTuple

from gammond.rules import plays
from gammond.rules.plays import Branch
from gammond.rules.position import Dice, Play, Position, rearmost, side_of
from gammond.rules.variants.layout import Layout
from gammond.rules.variants.rulesets import Backgammon
from gammond.rules.variants.search import Search


class Turn(NamedTuple):
    rules: Backgammon
    layout: Layout
    dice: Dice

    def plays(self) -> list[Play]:
        """One for each layout that the roll can reach; the empty play if it cannot be played."""
        if self.rules.moves_as_standard:
            return plays.distinct_plays(self.layout.position, self.dice)
        return list(Search(*self).legal_plays().values())

    def outcomes(self) -> dict[Layout, Play]:
        """Those layouts, each with its play. Do not change the result."""
        if self.rules.moves_as_standard:
            reached = plays.legal_plays(self.layout.position, self.dice)
            return {Layout(*position): play for position, play in reached.items()}
        return Search(*self).legal_plays()

    def race(self) -> Position | None:
        """The position as backgammon's bear-off knows it, if the opponent can no longer matter."""
        layout = self.layout
        if self.rules.same_direction:
            in_the_way = rearmost(layout.opponent) >= self.rules.facing(1)
            return None if in_the_way else Position(layout.mover, side_of({}))
        pins = layout.mover_marks.pinned or layout.opponent_marks.pinned
        return None if pins or layout.position.has_contact() else layout.position

    def steps_due(self) -> int:
        if self.rules.moves_as_standard:
            return plays.steps_due(self.layout.position, self.dice)
        return Search(*self).steps_due()

    def check(self, play: Play) -> Layout:
        """The layout after `play`; raises `IllegalAction` if it is illegal."""
        if self.rules.moves_as_standard:
            return Layout(*plays.check_play(self.layout.position, self.dice, play))
        return Search(*self).check(play)

    def step_graph(self) -> list[list[Branch]]:
        if self.rules.moves_as_standard:
            return plays.step_graph(self.layout.position, self.dice)
        return Search(*self).step_graph()

    def hits(self, play: Play) -> tuple[bool, ...]:
        """For each step of a legal play, whether it hits or pins."""
        if self.rules.moves_as_standard:
            return self.layout.position.hits(play)
        return Search(*self).hits(play)
