"""Reading FIBS's `oldmoves` listing, as saved from a terminal."""

import re
from collections.abc import Iterator

from gammond.formats.absolute import Colour
from gammond.formats.notation import UnreadablePlay, parse_segments
from gammond.formats.reading.text import player_names, quoted
from gammond.formats.reading.transcript import (
    Claim,
    GameText,
    MatchFileError,
    Note,
    Transcript,
    Verb,
    is_swapped,
    open_line_of,
    unreadable,
)
from gammond.rules.terms import Seat
from gammond.runtime.sentences import Sentence

MARKER = re.compile(
    r"^[> \t]*+score[ \t]+is[ \t]+([0-9]{1,6})-([0-9]{1,6})[ \t]+in[ \t]+"
    r"(?:a[ \t]+([0-9]{1,6})[ \t]+point|an[ \t]+unlimited)[ \t]+match",
    re.IGNORECASE | re.MULTILINE,
)
_NAMES = re.compile(r"(.{1,64}) is X - (.{1,64}) is O\.?", re.IGNORECASE)
_ROW = re.compile(r"([xo]): ?(.*)")
_ROLL = re.compile(r"\(([1-6]) ([1-6])\) ?(.+)")
_DAMAGED = re.compile(r"[xo]$|[xo]?\W*\([1-6] [1-6]\)|score is\b|score$", re.IGNORECASE)
"""What is left of a line of the listing, as against anything else that the server said."""
_STEP = re.compile(r"([0-9]{1,2}) ?[-/] ?([0-9]{1,2})")
_VERBS = {"doubles": Verb.DOUBLE, "accepts": Verb.TAKE, "rejects": Verb.DROP}
_RESIGNS = "wants to resign"


def read_oldmoves(text: str) -> Transcript:
    lines = _listing(text)
    transcript = Transcript(("", ""), 0, [], scores_may_swap=True, open_line=open_line_of(text))
    x_seat = 0
    previous = ""
    counts_up: dict[Seat, bool] = {}
    for number, line in lines:
        game = transcript.games[-1] if transcript.games else None
        if score := MARKER.match(line):
            x_seat = _start_game(transcript, score, *next(lines, (number, "")))
            counts_up.clear()
        elif row := _ROW.fullmatch(line.lower()):
            if game is None:
                raise MatchFileError(
                    Sentence("There is no 'Score is' line before this row."), number
                )
            seat = x_seat ^ (row[1] == "o")
            # Listings count from one side, or from each mover's: a first step shows which.
            if step := _STEP.search(row[2]):
                counts_up.setdefault(seat, int(step[1]) < int(step[2]))
            answers_resignation = previous == _RESIGNS and row[2] in ("accepts", "rejects")
            if not answers_resignation:
                _read_row(game, number, seat, row[2], counts_up.get(seat, row[1] == "x"))
            previous = row[2]
        elif game and (game.claim is None or line.lower().startswith("score")):
            raise unreadable(line, number)
    return transcript


def _listing(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines, without the shouts, logins and boards that a capture has among them."""
    for number, captured in enumerate(text.split("\n"), 1):
        line = " ".join(captured.lstrip("> ").split())
        if _ROW.fullmatch(line.lower()) or _NAMES.fullmatch(line) or _DAMAGED.match(line):
            yield number, line


def _start_game(transcript: Transcript, score: re.Match[str], number: int, line: str) -> Seat:
    """Add a game from its two opening lines; returns X's seat."""
    found = _NAMES.fullmatch(line)
    if found is None:
        raise MatchFileError(Sentence("Expected 'alice is X - bob is O' after the score."), number)
    names, length = player_names(found[1], found[2]), int(score[3] or 0)
    if not transcript.games:
        transcript.players, transcript.length = names, length
    if length != transcript.length:
        raise MatchFileError(Sentence("A second match starts here; a file must hold one."), number)
    x_seat = int(is_swapped(transcript.players, names, number))
    points = int(score[1]), int(score[2])
    transcript.games.append(GameText(number, (points[x_seat], points[1 - x_seat])))
    return x_seat


def _read_row(game: GameText, line: int, seat: Seat, words: str, counts_up: bool) -> None:
    if words == "wins":
        game.claim = Claim(line, seat)
    elif game.claim:
        raise MatchFileError(
            Sentence("{text} comes after the game's result.", text=quoted(words)), line
        )
    elif words in _VERBS:
        game.notes.append(Note(line, words, seat, _VERBS[words]))
    elif roll := _ROLL.fullmatch(words):
        renumber = (Colour.X if counts_up else Colour.O).own
        try:
            segments = [] if roll[3] == "can't move" else parse_segments(roll[3], renumber)
        except UnreadablePlay:
            raise unreadable(words, line) from None
        game.notes.append(
            Note(line, words, seat, Verb.ROLL, (int(roll[1]), int(roll[2])), segments)
        )
    elif words != _RESIGNS:
        raise unreadable(words, line)
