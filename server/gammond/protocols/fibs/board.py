"""A match's state as a board, in any of the three styles."""

from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from gammond.formats.absolute import Colour, colour_of, signed_board
from gammond.model.views import TableInfo
from gammond.protocols.fibs import variants
from gammond.protocols.fibs.wording import counted, hyphenated_match, minutes
from gammond.rules.game import Game, Phase
from gammond.rules.match import Match
from gammond.rules.position import BAR, CHECKERS, OFF, Position, Side
from gammond.rules.terms import UNLIMITED_REDOUBLES, Seat, Terms
from gammond.runtime.wording import duration

PICTURE_STYLE = 2
RAW_STYLE = 3
_UNLIMITED_LENGTH = 9999
_ROWS = 5
_NO_CRAWFORD = 3
# Looking a count up takes a fraction of the time of formatting it, and a board has dozens.
_DIGITS = {count: str(count) for count in range(-CHECKERS, CHECKERS + 1)}
_DIRECTIONS = {Colour.O: "1:-1:0:25", Colour.X: "-1:1:25:0"}
_TOP_POINTS = {Colour.O: range(13, 25), Colour.X: range(1, 13)}


class Viewpoint(NamedTuple):
    """The side from which a match is seen."""

    players: tuple[str, str]
    first_o: Seat
    seat: Seat
    playing: bool = False

    @classmethod
    def at(cls, info: TableInfo, seat: Seat, playing: bool = False) -> "Viewpoint":
        return cls(info.players, info.first_o, seat, playing)

    @property
    def name(self) -> str:
        return self.players[self.seat]

    @property
    def opponent(self) -> str:
        return self.players[1 - self.seat]

    def colour(self, game: Game, seat: Seat) -> Colour:
        if game.extra:
            return Colour.O if seat == self.seat else Colour.X
        return colour_of(seat, self.first_o, game.number)


def draw_board(match: Match, viewpoint: Viewpoint, style: int) -> list[str]:
    game = match.game or Game()
    if style == RAW_STYLE and not game.extra:  # a `board:` line can say only backgammon
        return [_raw_board(match, game, viewpoint)]
    clocks = [f"   {clock_line(match, viewpoint)}"] if match.clocks else []
    legend = [variants.legend(game, viewpoint.seat)] if game.extra else []
    picture = _picture(match, game, viewpoint, style)
    return [*picture, "", _footer(game, viewpoint), *legend, *clocks]


def clock_line(match: Match, viewpoint: Viewpoint) -> str:
    """For a match with clocks. The delay is shown where it is running."""
    assert match.clocks is not None
    running = match.running_clocks()
    times = []
    for seat in (viewpoint.seat, 1 - viewpoint.seat):
        clock = match.clocks[seat]
        if match.terms.correspondence:
            reserve, grace = duration(clock.reserve // 1000), duration(clock.delay // 1000)
        else:
            reserve, grace = minutes(clock.reserve / 1000), f"{round(clock.delay / 1000)} s"
        delay = f" (+{grace})" if seat in running else ""
        times.append(f"{viewpoint.players[seat]} {reserve}{delay}")
    return f"Clock: {'   '.join(times)}"


def _raw_board(match: Match, game: Game, viewpoint: Viewpoint) -> str:
    names, first_o, seat, playing = viewpoint
    terms, score, offer, cube = match.terms, match.score, game.offer, game.cube
    colour = colour_of(seat, first_o, game.number)
    mine, theirs = game.sides[seat], game.sides[1 - seat]
    points = _points(mine, theirs) if colour > 0 else _points(theirs, mine)
    on_turn = (offer.by if offer else game.turn) == seat
    turn = 0 if game.result else colour if on_turn else -colour
    roll = f"{_DIGITS[game.dice[0]]}:{_DIGITS[game.dice[1]]}" if game.dice else "0:0"
    dice = f"{roll}:0:0" if on_turn else f"0:0:{roll}"
    # These show who owns the cube, not who may use it: GNU Backgammon reads 0:0 as a double.
    if offer:
        cube_access = "0:0:0" if on_turn else "0:0:1"
    elif cube.owner is None:
        cube_access = "1:1:0"
    else:
        cube_access = "1:0:0" if cube.owner == seat else "0:1:0"
    no_crawford = not terms.crawford and terms.length - 1 in score
    return (
        f"board:{'You' if playing else names[seat]}:{names[1 - seat]}:"
        f"{terms.length or _UNLIMITED_LENGTH}:{score[seat]}:{score[1 - seat]}:"
        f"{points}:{_DIGITS[turn]}:{dice}:{cube.value}:{cube_access}:{_DIRECTIONS[colour]}:"
        f"{_DIGITS[mine[OFF]]}:{_DIGITS[theirs[OFF]]}:{_DIGITS[mine[BAR]]}:{_DIGITS[theirs[BAR]]}:"
        f"{_DIGITS[game.steps_due * on_turn]}:{_DIGITS[_NO_CRAWFORD * no_crawford]}:"
        f"{_DIGITS[match.crawford_played]}:{terms.redoubles}"
    )


@lru_cache(maxsize=1024)  # both players get each position, and one gets it again with the dice
def _points(o: Side, x: Side) -> str:
    return ":".join(itemgetter(*signed_board(Position(o, x), Colour.O))(_DIGITS))


def _picture(match: Match, game: Game, viewpoint: Viewpoint, style: int) -> list[str]:
    seat = viewpoint.seat
    colour = viewpoint.colour(game, seat)
    if game.extra:
        board = variants.stacks(game, seat)
    else:
        board = ["O" * count + "X" * -count for count in signed_board(game.position(seat), colour)]
    top = list(_TOP_POINTS[colour])
    bottom = [BAR - point for point in top]

    def half(points: list[int], owner: Seat) -> list[str]:
        """From the edge of the board to its middle."""
        side = viewpoint.colour(game, owner)
        caption = f"+ {side.name}: {viewpoint.players[owner]} - score: {match.score[owner]}"
        if style == 1:
            rows = ["   +" + _halves([f"{point:->2}-" for point in points], "-" * 6) + caption]
        else:
            numbers = _halves([f"{point:2} " for point in points], " " * 6)
            rows = [f"    {numbers}".rstrip(), "   +" + "-" * 42 + caption]
        for row in range(_ROWS):
            bar = _cell(board[side.absolute(BAR)], row)
            rows.append(f"   |{_halves([_cell(board[p], row) for p in points], f'|{bar}| ')}|")
        return rows

    left, right = ("v", "") if colour is Colour.O else (" ", "v")
    label = "BAR" if game.rules.hits_blots else "   "
    middle = f"  {left}|{' ' * 18}|{label}|{' ' * 19}|{right}    {hyphenated_match(match.terms)}"
    lower = half(bottom, seat)[::-1]
    if match.terms.unlimited and game.variant.has_cube:
        lower[0] += f"{' ' * len(right)}    {_redoubles(match.terms)}"
    return [*half(top, 1 - seat), middle, *lower]


def _halves(cells: list[str], bar: str) -> str:
    return "".join(cells[:6]) + bar + "".join(cells[6:])


def _cell(stack: str, row: int) -> str:
    if len(stack) <= row:
        return "   "
    if row == _ROWS - 1 and len(stack) > _ROWS:
        return f"{len(stack):2} "
    return f" {stack[row]} "


def _redoubles(terms: Terms) -> str:
    if terms.redoubles == UNLIMITED_REDOUBLES:
        return "Unlimited redoubles"
    return counted(terms.redoubles, "redouble") if terms.redoubles else "No redoubles"


def _footer(game: Game, viewpoint: Viewpoint) -> str:
    names = viewpoint.players
    o, x = game.sides if viewpoint.colour(game, 0) is Colour.O else game.sides[::-1]
    owner = "" if game.cube.owner is None else f" (owned by {names[game.cube.owner]})"
    if game.phase is Phase.OVER:
        turn = ""
    elif game.offer:
        turn = f"  {names[game.offer.by]} doubled to {game.offer.value}."
    elif game.dice:
        turn = f"  {names[game.turn]} rolled {game.dice[0]} {game.dice[1]}."
    else:
        turn = f"  turn: {names[game.turn]}"
    bar = f"   BAR: O-{o[BAR]} X-{x[BAR]}" if game.rules.hits_blots else ""
    cube = f"   Cube: {game.cube.value}{owner}" if game.variant.has_cube else ""
    return f"{bar}   OFF: O-{o[OFF]} X-{x[OFF]}{cube}{turn}"
