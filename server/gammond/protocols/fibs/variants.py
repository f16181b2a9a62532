"""What the text protocol shows of a variant. Each reader is O, and goes from 24 to 1."""

from gammond.formats.notation import point_name
from gammond.rules.game import Game
from gammond.rules.position import BAR, OFF, Play
from gammond.rules.terms import Seat
from gammond.rules.variants.names import Variant

GAMES = {
    Variant.NACKGAMMON: "backgammon with four checkers back",
    Variant.HYPERGAMMON: "backgammon with three checkers each",
    Variant.PORTES: "backgammon without the cube or backgammons; also called tavla",
    Variant.PLAKOTO: "a lone checker is pinned instead of hit",
    Variant.FEVGA: "both go the same way, and one checker holds a point",
    Variant.TAVLI: "portes, plakoto and fevga in turn",
    Variant.TAKHTEH: "portes without hit-and-run in your home board",
    Variant.NARDY: "as fevga, but one checker a turn leaves the head",
    Variant.ACEY_DEUCEY: "all start off the board, and a 1-2 earns a doublet and a roll",
}


def stacks(game: Game, seat: Seat) -> list[str]:
    """X's bar, the points 1 to 24 and O's bar, each from its foot. Lower case is pinned."""
    layout = game.layout(seat)
    points = []
    for point in range(1, BAR):
        facing = game.rules.facing(point)
        own, other = "O" * layout.mover[point], "X" * layout.opponent[facing]
        is_pinned = point in layout.mover_marks.pinned
        points.append(own.lower() + other if is_pinned else (other.lower() if own else other) + own)
    return ["X" * layout.opponent[BAR], *points, "O" * layout.mover[BAR]]


def opposing_steps(game: Game, play: Play) -> str:
    """X's play, in the numbers on the reader's board."""

    def name(point: int) -> str:
        return point_name(point if point in (OFF, BAR) else game.rules.facing(point))

    return " ".join(f"{name(start)}-{name(end)}" for start, end in play)


def legend(game: Game, seat: Seat) -> str:
    way = "12 to 1, then 24 to 13" if game.rules.same_direction else "1 to 24"
    line = f"   Game: {game.variant}. O moves 24 to 1, and X {way}."
    if any(game.pinned):
        line += " Lower case is pinned."
    if game.rules.has_acey_deucey:
        line += f" Hit: O-{game.hit[seat]} X-{game.hit[1 - seat]}"
    return line
