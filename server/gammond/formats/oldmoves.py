"""Writing the listing that FIBS's `oldmoves` command prints."""

from collections.abc import Iterator

from gammond.formats.absolute import Colour, colour_of, format_steps
from gammond.formats.positions import first_state
from gammond.formats.sheets import Answer, Offer, Sheet, Turn, sheets_of
from gammond.formats.xgid import format_xgid
from gammond.rules.actions import Ending
from gammond.rules.journal import MatchLog
from gammond.rules.terms import SEATS, Seat


def format_oldmoves(log: MatchLog, first_o_seat: Seat, *, last_only: bool = False) -> list[str]:
    """The lines for every game, or for the last one, with a blank line between games."""
    sheets = sheets_of(log)
    lines = []
    for sheet in sheets[-1:] if last_only else sheets:
        lines += ["", *_game(log, sheet, first_o_seat)]
    return lines[1:]


def _game(log: MatchLog, sheet: Sheet, first_o_seat: Seat) -> Iterator[str]:
    colours = [colour_of(seat, first_o_seat, sheet.number) for seat in SEATS]
    x, o = colours.index(Colour.X), colours.index(Colour.O)
    length = "an unlimited" if log.terms.unlimited else f"a {log.terms.length} point"
    yield f"Score is {sheet.score[x]}-{sheet.score[o]} in {length} match."
    yield f"{log.players[x]} is X - {log.players[o]} is O"
    if log.terms.setup and sheet.number == 1:
        yield f"From the set position {format_xgid(first_state(log.terms))}"
    for row in sheet.rows:
        colour = colours[row.seat]
        match row:
            case Turn(_, _, (high, low), play) if play is not None:
                steps = format_steps(play, colour) or "can't move"
                yield f"{colour.name}: ({high} {low}) {steps}"
            case Offer():
                yield f"{colour.name}: doubles"
            case Answer(_, takes):
                yield f"{colour.name}: {'accepts' if takes else 'rejects'}"
    if sheet.winner is not None:
        if sheet.ending is Ending.RESIGNED:
            yield f"{colours[1 - sheet.winner].name}: wants to resign"
        yield f"{colours[sheet.winner].name}: wins"
