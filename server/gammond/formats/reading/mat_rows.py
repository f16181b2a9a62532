"""Reading the rows of a `.mat` game: what each cell says, and whose column it is in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from gammond.formats.notation import Segment, UnreadablePlay, parse_segments
from gammond.formats.reading.text import quoted
from gammond.formats.reading.transcript import (
    Claim,
    GameText,
    MatchFileError,
    Note,
    Verb,
    unreadable,
)
from gammond.rules.position import OFF
from gammond.rules.terms import Seat
from gammond.runtime.sentences import Sentence

_LEFT, _RIGHT = 0, 1
_RIGHT_INDENT = 16
_RIGHT_GAP = 9
"""A lone cell is on the right if it is this far from the margin, or this far past its number."""
_WIDEST_GAP = 48
"""About the width of an empty column, from which the width of a tab is guessed."""

_NUMBER = re.compile(r"\s*[0-9]{1,4}[).](?![0-9])")
_GLUED_ROW = re.compile(r"(?<=[^\s(])(?=\s++[0-9]{1,4}\)\s)")
"""Backgammon Galaxy leaves out the line break before the row of a forfeit."""
_DOUBLES = r"(?:(?:re)?double|beaver|raccoon|otter)s?"
_TAKES = r"takes?|accepts?"
_DROPS = r"drops?|pass(?:es)?|rejects?"
_RESIGNS = r"(?:resign|forfeit)(?:s|ed)?"
_CELL_START = re.compile(
    rf"[0-9][0-9] ?:|(?<![a-z])(?:{_DOUBLES}|{_TAKES}|{_DROPS}|{_RESIGNS}|wins?|loss?es)\b",
    re.IGNORECASE,
)
_MARKS_WITHOUT_DICE = re.compile(r"(?<=[^ :?]) ++\?+")
_ROLL = re.compile(r"([1-6])([1-6]) ?: ?(.*)")
_DOUBLE = re.compile(rf"{_DOUBLES}(?: ?(?:=+>|->|to)? ?([0-9]{{1,5}}))?")
_RESULT = re.compile(r"(wins?|loss?es)(?: ([0-9]{1,9}) points?)?( (?:and )?(?:the )?match)?[.!]?")
_NO_ACTION = re.compile(rf"00 ?:[ ?]*|{_RESIGNS}\b[ a-z0-9.]*")
_NO_PLAY = re.compile(r"(?:can(?:no|['\u2019])?t move|no (?:move|play)|-*)\.?")


class Line(NamedTuple):
    number: int
    text: str

    @property
    def words(self) -> str:
        return " ".join(self.text.split())


class Layout(NamedTuple):
    """How much of a file's spacing survived being pasted, trimmed or saved again."""

    has_gaps: bool
    has_indents: bool
    tab_width: int
    tab_is_a_column: bool
    """Whether a single tab stands for a whole empty column, in a file that is otherwise spaced."""

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Layout:
        text = "".join(f"\n{line.text.rstrip()}" for line in lines)
        most_tabs = max(map(len, re.findall("\t+", text)), default=1)
        tab_width = min(8, max(1, _WIDEST_GAP // most_tabs))
        has_gaps = "    " in text or most_tabs > 1
        has_indents = has_gaps and ("\n " in text or "\n\t" in text)
        return cls(has_gaps, has_indents, tab_width, most_tabs == 1 and "  " in text)

    def column(self, indent: str, width: int, is_numbered: bool) -> int | None:
        """The column of a cell that stands after `indent`, which is `width` wide on the screen."""
        if indent == "\t" and self.tab_is_a_column:
            return _RIGHT if is_numbered else None
        if not (self.has_gaps if is_numbered else self.has_indents):
            return None
        return _RIGHT if width >= (_RIGHT_GAP if is_numbered else _RIGHT_INDENT) else _LEFT


class _Cell(NamedTuple):
    column: int | None
    text: str


def is_row(line: Line) -> bool:
    number = _NUMBER.match(line.text)
    return bool(number and _CELL_START.match(line.text[number.end() :].lstrip()))


def read_rows(game: GameText, lines: Sequence[Line], layout: Layout, left_seat: Seat) -> None:
    """Add the notes and the claim that `lines` hold to `game`."""
    first_row: Line | None = None
    rows = (Line(number, row) for number, text in lines for row in _GLUED_ROW.split(text))
    for line in rows:
        if game.claim and not is_row(line) and not _RESULT.match(line.words.lower()):
            continue  # remarks after a game's result
        for column, text in _cells(line, layout):
            # A `Wins` on the right would have shared the row of the `Losses` before it.
            if (
                column is None
                and game.claim
                and game.claim.points
                and game.claim.line < line.number
            ):
                column = _LEFT
            _read_cell(game, line.number, None if column is None else column ^ left_seat, text)
        if first_row is None and game.notes:
            first_row = line
    # Where spacing cannot be trusted, a first row with one play still belongs to the right.
    if first_row and len(game.notes) > 1 and game.notes[1].line != first_row.number:
        opening = game.notes[0]
        if opening.seat is None or "\t" in first_row.text:
            game.notes[0] = opening._replace(seat=_RIGHT ^ left_seat)


def _cells(line: Line, layout: Layout) -> list[_Cell]:
    """Cells are cut at their first word, since a long one can touch the next."""
    text = _MARKS_WITHOUT_DICE.sub(
        lambda marks: " " * len(marks[0]), line.text.expandtabs(layout.tab_width)
    )
    number = _NUMBER.match(text)
    margin = number.end() if number else 0
    starts = [found.start() for found in _CELL_START.finditer(text, margin)]
    if stray := text[margin : starts[0] if starts else None].strip():
        raise unreadable(stray, line.number)
    if not starts:
        return []
    after_number = line.text.partition(number[0].strip())[2] if number else line.text
    indent = after_number.removesuffix(after_number.lstrip())
    columns = [layout.column(indent, starts[0] - margin, bool(number))]
    if len(starts) > 1 and (columns != [_RIGHT] or indent == "\t"):
        columns = [_LEFT, _RIGHT]
    columns += [None] * len(starts)
    spans = zip(columns, starts, [*starts[1:], len(text)], strict=False)
    return [_Cell(column, " ".join(text[start:end].split())) for column, start, end in spans]


def _read_cell(game: GameText, line: int, seat: Seat | None, text: str) -> None:
    words = text.lower()
    if result := _RESULT.fullmatch(words):
        _read_result(game, line, seat, result)
    elif _NO_ACTION.fullmatch(words):
        # Sites put `Resigned Match` in either column, so it does not say who won.
        if words.endswith("match"):
            game.claim = (game.claim or Claim(line, None))._replace(ends_match=True)
    elif game.claim and game.claim.line < line:
        raise MatchFileError(
            Sentence("{text} comes after the game's result.", text=quoted(text)), line
        )
    elif roll := _ROLL.fullmatch(words):
        dice = int(roll[1]), int(roll[2])
        segments = _segments(roll[3], text, line)
        game.notes.append(Note(line, text, seat, Verb.ROLL, dice, segments, is_blank=not roll[3]))
    elif double := _DOUBLE.fullmatch(words):
        game.notes.append(Note(line, text, seat, Verb.DOUBLE, cube=int(double[1] or 0) or None))
    elif re.fullmatch(_TAKES, words):
        game.notes.append(Note(line, text, seat, Verb.TAKE))
    elif re.fullmatch(_DROPS, words):
        game.notes.append(Note(line, text, seat, Verb.DROP))
    else:
        raise unreadable(text, line)


def _read_result(game: GameText, line: int, seat: Seat | None, result: re.Match[str]) -> None:
    verb, points, the_match = result.groups()
    if not (points or the_match):
        raise unreadable(result[0], line)
    wins = verb.startswith("win")
    winner = seat if wins or seat is None else 1 - seat
    claim = Claim(line, winner, int(points) if points else None, bool(the_match))
    if game.claim:
        best, other = (claim, game.claim) if wins else (game.claim, claim)
        winner = other.winner if best.winner is None else best.winner
        claim = Claim(
            best.line, winner, best.points or other.points, best.ends_match or other.ends_match
        )
    game.claim = claim


def _segments(play: str, cell: str, line: int) -> list[Segment] | None:
    if play.startswith("illegal"):
        raise MatchFileError(Sentence("The file records an illegal play here."), line)
    if set(play) == {"?"}:
        return None
    if _NO_PLAY.fullmatch(play):
        return []
    try:
        segments = parse_segments(play)
    except UnreadablePlay:
        raise unreadable(cell, line) from None
    # `0/0` stands for a die left over after the last checker is off.
    return [segment for segment in segments if (segment.start, segment.end) != (OFF, OFF)]
