"""How a practice card or the daily problem is asked and answered."""

from typing import Self

from pydantic import BaseModel, Field

from gammond.engine.situation import CubeAction
from gammond.formats.notation import MAX_PLAY_CHARACTERS
from gammond.protocols.json import wire
from gammond.protocols.json.state import step_graph_json
from gammond.rules.plays import step_graph
from gammond.rules.position import Dice, pips
from gammond.study.problems import Attempt, Problem


class Diagram(BaseModel):
    """What an XGID says, for a page to draw. Pairs start with the player who decides."""

    board: tuple[list[int], list[int]] = Field(
        description="26 counts a player, from their own side"
    )
    pips: tuple[int, int]
    score: tuple[int, int]
    length: int = Field(description="0 for money play")
    crawford: bool
    jacoby: bool
    cube: int | None = Field(description="Null where there is no cube")
    owner: int | None = Field(description="0 for the player who decides, 1 for the other")
    dice: Dice | None
    actions: list[CubeAction] = Field(description="The answers to a cube problem")
    nodes: list[list[wire.Step]] = Field(description="As the JSON request `steps`")

    @classmethod
    def of(cls, xgid: str) -> Self:
        problem = Problem.of(xgid)
        game, terms, seat = problem.game, problem.match.terms, problem.seat
        position = game.position(seat)
        graph = step_graph(position, game.dice) if game.dice else []
        return cls(
            board=(list(position.mover), list(position.opponent)),
            pips=(pips(position.mover), pips(position.opponent)),
            score=(problem.match.score[seat], problem.match.score[1 - seat]),
            length=terms.length,
            crawford=game.crawford,
            jacoby=terms.jacoby,
            cube=game.cube.value
            if terms.cube and terms.length != 1 and not game.crawford
            else None,
            owner=None if game.cube.owner is None else int(game.cube.owner != seat),
            dice=game.dice,
            actions=problem.cube_actions,
            nodes=step_graph_json(graph),
        )


class Answer(BaseModel):
    notation: str | None = Field(
        None, max_length=MAX_PLAY_CHARACTERS, description="A play, from the mover's side: `8/5 6/5`"
    )
    cube: str | None = Field(
        None, max_length=40, description="`no_double`, `double`, `take`, `drop` or `redouble`"
    )

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.notation, self.cube)
