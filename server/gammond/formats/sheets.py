"""A match reduced to what a score sheet holds, which is what other programs' formats can say."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.game import Game, GameResult, with_seat
from gammond.rules.journal import MatchLog, Transition
from gammond.rules.plays import legal_plays
from gammond.rules.position import OFF, Dice, Level, Play, Position, rearmost
from gammond.rules.terms import Seat, Terms
from gammond.rules.variants.names import Variant
from gammond.runtime.sentences import Sentence

PLAYED_ENDINGS = (Ending.BORNE_OFF, Ending.DROPPED)
_IN_FILES = (Variant.STANDARD, Variant.NACKGAMMON, Variant.HYPERGAMMON)


class NotExportable(ValueError):
    """The format cannot say what happened in the match."""


class Turn(NamedTuple):
    seat: Seat
    position: Position
    dice: Dice
    """The higher die first."""
    play: Play | None
    """None for a roll that was never played."""


class Offer(NamedTuple):
    seat: Seat
    value: int
    redoubles: int


class Answer(NamedTuple):
    seat: Seat
    takes: bool


@dataclass(slots=True)
class Sheet:
    """One game."""

    number: int
    score: tuple[int, int]
    """Before the game."""
    crawford: bool = False
    auto_doubles: int = 0
    rows: list[Turn | Offer | Answer] = field(default_factory=list)
    winner: Seat | None = None
    points: int = 0
    ending: Ending | None = None
    cube: int = 1
    """Its value at the end."""
    ends_match: bool = False
    forfeited: bool = False


def sheets_of(log: MatchLog) -> list[Sheet]:
    """The games that count. A forfeit between games gets a sheet of its own, with no rows."""
    sheets: list[Sheet] = []
    for transition in log.replay():
        action, before, after = transition.action, transition.before, transition.after
        if isinstance(action, actions.StartGame) and after.game:
            sheets.append(Sheet(after.game.number, after.score, after.game.crawford))
            if after.game.dice:  # of a set position
                _write_roll(sheets[-1], after.game)
        elif isinstance(action, actions.VoidGame):
            sheets.pop()
        elif before.game_in_play:
            _write_down(sheets[-1], transition)
        elif isinstance(action, actions.Forfeit):
            winner = 1 - action.seat
            points = after.score[winner] - before.score[winner]
            if points:
                number = before.game.number + 1 if before.game else 1
                sheets.append(_empty_sheet(sheets, log.terms, number, before.score))
                _close(
                    sheets[-1], GameResult(winner, points, Level.SINGLE, action.ending), transition
                )
    return sheets


def require_usual_start(terms: Terms) -> None:
    if terms.variant not in _IN_FILES:
        raise NotExportable(Sentence("That format cannot hold this variant. The JSON record can."))
    if terms.setup:
        raise NotExportable(
            Sentence("This match began from a set position, which only JSON can record.")
        )


def is_exportable(terms: Terms) -> bool:
    return terms.variant in _IN_FILES and not terms.setup


def sheets_for_export(log: MatchLog) -> list[Sheet]:
    """The sheets, with a forfeit spread over as many resigned games as it takes to score it.

    Other programs count no game as more than a backgammon, so a forfeit written as one game
    could leave the loser ahead. Raises `NotExportable`.
    """
    require_usual_start(log.terms)
    sheets = sheets_of(log)
    while sheets and (last := sheets[-1]).winner is not None:
        scored = last.cube * min(max(last.points // last.cube, Level.SINGLE), Level.BACKGAMMON)
        if scored >= last.points:
            break
        sheets[-1] = replace(last, points=scored, ends_match=False)
        score = with_seat(last.score, last.winner, last.score[last.winner] + scored)
        rest = _empty_sheet(sheets, log.terms, last.number + 1, score)
        rest.winner, rest.points, rest.ending = last.winner, last.points - scored, last.ending
        rest.ends_match = True
        sheets.append(rest)
    return sheets


def _empty_sheet(earlier: list[Sheet], terms: Terms, number: int, score: tuple[int, int]) -> Sheet:
    one_away = score.count(terms.length - 1) == 1
    crawford = terms.crawford and terms.cube and one_away and not any(s.crawford for s in earlier)
    return Sheet(number, score, crawford)


def _write_down(sheet: Sheet, transition: Transition) -> None:
    game = transition.after.game
    assert game is not None
    match transition.action:
        case actions.OpeningRoll() | actions.Roll() | actions.Choose():
            _write_roll(sheet, game)
        case actions.Move(_, play) if isinstance(rolled := sheet.rows[-1], Turn):
            sheet.rows[-1] = rolled._replace(play=play)
        case actions.Double() | actions.Redouble() if game.offer:
            sheet.rows.append(Offer(*game.offer))
        case actions.Take(seat) | actions.Drop(seat) as answer:
            sheet.rows.append(Answer(seat, isinstance(answer, actions.Take)))
    sheet.cube = game.cube.value
    if game.result and game.result.winner is not None:
        _close(sheet, game.result, transition)


def _write_roll(sheet: Sheet, game: Game) -> None:
    if game.dice:
        dice = max(game.dice), min(game.dice)
        sheet.rows.append(Turn(game.turn, game.position(game.turn), dice, None))
    else:
        sheet.auto_doubles = game.cube.value.bit_length() - 1


def _close(sheet: Sheet, result: GameResult, transition: Transition) -> None:
    sheet.winner, sheet.points, sheet.ending = result.winner, result.points, result.ending
    sheet.ends_match = transition.after.outcome is not None
    sheet.forfeited = isinstance(transition.action, actions.Forfeit)
    # Given an unplayed roll that bears off the last checker, readers play it and rescore the game.
    match sheet.rows:
        case [*_, Turn(_, position, dice, None)] if finishing_play(position, dice):
            sheet.rows.pop()


def finishing_play(position: Position, dice: Dice) -> Play | None:
    """A play that bears off every checker left, if the roll has one."""
    plays = legal_plays(position, dice).items()
    return next((play for after, play in plays if rearmost(after.mover) == OFF), None)
