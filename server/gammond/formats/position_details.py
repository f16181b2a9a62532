"""What the analysis board shows of a position without the engine: ids, counts and legal steps."""

from pydantic import BaseModel, Field

from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.races import Race, RaceCount, count_race
from gammond.formats.xgid import format_xgid
from gammond.rules.match import Match
from gammond.rules.plays import Branch, step_graph
from gammond.rules.position import pips

__all__ = ["PositionDetails", "Race", "RaceCount", "count_race", "write_details"]


class PositionDetails(BaseModel):
    xgid: str
    gnu_id: str
    pips: tuple[int, int] = Field(description="By seat; seat 0 is the XGID's bottom player.")
    race: Race | None = Field(description="Null while there is contact.")
    steps: list[list[Branch]] = Field(
        description="The orders in which the roll can be played. Node 0 starts the turn, and "
        "a branch is from, to, die, whether it hits, and the next node."
    )


def write_details(match: Match) -> str:
    """`PositionDetails` as JSON."""
    game = match.game
    assert game is not None
    position = game.position(game.turn)
    return PositionDetails(
        xgid=format_xgid(match),
        gnu_id=f"{position_id(position)}:{match_id(match)}",
        pips=(pips(game.sides[0]), pips(game.sides[1])),
        race=count_race(position),
        steps=step_graph(position, game.dice) if game.dice else [],
    ).model_dump_json()
