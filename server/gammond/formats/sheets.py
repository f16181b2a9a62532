"""A match reduced to what a score sheet holds, which is what other programs' formats can say."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.game import Game, GameResult
from gammond.rules.journal import MatchLog, Transition
from gammond.rules.plays import legal_plays
from gammond.rules.position import CHECKERS, OFF, Dice, Level, Play, Position
from gammond.rules.terms import Seat

PLAYED_ENDINGS = (Ending.BORNE_OFF, Ending.DROPPED)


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
    ends_match: bool = False
    forfeited: bool = False


def sheets_of(log: MatchLog) -> list[Sheet]:
    """The games that count. A forfeit between games gets a sheet of its own, with no rows."""
    sheets: list[Sheet] = []
    for transition in log.replay():
        action, before, after = transition.action, transition.before, transition.after
        if isinstance(action, actions.StartGame) and after.game:
            sheets.append(Sheet(after.game.number, after.score, after.game.crawford))
        elif isinstance(action, actions.VoidGame):
            sheets.pop()
        elif before.game_in_play:
            _write_down(sheets[-1], transition)
        elif isinstance(action, actions.Forfeit):
            winner = 1 - action.seat
            points = after.score[winner] - before.score[winner]
            if points:
                sheets.append(Sheet(before.game.number + 1 if before.game else 1, before.score))
                _close(
                    sheets[-1], GameResult(winner, points, Level.SINGLE, action.ending), transition
                )
    return sheets


def _write_down(sheet: Sheet, transition: Transition) -> None:
    game = transition.after.game
    assert game is not None
    match transition.action:
        case actions.OpeningRoll() | actions.Roll():
            _write_roll(sheet, game)
        case actions.Move(_, play) if isinstance(rolled := sheet.rows[-1], Turn):
            sheet.rows[-1] = rolled._replace(play=play)
        case actions.Double() | actions.Redouble() if game.offer:
            sheet.rows.append(Offer(*game.offer))
        case actions.Take(seat) | actions.Drop(seat) as answer:
            sheet.rows.append(Answer(seat, isinstance(answer, actions.Take)))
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
    return next((play for after, play in plays if after.mover[OFF] == CHECKERS), None)
