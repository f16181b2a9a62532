"""Plays as players write them: `24/13`, `bar/22*`, `6/off`, `13/7(2)`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate, pairwise, permutations, product
from typing import NamedTuple

from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game import Game
from gammond.rules.position import BAR, OFF, Dice, Play, Position, side_of
from gammond.rules.turn import Turn
from gammond.rules.variants.layout import Layout
from gammond.rules.variants.names import Variant
from gammond.rules.variants.rulesets import RULESETS
from gammond.runtime.sentences import Sentence

MAX_PLAY_CHARACTERS = 200
_MAX_STEPS = 4
_OF_A_WHOLE_PLAY = (
    Fault.TOO_FEW_STEPS,
    Fault.LARGER_DIE,
    Fault.STARTING_QUARTER,
    Fault.ILLEGAL_PRIME,
    Fault.HIT_AND_RUN,
)
_WORDS = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF, "home": OFF, "h": OFF}
_POINT = r"(?:[0-9]+|[a-z]+)(?![0-9a-z])"
_STOP = re.compile(rf"({_POINT})\s*(\*?)")
_PATH = re.compile(
    rf"""(?P<stops> {_POINT} (?:\s*[/-]\s*|\s+) {_POINT} (?:\s*\*)?
                    (?: \s*[/-]\s* {_POINT} (?:\s*\*)? )* )
         (?: \s* \(\s*(?P<times>[1-4])\s*\) (?P<hit>\*)? )? [\s,;]*""",
    re.VERBOSE,
)


class Segment(NamedTuple):
    """One checker's way from one named point to the next, by one die or by several."""

    start: int
    end: int
    hit: bool = False
    """Whether it was marked with `*`."""


class NotationError(ValueError):
    """The text does not name one play."""


class UnreadablePlay(NotationError):
    def __init__(self, text: str, index: int = 0) -> None:
        super().__init__(text, index)
        self.text = text
        self.index = index
        """How many segments were read before it."""

    def __str__(self) -> str:
        return Sentence(
            "Cannot read {text} as a move; write moves like 8/5 6/5 or bar/22.",
            text=repr(self.text[:20]),
        )


class AmbiguousPlay(NotationError):
    """Joined steps could be played with a hit or without."""

    def __init__(self, ways: tuple[str, ...]) -> None:
        super().__init__(ways)
        self.ways = ways

    def __str__(self) -> str:
        ways = reduce(
            lambda one, other: Sentence("{one} or {other}", one=one, other=other), self.ways
        )
        return Sentence("That can be played in two ways: {ways}.", ways=ways)


def format_play(position: Position, play: Play) -> str:
    """A legal play in standard notation; empty if the roll cannot be played.

    A point passed on the way is named only when it decides a hit, so that `parse_play` reads
    the text back as the same play.

    >>> from gammond.rules.position import STARTING_POSITION
    >>> format_play(STARTING_POSITION, ((13, 10), (13, 10), (10, 7), (10, 7)))
    '13/7(2)'
    """
    unmarked_hits = {end for _, end in play if position.is_hit(end)}
    named = unmarked_hits | _stops_that_avoid_a_hit(position, play)
    paths = Counter((way[0], *(p for p in way[1:-1] if p in named), way[-1]) for way in _ways(play))
    words = []
    for path in sorted(paths, reverse=True):
        stops = [point_name(point) + "*" * (point in unmarked_hits) for point in path[1:]]
        unmarked_hits -= set(path[1:])
        times = f"({paths[path]})" if paths[path] > 1 else ""
        words.append("/".join([point_name(path[0]), *stops]) + times)
    return " ".join(words)


def format_turn(turn: Turn, play: Play) -> str:
    """As `format_play`, in any variant. A new pin is marked as a hit is."""
    rules, layout = turn.rules, turn.layout
    if rules.hits_blots:
        return format_play(layout.position, play)
    after = layout
    for step in play if not rules.same_direction else ():
        after = rules.after_step(after, *step)
    pinned = after.opponent_marks.pinned - layout.opponent_marks.pinned
    return format_play(Position(layout.mover, side_of(dict.fromkeys(pinned, 1))), play)


def format_move(game: Game, play: Play) -> str:
    """A legal play of the dice that wait in `game`."""
    assert game.dice is not None
    return format_turn(game.turn_with(game.turn, game.dice), play)


def point_name(point: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(point, str(point))


def parse_play(text: str, position: Position, dice: Dice) -> Play:
    """The legal play that `text` names, in the mover's numbers.

    Raises `NotationError` or `IllegalAction`.

    >>> from gammond.rules.position import STARTING_POSITION
    >>> parse_play("24/13", STARTING_POSITION, (6, 5))
    ((24, 18), (18, 13))
    """
    return resolve_play(parse_segments(text), position, dice)


def parse_segments(text: str, renumber: Callable[[int], int] = int) -> list[Segment]:
    """The segments of `text`, whatever the position; raises `UnreadablePlay`.

    `renumber` turns a written number into the mover's own; `bar` and `off` need no turning.

    >>> [tuple(segment) for segment in parse_segments("bar/22*/17, 6 off")]
    [(25, 22, True), (22, 17, False), (6, 0, False)]
    """
    if len(text) > MAX_PLAY_CHARACTERS:
        raise UnreadablePlay(text)
    rest = text.strip().lower()
    segments: list[Segment] = []
    while rest:
        path = _PATH.match(rest)
        if path is None:
            raise UnreadablePlay(rest, len(segments))
        stops = []
        for word, star in _STOP.findall(path["stops"]):
            if word not in _WORDS and not (word.isdigit() and int(word) <= BAR):
                raise UnreadablePlay(word, len(segments))
            stops.append((_WORDS[word] if word in _WORDS else renumber(int(word)), bool(star)))
        way = [Segment(start, end, hit) for (start, _), (end, hit) in pairwise(stops)]
        if path["hit"]:
            way[-1] = way[-1]._replace(hit=True)
        segments += way * int(path["times"] or 1)
        rest = rest[path.end() :]
    return segments


def resolve_play(
    segments: Sequence[Segment], position: Position, dice: Dice, *, hits_are_marked: bool = False
) -> Play:
    """The legal play made of these segments, in any workable order.

    Where joined steps could hit or not, raises `AmbiguousPlay`, unless `hits_are_marked` says that
    the writer would have named the hit. The `step` of an `IllegalAction` is an index of `segments`.
    """
    turn = Turn(RULESETS[Variant.STANDARD], Layout(*position), dice)
    return resolve_turn(segments, turn, hits_are_marked=hits_are_marked)


def resolve_turn(segments: Sequence[Segment], turn: Turn, *, hits_are_marked: bool = False) -> Play:
    """As `resolve_play`, in any variant."""
    as_written = tuple((start, end) for start, end, _ in segments)
    try:
        turn.check(as_written)
    except IllegalAction:
        if len(segments) > _MAX_STEPS:
            raise
    else:
        return as_written

    def hits(play: Play) -> int:
        return sum(turn.hits(play))

    plays = _legal_readings(segments, turn)
    marked = len({segment.end for segment in segments if segment.hit})
    plays = [play for play in plays if hits(play) >= marked] or plays
    if hits_are_marked:
        plays = [play for play in plays if hits(play) == min(map(hits, plays))]
    if len(plays) > 1:
        raise AmbiguousPlay(tuple(format_turn(turn, play) for play in plays))
    return plays[0]


def _legal_readings(segments: Sequence[Segment], turn: Turn) -> list[Play]:
    """One play for each position that the segments can reach; raises if there is none."""
    reached: dict[Layout, Play] = {}
    refusals: list[tuple[int, IllegalAction]] = []
    for split in product(*(_splits(segment, turn.dice) for segment in segments)):
        steps = [(step, index) for index, part in enumerate(split) for step in part]
        for order in permutations(steps) if len(steps) <= _MAX_STEPS else [tuple(steps)]:
            play = tuple(step for step, _ in order)
            try:
                reached.setdefault(turn.check(play), play)
                break
            except IllegalAction as refusal:
                index = order[refusal.step][1] if order else 0
                blamed = IllegalAction(refusal.fault, refusal.number, index)
                refusals.append((_progress(refusal), blamed))
    if not reached:
        raise max(refusals, key=lambda ranked: ranked[0])[1]
    return list(reached.values())


def _progress(refusal: IllegalAction) -> int:
    """How far a reading got: the one that got furthest has the most telling fault."""
    if refusal.fault in _OF_A_WHOLE_PLAY:
        return _MAX_STEPS
    return -1 if refusal.fault is Fault.TOO_MANY_STEPS else refusal.step


def _splits(segment: Segment, dice: Dice) -> list[Play]:
    """The runs of steps that cover a segment; if none does, the segment, for the rules to judge."""
    start, end, _ = segment
    high, low = max(dice), min(dice)
    runs = []
    for order in [(high,) * _MAX_STEPS] if high == low else [(high, low), (low, high)]:
        points = [max(OFF, start - pips) for pips in accumulate(order)]
        if end in points:
            runs.append(tuple(pairwise([start, *points[: points.index(end) + 1]])))
    return list(dict.fromkeys(runs)) or [((start, end),)]


def _ways(play: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The points that each checker visits, taking a step to continue another where it can."""
    ways: list[list[int]] = []
    for start, end in sorted(play, reverse=True):
        way = next((way for way in ways if way[-1] == start), None)
        if way is None:
            ways.append([start, end])
        else:
            way.append(end)
    return ways


def _stops_that_avoid_a_hit(position: Position, play: Play) -> set[int]:
    match _ways(play):
        case [[start, stop, end]]:
            # A die may be larger than a step that bears off, so any point on the way could be used.
            others = range(1, start) if end == OFF else [start - stop + end]
            return {stop} if any(map(position.is_hit, others)) else set()
        case _:
            return set()
