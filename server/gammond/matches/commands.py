"""From a player's command to the action of the rules that it stands for."""

from typing import assert_never

from gammond.formats.journal import seat_of
from gammond.model import commands
from gammond.model.commands import Command
from gammond.rules import actions, dice
from gammond.rules.actions import Action, Ending
from gammond.rules.game import Game, Resignation
from gammond.rules.journal import Entry
from gammond.rules.match import Match
from gammond.rules.position import Dice, Level
from gammond.rules.terms import Seat, Terms

_WITH_AND_WITHOUT_RESIGNATION = [
    Match.start(Terms(1))._replace(game=Game(resignation=offer))
    for offer in (Resignation(0, Level.SINGLE), None)
]
"""Nothing else in a match decides which kind of action a command stands for."""


def action_for(command: Command, seat: Seat, match: Match, seed: bytes) -> Action:
    """Whether the action is legal is for the rules to say."""
    game = match.game or Game()
    match command:
        case commands.Move():
            return actions.Move(seat, command.play)
        case commands.Roll():
            return actions.Roll(seat, next_dice(seed, game))
        case commands.Choose(die):
            return actions.Choose(seat, die)
        case commands.Double():
            return actions.Double(seat)
        case commands.Redouble():
            return actions.Redouble(seat)
        case commands.Accept():
            return actions.AcceptResignation(seat) if game.resignation else actions.Take(seat)
        case commands.Reject():
            return actions.RejectResignation(seat) if game.resignation else actions.Drop(seat)
        case commands.Resign(level):
            return actions.Resign(seat, level)
        case commands.NextGame():
            return actions.Ready(seat)
        case commands.AddNonce(nonce):
            return actions.AddNonce(seat, nonce)
        case commands.Concede():
            return actions.Forfeit(seat, Ending.CONCEDED)
        case commands.EndSession():
            return actions.EndSession(seat)
        case _:
            assert_never(command)


def was_given(command: Command, seat: Seat, entry: Entry) -> bool:
    """Whether a row of the journal comes from such a command by that player."""
    action = entry.action
    if entry.automatic or seat_of(action) != seat:
        return False
    meant = [action_for(command, seat, match, b"") for match in _WITH_AND_WITHOUT_RESIGNATION]
    if isinstance(action, actions.Forfeit):  # the clock and the staff cause these too
        return action in meant
    return type(action) in map(type, meant)


def next_dice(seed: bytes, game: Game) -> Dice:
    return dice.roll(seed, game.rolls, game.nonces)
