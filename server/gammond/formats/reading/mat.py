"""Reading Jellyfish `.mat` and its dialects: the headers, and which lines make which game."""

import re
from collections.abc import Iterator

from gammond.formats.mat import (
    AUTO_DOUBLES_TAG,
    FINAL_SCORE_TAG,
    FORFEIT_GAME_TAG,
    FORFEIT_TAG,
    NO_ROLL_TAG,
    OWN_TAGS,
    UNFINISHED_TAG,
    VARIATIONS,
)
from gammond.formats.reading.mat_rows import Layout, Line, is_row, read_rows
from gammond.formats.reading.text import kept_tags, moment, player_names, quoted
from gammond.formats.reading.transcript import (
    GameText,
    MatchFileError,
    Transcript,
    forfeit_named,
    is_swapped,
    open_line_of,
)
from gammond.formats.xgid import format_board
from gammond.rules.position import STARTING_POSITION
from gammond.rules.terms import UNLIMITED
from gammond.rules.variants.names import Variant
from gammond.runtime.sentences import Sentence

MAX_LINE = 500
MARKER = re.compile(
    r"^[ \t]*(?:(?P<length>[0-9]{1,6})[ \t-]*points?[ \t]+match|"
    r"(?:money|unlimited)[ \t]+(?:game|match|session))[ \t.]*$",
    re.IGNORECASE | re.MULTILINE,
)
_TAG = re.compile(r'[;#]? ?\[ ?([^"“\]]+)["“](.*)["”] ?\]')
_GAME = re.compile(r"game ?[0-9]{1,6}(?: of [0-9]+)?:?", re.IGNORECASE)
_HEADING = re.compile(r"(.*?) ?: ([0-9]{1,6}) ?(.*?) ?: ?([0-9]{1,6})")
_TIGHT_HEADING = re.compile(r"(.*?) ?:([0-9]{1,6}) (.*?) ?: ?([0-9]{1,6})")
"""Tried second, since `agent:007` may be a name."""
_RATING = re.compile(r", ?[0-9][0-9./]*$")
_SET_POSITION = re.compile(r"; ?set pos ?= ?(\S{26})", re.IGNORECASE)
_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_VARIANTS = dict.fromkeys(("", "standard", "normal"), Variant.STANDARD) | {
    name.lower(): variant for variant, name in VARIATIONS.items()
}
_RULE_TAGS = {"crawford", "jacoby", "beaver", "variation", *map(str.lower, OWN_TAGS)}
_NACKGAMMON_START = re.compile(
    r"[1-6]{2}: ?Illegal play \([^()]{0,200}"
    r";-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2;[0-9;-]{0,20}\)"
)
"""DailyGammon has no tag for the variant, and sets this position up with an `Illegal play`."""
_EMPTY_FIRST_ROW = re.compile(r"^[ \t]*+1\)[ \t]*+$", re.MULTILINE)
_COLUMN_WIDTH = 32
_GALAXY_MONEY_LENGTHS = (4, 8, 16)


def read_mat(text: str) -> Transcript:
    text, is_nackgammon = _without_nackgammon_start(text)
    lines = [Line(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    header, *blocks = _blocks(lines)
    lengths = [found for line in header if (found := MARKER.fullmatch(line.text))]
    written = list(_tags(header))
    tags = {name.lower(): value for name, value in written}
    variation = tags.get("variation") or tags.get("variant", "")
    transcript = Transcript(
        players=player_names(tags.get("player 1", ""), tags.get("player 2", "")),
        length=int(lengths[-1]["length"] or 0),
        games=[],
        crawford=_SWITCH.get(tags.get("crawford", "").lower()),
        jacoby=_SWITCH.get(tags.get("jacoby", "").lower()),
        beavers=_SWITCH.get(tags.get("beaver", "").lower()),
        cube=tags.get("cubelimit") != "1",
        variant=Variant.NACKGAMMON if is_nackgammon else _VARIANTS[variation.lower()],
        open_line=open_line_of(text),
        may_be_cut_off=UNFINISHED_TAG.lower() not in tags,
        started_at=moment(tags.get("eventdate", ""), tags.get("eventtime", "")),
        tags=kept_tags(tag for tag in written if tag[0].lower() not in _RULE_TAGS),
    )
    if not blocks and len(tags.keys() & {"player 1", "player 2"}) < 2:
        raise MatchFileError(Sentence("The file holds no game."), header[-1].number)
    if FINAL_SCORE_TAG.lower() in tags and len(blocks) > 1 and len(blocks[-1]) == 2:
        blocks.pop()  # only a heading, which gives other programs the score
    layout = Layout.of([line for block in blocks for line in block[1:]])
    for block in blocks:
        # A file may stop just after the line that opens a game.
        if len(block) > 1 or block is not blocks[-1]:
            transcript.games.append(_game(transcript, block, layout))
    _apply_own_tags(transcript.games, tags)
    if _is_galaxy_money_game(transcript, tags):
        transcript.length, transcript.jacoby = UNLIMITED, True
        transcript.is_single_game = True
    return transcript


def _without_nackgammon_start(text: str) -> tuple[str, bool]:
    """Its cell becomes an empty column, and a row that held nothing else an empty line."""
    text, found = _NACKGAMMON_START.subn(" " * _COLUMN_WIDTH, text)
    return (_EMPTY_FIRST_ROW.sub("", text) if found else text), bool(found)


def _apply_own_tags(games: list[GameText], tags: dict[str, str]) -> None:
    """What our exports say of single games in the header, since the rows have no word for it."""
    doubled = dict(re.findall(r"([0-9]+):([0-9]{1,2})\b", tags.get(AUTO_DOUBLES_TAG.lower(), "")))
    forfeited = tags.get(FORFEIT_GAME_TAG.lower(), str(len(games)))
    unrolled = set(tags.get(NO_ROLL_TAG.lower(), "").split())
    for number, game in enumerate(games, 1):
        game.auto_doubles = int(doubled.get(str(number), 0))
        if str(number) == forfeited:
            game.forfeit = forfeit_named(tags.get(FORFEIT_TAG.lower(), ""))
        if str(number) in unrolled and len(game.notes) == 1:
            game.notes.clear()


def _is_galaxy_money_game(transcript: Transcript, tags: dict[str, str]) -> bool:
    """Backgammon Galaxy heads a single money game as a match to its limit on the stakes."""
    return (
        "galaxy" in tags.get("site", "").lower()
        and transcript.length in _GALAXY_MONEY_LENGTHS
        and [game.score for game in transcript.games] == [(0, 0)]
    )


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """The header, then each game from its `Game N` line, without comments."""
    blocks: list[list[Line]] = [[]]
    has_length = False
    for line in lines:
        words = line.words
        _refuse_set_position(line)
        if MARKER.fullmatch(line.text):
            if len(blocks) > 1:
                raise MatchFileError(
                    Sentence("A second match starts here; a file must hold one."), line.number
                )
            has_length = True
        if has_length and _GAME.fullmatch(words):
            blocks.append([line])
        elif len(blocks) == 1:
            if has_length and is_row(line):
                raise MatchFileError(
                    Sentence("There is no 'Game 1' line before this row."), line.number
                )
            blocks[0].append(line)
        elif words[0] not in ";#" or (len(blocks[-1]) == 1 and _heading(line)):
            if len(words) > MAX_LINE:
                raise MatchFileError(
                    Sentence("The line is over {most} characters.", most=MAX_LINE), line.number
                )
            blocks[-1].append(line)
    return blocks


def _refuse_set_position(line: Line) -> None:
    found = _SET_POSITION.match(line.words)
    if found and found[1] != format_board(STARTING_POSITION, 0):
        raise MatchFileError(
            Sentence("Games from a set-up position are not supported."), line.number
        )


def _tags(header: list[Line]) -> Iterator[tuple[str, str]]:
    for line in header:
        if tag := _TAG.fullmatch(line.words):
            name, value = tag[1].strip(), tag[2].strip()
            if name.lower() in ("variation", "variant") and value.lower() not in _VARIANTS:
                raise MatchFileError(
                    Sentence("The variant {text} is not supported.", text=quoted(value)),
                    line.number,
                )
            yield name.title() if name.islower() or name.isupper() else name, value


def _heading(line: Line) -> re.Match[str] | None:
    words = line.words
    if len(words) > MAX_LINE:
        return None
    return _HEADING.fullmatch(words) or _TIGHT_HEADING.fullmatch(words)


def _game(transcript: Transcript, block: list[Line], layout: Layout) -> GameText:
    line = block[1] if len(block) > 1 else block[0]
    heading = _heading(line)
    if heading is None:
        raise MatchFileError(
            Sentence(
                "Expected the players and their scores, like 'alice : 0   bob : 0', not {text}.",
                text=quoted(line.text),
            ),
            line.number,
        )
    names = player_names(_RATING.sub("", heading[1]), _RATING.sub("", heading[3]))
    if not transcript.games:
        transcript.players = names
    left = int(is_swapped(transcript.players, names, line.number))
    scores = int(heading[2]), int(heading[4])
    game = GameText(line.number, (scores[left], scores[1 - left]))
    read_rows(game, block[2:], layout, left)
    return game
