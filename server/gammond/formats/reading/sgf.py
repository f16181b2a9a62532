"""Reading GNU Backgammon's SGF: the main line of each game tree. Analysis is skipped."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from gammond.formats.notation import Segment
from gammond.formats.reading.text import kept_tags, moment, player_names, quoted
from gammond.formats.reading.transcript import (
    Claim,
    GameText,
    MatchFileError,
    Note,
    Transcript,
    Verb,
    forfeit_named,
    is_swapped,
)
from gammond.formats.sgf import (
    COLOURS,
    FORFEIT_COMMENT,
    POINT_LETTERS,
    TAG_PROPERTIES,
    VARIANT_RULES,
)
from gammond.rules.terms import MAX_AUTO_DOUBLES, Seat
from gammond.rules.variants.names import Variant
from gammond.runtime.sentences import Sentence

MARKER = re.compile(r"^[ \t]*+\(\s*+;\s*+[A-Za-z]++\s*+\[", re.MULTILINE)
_TOKEN = re.compile(
    r"\s*+(?P<token>(?P<mark>[();])|(?P<name>[A-Za-z]+)|\[(?P<value>(?:[^\\\]]|\\.)*+)\]|\S)",
    re.DOTALL,
)
_CHARSET = re.compile(rb"[;\]]\s*+CA\s*+\[\s*+([\w.:-][\w .:-]{0,39})\]", re.IGNORECASE)
_RESIGNATION = re.compile(r"resign(?::([0-9]{1,9}))?")
_PLAY = re.compile(r"([1-6])([1-6])((?:[a-z]{2}){0,4})")
_RESULT = re.compile(r"([WB])\+([0-9]{1,9})?\s*([A-Z]*)")
_VERBS = {"double": Verb.DOUBLE, "take": Verb.TAKE, "drop": Verb.DROP}
_KNOWN_RULES = {"", "crawford", "crawfordgame", "jacoby", "nocube"}
_VARIANTS = {name.lower(): variant for variant, name in VARIANT_RULES.items()}
_AUTO_DOUBLES = {str(2**doubles): doubles for doubles in range(MAX_AUTO_DOUBLES + 1)}


class _Node(NamedTuple):
    line: int
    properties: dict[str, list[str]]

    def text(self, name: str) -> str:
        return "".join(self.properties.get(name, [])[:1]).strip()

    def match_info(self) -> dict[str, int]:
        items = (item.lower().partition(":") for item in self.properties.get("MI", []))
        return {key: int(value) for key, _, value in items if re.fullmatch("[0-9]{1,6}", value)}


def declared_charset(data: bytes) -> str | None:
    """What `CA[]` says, unless a byte order mark shows that an editor has saved the file since."""
    found = None if data.startswith(codecs.BOM_UTF8) else _CHARSET.search(data)
    return found[1].decode().strip() if found else None


def read_sgf(text: str) -> Transcript:
    trees = list(_main_lines(text))
    root = trees[0][0]
    rules, info = _rules(root), root.match_info()
    length = info.get("length", 0)
    at_match_point = length > 1 and length - 1 in (info.get("ws"), info.get("bs"))
    is_past_crawford = at_match_point and "crawfordgame" not in rules
    transcript = Transcript(
        players=player_names(root.text("PW"), root.text("PB")),
        length=length,
        games=[],
        crawford="crawford" in rules and not is_past_crawford,
        jacoby="jacoby" in rules,
        cube="nocube" not in rules,
        variant=_variant(root),
        may_be_cut_off=False,
        started_at=moment(root.text("DT")),
        tags=kept_tags((tag, root.text(name)) for tag, name in TAG_PROPERTIES.items()),
    )
    transcript.games = [_game(transcript, nodes) for nodes in trees]
    return transcript


def _main_lines(text: str) -> Iterator[list[_Node]]:
    """The nodes of each top-level tree, following its first variation wherever it branches."""
    nodes: list[_Node] = []
    values: list[str] | None = None
    depth = 0
    on_main_line = False
    line, counted = 1, 0
    found = MARKER.search(text)
    position = found.start() if found else len(text)
    while token := _TOKEN.match(text, position):
        position = token.end()
        line += text.count("\n", counted, token.start("token"))
        counted = token.start("token")
        if token["mark"] == "(":
            if depth == 0:
                nodes, on_main_line = [], True
            depth += 1
        elif depth == 0:
            continue  # text between games
        elif token["mark"] == ")" and nodes:
            depth, on_main_line = depth - 1, False
            if depth == 0:
                yield nodes
        elif token["mark"] == ";":
            values = None
            if on_main_line:
                nodes.append(_Node(line, {}))
        elif token["name"] and nodes:
            name = token["name"].upper()
            values = nodes[-1].properties.setdefault(name, []) if on_main_line else []
        elif token["value"] is not None and values is not None:
            values.append(re.sub(r"\\(?:\n|(.))", r"\1", token["value"]))
        else:
            shown = quoted(text[counted : counted + 20])
            raise MatchFileError(
                Sentence("Cannot read {text}; the SGF is cut off or damaged.", text=shown), line
            )
    if depth:
        raise MatchFileError(Sentence("The file is cut off: a game's ')' is missing."), line)


def _rules(root: _Node) -> set[str]:
    if root.text("GM") != "6":
        raise MatchFileError(Sentence("This SGF is not of backgammon, which is GM[6]."), root.line)
    rules = {rule.strip() for rule in root.text("RU").lower().split(":")}
    if unknown := rules - _KNOWN_RULES - _VARIANTS.keys():
        raise MatchFileError(
            Sentence("The variant {text} is not supported.", text=quoted(min(unknown))), root.line
        )
    return rules


def _variant(root: _Node) -> Variant:
    rules = _rules(root)
    return next((each for name, each in _VARIANTS.items() if name in rules), Variant.STANDARD)


def _game(transcript: Transcript, nodes: list[_Node]) -> GameText:
    root = nodes[0]
    if _variant(root) is not transcript.variant:
        raise MatchFileError(Sentence("This game is of another variant than the first."), root.line)
    names = player_names(root.text("PW"), root.text("PB"))
    is_named = root.text("PW") or root.text("PB")
    white = int(bool(is_named) and is_swapped(transcript.players, names, root.line))
    info = root.match_info()
    scores = info.get("ws", 0), info.get("bs", 0)
    game = GameText(
        root.line, (scores[white], scores[1 - white]) if info.keys() & {"ws", "bs"} else None
    )
    if root.text("CV") not in ("", *_AUTO_DOUBLES):
        raise MatchFileError(
            Sentence("{text} is not a cube value.", text=quoted(root.text("CV"))), root.line
        )
    game.auto_doubles = _AUTO_DOUBLES.get(root.text("CV"), 0)
    if result := _RESULT.fullmatch(root.text("RE").upper()):
        points = int(result[2]) if result[2] else None
        on_time_or_forfeit = result[3].startswith(("T", "F"))
        game.claim = Claim(root.line, COLOURS.index(result[1]) ^ white, points, on_time_or_forfeit)
    game.forfeit = forfeit_named(root.text("GC").removeprefix(FORFEIT_COMMENT))
    _read_moves(game, nodes, white)
    return game


def _read_moves(game: GameText, nodes: list[_Node], white: Seat) -> None:
    resignation: Claim | None = None
    for node in nodes:
        if node.properties.keys() & {"AE", "AW", "AB", "CP"} or (
            node is not nodes[0] and node.text("CV")
        ):
            raise MatchFileError(
                Sentence("Games from a set-up position are not supported."), node.line
            )
        for colour, letter in enumerate(COLOURS):
            for value in node.properties.get(letter, []):
                seat, word = colour ^ white, value.strip().lower()
                # Gibbon writes a resignation and its answer as moves.
                if offered := _RESIGNATION.fullmatch(word):
                    resignation = Claim(node.line, 1 - seat, int(offered[1] or 0) or None)
                elif resignation and word in ("accept", "reject"):
                    if word == "accept" and not (game.claim and game.claim.points):
                        game.claim = resignation
                    resignation = None
                else:
                    game.notes.append(_note(node.line, colour, seat, value))
    game.notes += _unplayed_roll(nodes[-1], white)


def _note(line: int, colour: int, seat: Seat, value: str) -> Note:
    text, value = f"{COLOURS[colour]}[{value}]", value.strip().lower()
    if value in _VERBS:
        return Note(line, text, seat, _VERBS[value])
    play = _PLAY.fullmatch(value)
    if play is None:
        raise MatchFileError(Sentence("Cannot read the move {text}.", text=quoted(text)), line)
    points = [POINT_LETTERS[colour].index(letter) for letter in play[3]]
    segments = [Segment(*step) for step in zip(points[::2], points[1::2], strict=True)]
    dice = int(play[1]), int(play[2])
    return Note(line, text, seat, Verb.ROLL, dice, segments, is_blank=not segments)


def _unplayed_roll(last: _Node, white: Seat) -> list[Note]:
    letter = last.text("PL").upper()
    if letter not in tuple(COLOURS) or not last.text("DI") or letter in last.properties:
        return []
    colour = COLOURS.index(letter)
    return [_note(last.line, colour, colour ^ white, last.text("DI"))._replace(segments=None)]
