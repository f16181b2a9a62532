"""Writing GNU Backgammon's SGF. White is seat 0."""

import re
from collections.abc import Iterator

from gammond.formats.sheets import PLAYED_ENDINGS, Answer, Offer, Sheet, Turn, sheets_for_export
from gammond.rules.journal import MatchLog
from gammond.rules.terms import Terms
from gammond.rules.variants.names import Variant

COLOURS = "WB"
POINT_LETTERS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
"""For each seat, the letter of each of its own points, from off to the bar."""
TAG_PROPERTIES = {"Site": "PC", "Event": "EV", "Round": "RO"}
FORFEIT_COMMENT = "Forfeit: "
VARIANT_RULES = {Variant.NACKGAMMON: "Nackgammon", Variant.HYPERGAMMON: "Hypergammon3"}


def format_sgf(log: MatchLog) -> str:
    """The match as an SGF collection, one game tree for each game."""
    sheets = sheets_for_export(log) or [Sheet(1, log.terms.head_start)]
    return "".join(
        "(;" + "\n;".join(["".join(_root(log, sheet, index)), *map(_node, sheet.rows)]) + ")\n"
        for index, sheet in enumerate(sheets)
    )


def _root(log: MatchLog, sheet: Sheet, index: int) -> Iterator[str]:
    white, black = sheet.score
    yield "FF[4]GM[6]CA[UTF-8]AP[gammond:1]"
    yield f"MI[length:{log.terms.length}][game:{index}][ws:{white}][bs:{black}]"
    yield f"PW[{_escaped(log.players[0])}]PB[{_escaped(log.players[1])}]"
    if index == 0:
        yield from (
            f"{key}[{_escaped(log.tags[tag])}]"
            for tag, key in TAG_PROPERTIES.items()
            if tag in log.tags
        )
        if log.started_at:
            yield f"DT[{log.started_at:%Y-%m-%d}]"
    if rules := _rules(log.terms, sheet):
        yield f"RU[{rules}]"
    if sheet.auto_doubles:
        yield f"CV[{2**sheet.auto_doubles}]"
    if sheet.winner is not None:
        resigned = "R" * (sheet.ending not in PLAYED_ENDINGS)
        yield f"RE[{COLOURS[sheet.winner]}+{sheet.points}{resigned}]"
    if sheet.forfeited:
        yield f"GC[{FORFEIT_COMMENT}{sheet.ending}]"


def _rules(terms: Terms, sheet: Sheet) -> str:
    rules = {
        "NoCube": not terms.cube,
        "Crawford": terms.crawford and not terms.unlimited,
        "CrawfordGame": sheet.crawford,
        "Jacoby": terms.jacoby,
        **{name: variant is terms.variant for variant, name in VARIANT_RULES.items()},
    }
    return ":".join(name for name, applies in rules.items() if applies)


def _node(row: Turn | Offer | Answer) -> str:
    colour, letters = COLOURS[row.seat], POINT_LETTERS[row.seat]
    if isinstance(row, Offer):
        return f"{colour}[double]"
    if isinstance(row, Answer):
        return f"{colour}[{'take' if row.takes else 'drop'}]"
    dice = f"{row.dice[0]}{row.dice[1]}"
    if row.play is None:
        return f"PL[{colour}]DI[{dice}]"
    return f"{colour}[{dice}{''.join(letters[start] + letters[end] for start, end in row.play)}]"


def _escaped(text: str) -> str:
    return re.sub(r"([\\\]])", r"\\\1", " ".join(text.split()))
