"""A position as a picture, in the shape that link previews want: one drawing, as SVG or PNG."""

import io
from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple, TypeAlias
from unicodedata import bidirectional, east_asian_width

from gammond.formats.sheets import NotExportable
from gammond.rules.game import Game
from gammond.rules.match import Match
from gammond.rules.position import BAR, OFF, pips
from gammond.rules.terms import SEATS, Seat
from gammond.runtime.sentences import Sentence

WIDTH, HEIGHT = 1200, 630
_LEFT, _RIM, _POINT, _RADIUS, _STACK = 30, 30, 62, 26, 5
_BAR_X = _LEFT + 6.5 * _POINT
_CAPTION_X = (_LEFT + 13 * _POINT + WIDTH) / 2
_CAPTION_ROOM = 600  # the font size times the letters that fit beside the board
_FRAME, _FIELD, _POINTS, _INK = "#413326", "#d8c39b", ("#bb5d3b", "#2d756e"), "#eadfc8"
_FACES, _EDGES = ("#fbf6ea", "#232a33"), ("#8d7f62", "#8792a1")
_CORNERS, _MIDDLE = [(-1, -1), (1, 1), (1, -1), (-1, 1)], [(0, 0)]
_PIPS = {
    1: _MIDDLE,
    2: _CORNERS[:2],
    3: _CORNERS[:2] + _MIDDLE,
    4: _CORNERS,
    5: _CORNERS + _MIDDLE,
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
_OVERSAMPLING = 2  # Pillow does not smooth the edges of shapes


class _Polygon(NamedTuple):
    corners: list[tuple[float, float]]
    fill: str


class _Disc(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str


class _Label(NamedTuple):
    x: float
    y: float
    text: str
    """Our own words and numbers, never a user's."""
    size: int
    fill: str = _INK


_Shape: TypeAlias = _Polygon | _Disc | _Label


def draw_svg(match: Match, translate: Callable[[str], str] = str) -> bytes:
    """`translate` is given each caption as a `Sentence`."""
    title = escape(translate(Sentence("A backgammon position")))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" text-anchor="middle">'
        f"<title>{title}</title>"
    ]
    for shape in _shapes(match):
        match shape:
            case _Polygon(corners, fill):
                points = " ".join(f"{x:g},{y:g}" for x, y in corners)
                parts.append(f'<polygon points="{points}" fill="{fill}"/>')
            case _Disc(x, y, radius, fill):
                parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}"/>')
            case _Label(x, y, text, size, fill):
                words = translate(text) if isinstance(text, Sentence) else text
                size = min(size, _CAPTION_ROOM // _columns(words))
                place = f'x="{x:g}" y="{y:g}" dy=".35em" font-size="{size}"'
                if any(bidirectional(each) in ("R", "AL") for each in words):
                    place += ' direction="rtl"'
                parts.append(f'<text {place} fill="{fill}">{escape(words)}</text>')
    return "\n".join([*parts, "</svg>\n"]).encode()


def _columns(text: str) -> int:
    """Its length in Latin letters, and at least 1."""
    return sum(1 + (east_asian_width(each) in "WF") for each in text if each.isprintable()) or 1


def draw_png(match: Match) -> bytes:
    """In English: Pillow's own font has only ASCII's letters."""
    from PIL import Image, ImageDraw  # here, so that the server itself never loads it

    scale = _OVERSAMPLING
    image = Image.new("RGB", (WIDTH * scale, HEIGHT * scale))
    pen = ImageDraw.Draw(image)
    for shape in _shapes(match):
        match shape:
            case _Polygon(corners, fill):
                pen.polygon([(x * scale, y * scale) for x, y in corners], fill)
            case _Disc(x, y, radius, fill):
                pen.circle((x * scale, y * scale), radius * scale, fill)
            case _Label(x, y, text, size, fill):
                pen.text((x * scale, y * scale), text, fill, anchor="mm", font_size=size * scale)
    file = io.BytesIO()
    image.reduce(scale).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _shapes(match: Match) -> Iterator[_Shape]:
    """Seat 0 is light, at the bottom. The points have the numbers of the player on turn."""
    if not match.terms.variant.is_backgammon:
        raise NotExportable("A diagram shows only backgammon and Nackgammon.")
    game = match.game or Game()
    yield _box(WIDTH / 2, HEIGHT / 2, WIDTH, HEIGHT, _FRAME)
    for side in (-1, 1):
        yield _box(_BAR_X + side * 3.5 * _POINT, HEIGHT / 2, 6 * _POINT, HEIGHT - 2 * _RIM, _FIELD)
    for point in range(1, BAR):
        x, low = _column(point), point <= 12
        base, tip = _from_edge(_RIM, low), _from_edge(0.42 * HEIGHT, low)
        corners = [(x - _POINT / 2, base), (x + _POINT / 2, base), (x, tip)]
        yield _Polygon(corners, _POINTS[point % 2])
        yield _Label(x, _from_edge(_RIM / 2, low), str(BAR - point if game.turn else point), 18)
    for seat in SEATS:
        yield from _checkers(game, seat)
        yield from _player(match, game, seat)
    yield from _dice(game)
    yield from _cube(match, game)
    for line, text in enumerate(_caption(match, game)):
        yield _Label(_CAPTION_X, HEIGHT / 2 + (line - 1) * 44, text, 28)


def _checkers(game: Game, seat: Seat) -> Iterator[_Shape]:
    for point in range(1, BAR + 1):
        count, seen = game.sides[seat][point], BAR - point if seat else point
        if point == BAR:
            spots = [(_BAR_X, _from_edge(0.33 * HEIGHT, seat == 1))][:count]
        else:
            insets = (_RIM + _RADIUS * (2 * index + 1) for index in range(min(count, _STACK)))
            spots = [(_column(seen), _from_edge(inset, seen <= 12)) for inset in insets]
        for x, y in spots:
            yield from _checker(x, y, seat)
        if count > len(spots):
            yield _Label(*spots[-1], str(count), 26, _FACES[1 - seat])


def _checker(x: float, y: float, seat: Seat) -> Iterator[_Shape]:
    yield _Disc(x, y, _RADIUS, _EDGES[seat])
    yield _Disc(x, y, _RADIUS - 2, _FACES[seat])


def _player(match: Match, game: Game, seat: Seat) -> Iterator[_Shape]:
    side, low = game.sides[seat], seat == 0
    yield from _checker(_CAPTION_X, _from_edge(60, low), seat)
    count = Sentence("Pips: {pips}", pips=pips(side))
    if side[OFF]:
        count = Sentence("Pips: {pips}   Off: {off}", pips=pips(side), off=side[OFF])
    yield _Label(_CAPTION_X, _from_edge(118, low), count, 28)
    if not match.terms.unlimited:
        score = Sentence(
            "Score: {score} of {length}", score=match.score[seat], length=match.terms.length
        )
        yield _Label(_CAPTION_X, _from_edge(158, low), score, 28)


def _dice(game: Game) -> Iterator[_Shape]:
    seat, y = game.turn, HEIGHT / 2
    for index, die in enumerate(game.dice or ()):
        x = _BAR_X + (-3.5 if seat else 3.5) * _POINT + (index - 0.5) * 64
        yield _box(x, y, 50, 50, _FACES[seat])
        for across, down in _PIPS[die]:
            yield _Disc(x + 13 * across, y + 13 * down, 5, _FACES[1 - seat])


def _cube(match: Match, game: Game) -> Iterator[_Shape]:
    if not match.terms.cube or game.crawford or match.terms.length == 1:
        return
    value, owner = (game.offer.value, None) if game.offer else game.cube
    y = HEIGHT / 2 if owner is None else _from_edge(_RIM + _RADIUS, owner == 0)
    yield _box(_BAR_X, y, 50, 50, "#ffc94d" if game.offer else _FACES[0])
    yield _Label(_BAR_X, y, str(64 if value == 1 else value), 28 if value < 100 else 18, _FACES[1])


def _caption(match: Match, game: Game) -> Iterator[str]:
    terms = match.terms
    if terms.unlimited:
        yield Sentence("Money game")
    else:
        yield Sentence.counted("{number}-point match", "{number}-point match", terms.length)
    yield describe_turn(game)
    if game.crawford:
        yield Sentence("Crawford")
    elif terms.jacoby:
        yield Sentence("Jacoby, Beavers") if terms.redoubles else Sentence("Jacoby")
    elif terms.redoubles:
        yield Sentence("Beavers")


def describe_turn(game: Game) -> str:
    if game.dice:
        dice = f"{max(game.dice)}-{min(game.dice)}"
        sides = (
            Sentence("Light to play {dice}", dice=dice),
            Sentence("Dark to play {dice}", dice=dice),
        )
    elif game.offer:
        sides = Sentence("Light doubles"), Sentence("Dark doubles")
    else:
        sides = Sentence("Light on roll"), Sentence("Dark on roll")
    return sides[game.turn]


def _box(x: float, y: float, width: float, height: float, fill: str) -> _Polygon:
    corners = (-1, -1), (1, -1), (1, 1), (-1, 1)
    return _Polygon([(x + a * width / 2, y + b * height / 2) for a, b in corners], fill)


def _column(point: int) -> float:
    column = 12 - point if point <= 12 else point - 13
    return _LEFT + (column + 0.5 + (column >= 6)) * _POINT


def _from_edge(inset: float, bottom: bool) -> float:
    return HEIGHT - inset if bottom else inset
