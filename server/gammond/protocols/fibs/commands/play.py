"""Playing a game. The answer to an action is the table's update."""

import re

from gammond.formats.absolute import Colour, colour_of, format_steps, parse_board_play
from gammond.formats.notation import (
    NotationError,
    UnreadablePlay,
    format_turn,
    parse_segments,
    resolve_turn,
)
from gammond.gateway.session import Feed
from gammond.model import commands
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import command, complete
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.refusals import Wordings
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.plays import greedy_bearoff
from gammond.rules.position import BAR, OFF, Level, Play

_POINTS = {
    colour: {"bar": BAR, "off": OFF} | {str(point): colour.own(point) for point in range(BAR + 1)}
    for colour in Colour
}
_ORDINALS = ("first", "second", "third", "fourth")
_LEVELS = {"normal": Level.SINGLE, "gammon": Level.GAMMON, "backgammon": Level.BACKGAMMON}
_LEVELS_UP_TO = {
    Level.SINGLE: "'n' (normal)",
    Level.GAMMON: "'n' (normal) or 'g' (gammon)",
    Level.BACKGAMMON: "'n' (normal), 'g' (gammon) or 'b' (backgammon)",
}
_LEGAL_WORDS = "legal words are 'bar', 'home', 'off', 'b', 'h' and 'o'."
_BAD_PLAYS = {
    Fault.TOO_FEW_STEPS: "** You must give {number} moves.",
    Fault.TOO_MANY_STEPS: "** Please don't give more than {number} moves.",
    Fault.MUST_ENTER: "** You have to remove pieces from the bar in your {nth} move.",
    Fault.NO_CHECKER: "** You can't move from {point} in your {nth} move.",
    Fault.BLOCKED: "** You can't move to {point} in your {nth} move.",
    Fault.WRONG_DISTANCE: "** You can't move {number} points in your {nth} move.",
    Fault.NOT_ALL_HOME: "** You can't move home in your {nth} move.",
    Fault.CANNOT_BEAR_OFF: "** You can't remove this piece in your {nth} move.",
    Fault.LARGER_DIE: "** You can't move {number} points in your {nth} move. Use the larger die.",
}
_NOT_YOUR_ROLL = "** It's not your turn to roll the dice."
_NOT_YOUR_MOVE: Wordings = dict.fromkeys(
    [Fault.NOT_YOUR_TURN, Fault.MUST_ANSWER_CUBE, Fault.NO_GAME], "** It's not your turn to move."
)
_NOTHING_OFFERED = "** {opponent} didn't double or resign."


@command(
    "roll",
    in_fibs=True,
    refusals=dict.fromkeys(
        [Fault.NOT_YOUR_TURN, Fault.MUST_ANSWER_CUBE, Fault.NO_GAME], _NOT_YOUR_ROLL
    ),
)
async def roll(connection: TextConnection, arguments: str) -> None:
    """Roll the dice.

    When you cannot double, the server rolls for you.
    """
    await connection.play(commands.Roll())


@command("move", "FROM-TO ...", in_fibs=True, refusals=_NOT_YOUR_MOVE)
async def move(connection: TextConnection, arguments: str) -> Reply:
    """Play your whole roll.

    The word 'move' may be left out. Each of these is a play:
      8/5 6/5     24/13     bar/22* 13/11     6/off 5/off     13/7(2)
      m 8-5 6-5   8 5 6 5   m b-22 13-11      m 6-o 5-o
    Use the numbers on the board, or count from your own side, 24 down to 1.
    Steps may come in any order. 'moves' lists what you can play.
    """
    table = connection.me.table()
    colour = _colour(connection, table)
    if steps := _plain_steps(arguments, colour):
        try:
            await connection.play(commands.Move(steps))
        except IllegalAction as error:
            # These may be legal when read as players write.
            if error.fault not in _BAD_PLAYS and not table.info.terms.is_variant:
                raise
        else:
            return None
    turn = connection.me.roll_to_play(table)
    try:
        if table.info.terms.is_variant:
            steps = resolve_turn(parse_segments(arguments), turn)
        else:
            steps = parse_board_play(arguments, turn.layout.position, turn.dice, colour)
    except IllegalAction as error:
        if error.fault not in _BAD_PLAYS:
            raise
        return _bad_play(error, arguments, colour)
    except NotationError as error:
        if isinstance(error, UnreadablePlay) and error.text.isalpha():
            return f"** {_ordinal(error.index)} move: {_LEGAL_WORDS}"
        return f"** {error}"
    await connection.play(commands.Move(steps))
    return None


@command("moves", refusals=_NOT_YOUR_MOVE)
async def moves(connection: TextConnection, arguments: str) -> Reply:
    """List the plays that your roll allows.

    Each is shown in the board's numbers, and as counted from your own side.
    """
    table = connection.me.table()
    turn = connection.me.roll_to_play(table)
    colour, dice = _colour(connection, table), turn.dice
    legal = sorted(turn.plays(), reverse=True)
    rows = [f"  m {format_steps(each, colour):29} {format_turn(turn, each)}" for each in legal]
    return [f"Your plays with {dice[0]} and {dice[1]}:", *rows]


@command("off", in_fibs=True, refusals=_NOT_YOUR_MOVE)
async def off(connection: TextConnection, arguments: str) -> Reply:
    """Bear a checker off with every die, if you can."""
    turn = connection.me.roll_to_play(connection.me.table())
    steps = greedy_bearoff(race, turn.dice) if (race := turn.race()) else None
    if steps is None:
        return "** 'off' needs a race in which every die bears a checker off. Type your move."
    await connection.play(commands.Move(steps))
    return None


@command(
    "double",
    in_fibs=True,
    refusals={
        Fault.ALREADY_ROLLED: "** You can only double before you roll the dice.",
        Fault.NOT_YOUR_TURN: "** Please wait until {opponent} has moved.",
        Fault.MUST_ANSWER_CUBE: "** It's not your turn to double.",
    },
)
async def double(connection: TextConnection, arguments: str) -> None:
    """Offer to double the stakes, before you roll."""
    await connection.play(commands.Double())


@command("accept", in_fibs=True, refusals={Fault.NO_GAME: _NOTHING_OFFERED})
async def accept(connection: TextConnection, arguments: str) -> None:
    """Take a double, or accept a resignation."""
    await connection.play(commands.Accept())


@command(
    "reject",
    in_fibs=True,
    refusals={
        Reason.NOT_PLAYING: "** You're not playing, so you can't give up.",
        Fault.NO_GAME: _NOTHING_OFFERED,
    },
)
async def reject(connection: TextConnection, arguments: str) -> None:
    """Drop a double and lose the game, or refuse a resignation."""
    await connection.play(commands.Reject())


@command("redouble", in_fibs=True)
async def redouble(connection: TextConnection, arguments: str) -> None:
    """Take a double and at once offer twice as much.

    Only in an unlimited match whose terms allow it: see 'set' and 'help terms'.
    """
    await connection.play(commands.Redouble())


async def _named_redouble(connection: TextConnection, place: int) -> Reply:
    game = connection.me.table().match.game_in_play
    if game and game.offer and game.offer.redoubles != place:
        return f"** That is the name of the {_ordinal(place)} redouble only. Type 'redouble'."
    await connection.play(commands.Redouble())
    return None


@command("beaver", in_fibs=True)
async def beaver(connection: TextConnection, arguments: str) -> Reply:
    """Redouble in answer to a double."""
    return await _named_redouble(connection, 0)


@command("raccoon", in_fibs=True)
async def raccoon(connection: TextConnection, arguments: str) -> Reply:
    """Redouble in answer to a beaver."""
    return await _named_redouble(connection, 1)


@command("otter", in_fibs=True)
async def otter(connection: TextConnection, arguments: str) -> Reply:
    """Redouble in answer to a raccoon."""
    return await _named_redouble(connection, 2)


@command(
    "resign",
    "n|g|b",
    in_fibs=True,
    refusals={Fault.AWAITING_RESIGNATION_ANSWER: "** You already did that."},
)
async def resign(connection: TextConnection, arguments: str) -> Reply:
    """Offer to lose a normal game, a gammon or a backgammon."""
    game = connection.me.table().match.game  # "not playing" comes before any word about the level
    level = complete(arguments, _LEVELS)
    if level is None:
        highest = game.rules.highest_level if game else Level.BACKGAMMON
        return f"** Type {_LEVELS_UP_TO[highest]} after resign."
    await connection.play(commands.Resign(_LEVELS[level]))
    return None


@command("leave", in_fibs=True, refusals={Reason.NOT_PLAYING: "** Error: No one to leave."})
async def leave(connection: TextConnection, arguments: str) -> Reply:
    """Stop playing, and save the match.

    Resume it with 'invite NAME'. If you never do, you lose it: see 'help saved'.
    A correspondence match is only closed, and goes on.
    """
    opened = connection.me.opened
    await connection.leave_table()
    return f"** You close correspondence match {opened.info.id}." if opened else None


def _plain_steps(typed: str, colour: Colour) -> Play:
    """The quick way for programs, which send one pair for each die; empty for anything else."""
    try:
        points = map(_POINTS[colour].__getitem__, typed.replace("-", " ").split())
        return tuple(zip(points, points, strict=True))
    except (KeyError, ValueError):
        return ()


def _colour(connection: TextConnection, table: Feed) -> Colour:
    assert table.match.game is not None
    info, game = table.info, table.match.game
    if game.extra:
        return Colour.O
    return colour_of(info.seat_of(connection.me.id), info.first_o, game.number)


def _ordinal(index: int) -> str:
    return _ORDINALS[min(index, len(_ORDINALS) - 1)]


def _bad_play(error: IllegalAction, typed: str, colour: Colour) -> str:
    """The point is named in the board's numbers, unless the player counted from their own side."""
    numbers = re.findall(r"[0-9]+", typed)
    own, on_board = str(error.number), str(colour.absolute(error.number))
    point = own if own in numbers and on_board not in numbers else on_board
    return _BAD_PLAYS[error.fault].format(
        number=error.number, point="bar" if error.number == BAR else point, nth=_ordinal(error.step)
    )
