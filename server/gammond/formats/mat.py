"""Writing Jellyfish `.mat`, the two-column match file that every backgammon program reads."""

from collections.abc import Iterator, Sequence

from gammond.formats.sheets import Answer, Offer, Sheet, Turn, sheets_for_export
from gammond.rules.game import with_seat
from gammond.rules.journal import MatchLog
from gammond.rules.terms import Seat
from gammond.rules.variants.names import Variant

FORFEIT_TAG = "Forfeit"
FORFEIT_GAME_TAG = "ForfeitGame"
FINAL_SCORE_TAG = "FinalScore"
NO_ROLL_TAG = "NoRoll"
UNFINISHED_TAG = "Unfinished"
AUTO_DOUBLES_TAG = "AutoDoubles"
OWN_TAGS = (
    FORFEIT_TAG,
    FORFEIT_GAME_TAG,
    FINAL_SCORE_TAG,
    NO_ROLL_TAG,
    UNFINISHED_TAG,
    AUTO_DOUBLES_TAG,
)
VARIATIONS = {
    Variant.STANDARD: "Backgammon",
    Variant.NACKGAMMON: "NackGammon",
    Variant.HYPERGAMMON: "HyperGammon (3)",
}
_LEFT_WIDTH = 32
_SHORTEST_ROW = 16
"""GNU Backgammon 1.07 reads past the end of a shorter row, into the row before."""
_STAND_IN_ROLL = "21: ????"
"""GNU Backgammon ignores the result of a game that has no roll."""


def format_mat(log: MatchLog) -> str:
    """The match as a `.mat` file, with seat 0 on the left."""
    sheets = sheets_for_export(log)
    closing = _closing_game(sheets[-1]) if log.terms.unlimited and sheets else None
    tags = list(_tags(log, sheets))
    if closing:
        tags.append((FINAL_SCORE_TAG, f"{closing.score[0]}-{closing.score[1]}"))
        sheets.append(closing)
    lines = [f'; [{name} "{_one_line(value)}"]' for name, value in tags]
    lines += ["", f" {log.terms.length} point match"]
    # Readers split the heading at its colons.
    names = [_one_line(name).replace(":", "_") for name in log.players]
    for number, sheet in enumerate(sheets, 1):
        left, right = (
            f"{name} : {points}" for name, points in zip(names, sheet.score, strict=True)
        )
        lines += ["", f" Game {number}", f" {left:<{_LEFT_WIDTH + 4}}  {right}", *_rows(sheet)]
    return "\n".join(lines) + "\n"


def _closing_game(last: Sheet) -> Sheet | None:
    """An empty game, for its heading, where readers would miscount a session's last game.

    GNU Backgammon knows no automatic doubles here, and assumes the Jacoby rule.
    """
    is_undoubled_gammon = last.cube == 1 and last.points > 1
    if last.winner is None or not (last.auto_doubles or is_undoubled_gammon):
        return None
    points = last.score[last.winner] + last.points
    return Sheet(last.number + 1, with_seat(last.score, last.winner, points))


def _one_line(text: str) -> str:
    return " ".join(text.replace('"', "'").split())


def _tags(log: MatchLog, sheets: Sequence[Sheet]) -> Iterator[tuple[str, str]]:
    terms = log.terms
    if log.id is not None and "Site" not in log.tags:
        yield from (("Site", "gammond"), ("Match ID", str(log.id)))
    yield from ((name, log.tags[name]) for name in ("Site", "Event", "Round") if name in log.tags)
    yield from (("Player 1", log.players[0]), ("Player 2", log.players[1]))
    if log.started_at:
        yield "EventDate", f"{log.started_at:%Y.%m.%d}"
        yield "EventTime", f"{log.started_at:%H.%M}"
    yield "Variation", VARIATIONS[terms.variant]
    money_rules = {"Jacoby": terms.jacoby, "Beaver": terms.redoubles > 0}
    rules = money_rules if terms.unlimited else {"Crawford": terms.crawford}
    yield from ((name, "On" if on else "Off") for name, on in rules.items())
    if not terms.cube:
        yield "CubeLimit", "1"
    doubled = [f"{n}:{s.auto_doubles}" for n, s in enumerate(sheets, 1) if s.auto_doubles]
    if doubled:
        yield AUTO_DOUBLES_TAG, " ".join(doubled)
    for number, sheet in enumerate(sheets, 1):
        if sheet.forfeited:
            yield FORFEIT_TAG, str(sheet.ending)
            yield FORFEIT_GAME_TAG, str(number)
    if unrolled := [str(n) for n, sheet in enumerate(sheets, 1) if _was_won_without_a_roll(sheet)]:
        yield NO_ROLL_TAG, " ".join(unrolled)
    if sheets and sheets[-1].winner is None:
        yield UNFINISHED_TAG, "Yes"


def _was_won_without_a_roll(sheet: Sheet) -> bool:
    return sheet.winner is not None and not sheet.rows


def _rows(sheet: Sheet) -> Iterator[str]:
    rows: list[list[str]] = []
    previous = 1
    cells = [(0, _STAND_IN_ROLL)] if _was_won_without_a_roll(sheet) else _cells(sheet.rows)
    for seat, cell in cells:
        if seat <= previous:
            rows.append(["", ""])
        rows[-1][seat], previous = cell, seat
    shares_row = sheet.winner == 1 and previous == 0
    if shares_row:
        rows[-1][1] = _result(sheet)
    for number, (left, right) in enumerate(rows, 1):
        yield f"{number:3}) {left:<{_LEFT_WIDTH}}  {right}".rstrip().ljust(_SHORTEST_ROW)
    if sheet.winner is not None and not shares_row:
        yield " " * (5 + sheet.winner * (_LEFT_WIDTH + 2)) + _result(sheet)


def _cells(rows: Sequence[Turn | Offer | Answer]) -> Iterator[tuple[Seat, str]]:
    """Other programs let the doubler's roll stand for taking a beaver, and refuse any other
    answer to `Beavers` but a raccoon. A beaver answered otherwise is written as a double."""
    implied_take = None
    for index, row in enumerate(rows):
        match row, rows[index + 1 : index + 3]:
            case Turn(seat, position, (high, low), play), _:
                steps = zip(play or (), position.hits(play or ()), strict=True)
                words = [f"{start}/{end}{'*' * hit}" for (start, end), hit in steps]
                yield seat, f"{high}{low}: {'????' if play is None else ' '.join(words)}"
            case Offer(seat, value, 1), [Answer(takes=True), Turn()] | [Offer(), *_]:
                implied_take = index + 1
                yield seat, f" Beavers => {value}"
            case Offer(seat, value, redoubles), _:
                yield seat, f" {'Raccoons' if redoubles == 2 else 'Doubles'} => {value}"
            case Answer(seat, takes), _ if index != implied_take:
                yield seat, " Takes" if takes else " Drops"


def _result(sheet: Sheet) -> str:
    points = "1 point" if sheet.points == 1 else f"{sheet.points} points"
    return f" Wins {points}" + " and the match" * sheet.ends_match
