"""What can be said of an XGID by the rules alone: its pips, its other ids and its legal plays."""

from pydantic import BaseModel, Field

from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.notation import format_play
from gammond.formats.xgid import Xgid
from gammond.rules.game import CubeOffer, Game, Phase
from gammond.rules.match import Match
from gammond.rules.plays import distinct_plays
from gammond.rules.position import pips
from gammond.rules.terms import Terms


class LegalPlay(BaseModel):
    notation: str
    steps: tuple[tuple[int, int], ...] = Field(
        description="From and to, one pair for each die, in the mover's numbers."
    )
    board: str = Field(description="The 26 board characters of the XGID after the play.")


class PositionReport(BaseModel):
    """Pairs are by seat, and seat 0 is the XGID's bottom player."""

    turn: int
    dice: tuple[int, int] | None
    pips: tuple[int, int]
    position_id: str
    match_id: str
    plays: list[LegalPlay] = Field(
        description="One for each position that the roll can reach; none if it cannot be played."
    )


def write_report(xgid: Xgid) -> str:
    """A `PositionReport` as JSON."""
    first, second = xgid.sides
    game = Game(
        sides=xgid.sides,
        turn=xgid.turn,
        phase=Phase.MOVE if xgid.dice else Phase.ROLL,
        dice=xgid.dice,
        cube=xgid.cube,
        offer=CubeOffer(xgid.turn, xgid.cube.value * 2) if xgid.doubled else None,
        crawford=xgid.crawford,
    )
    plays = distinct_plays(xgid.position, xgid.dice) if xgid.dice else ()
    return PositionReport(
        turn=xgid.turn,
        dice=xgid.dice,
        pips=(pips(first), pips(second)),
        position_id=position_id(xgid.position),
        match_id=match_id(Match(Terms(xgid.length, jacoby=xgid.jacoby), xgid.score, game)),
        plays=[
            LegalPlay(
                notation=format_play(xgid.position, play), steps=play, board=xgid.board_after(play)
            )
            for play in plays
            if play
        ],
    ).model_dump_json()
