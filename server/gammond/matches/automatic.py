"""What follows from an action by itself: the next game, and what the server does for a player."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from gammond.matches.commands import next_dice
from gammond.model.accounts import Player
from gammond.model.preferences import Preferences
from gammond.rules import actions, dice
from gammond.rules.actions import Action
from gammond.rules.game import Game, Phase
from gammond.rules.journal import Automatic, Entry, Transition
from gammond.rules.match import Match, apply
from gammond.rules.plays import greedy_bearoff, plain_bearoff
from gammond.rules.position import Play


class Unfolded(NamedTuple):
    transitions: list[Transition]
    seeds: dict[int, bytes]
    """For the games that start, by number."""


def new_seed() -> bytes:
    return secrets.token_bytes(dice.SEED_BYTES)


def unfold(
    entry: Entry, match: Match, seq: int, seed: bytes, players: Sequence[Player]
) -> Unfolded:
    """`entry`, applied to the match at `seq`, and every automatic action after it."""
    transitions: list[Transition] = []
    seeds: dict[int, bytes] = {}
    while True:
        before, match = match, apply(match, entry.action, entry.charged_ms)
        transitions.append(Transition(seq + len(transitions) + 1, entry, before, match))
        game = match.game
        if match.adjournment or match.outcome or game is None:
            break
        if isinstance(entry.action, actions.StartGame):
            seeds[game.number] = seed
        if not game.result:
            unasked = _unasked(match, game, seed, players[game.turn].preferences)
        elif (
            all(match.ready)
            or match.terms.correspondence
            or isinstance(entry.action, actions.Resume)
        ):
            seed = new_seed()
            unasked = actions.StartGame(dice.commitment(seed)), None
        else:
            break
        if unasked is None:
            break
        entry = Entry(unasked[0], entry.at_ms, 0, unasked[1])
    return Unfolded(transitions, seeds)


def _unasked(
    match: Match, game: Game, seed: bytes, preferences: Preferences
) -> tuple[Action, Automatic | None] | None:
    if game.resignation:
        return None
    if game.dice:
        choose = _play_by_correspondence if match.terms.correspondence else unasked_play
        unasked = choose(game, preferences)
        return unasked and (actions.Move(game.turn, unasked[0]), unasked[1])
    if game.phase is Phase.ROLL:
        if rolls_unasked(match, game, preferences):
            return actions.Roll(game.turn, next_dice(seed, game)), Automatic.ROLL
    elif game.phase is Phase.OPENING:
        return actions.OpeningRoll(next_dice(seed, game)), None
    return None


def rolls_unasked(match: Match, game: Game, preferences: Preferences) -> bool:
    if match.terms.correspondence:
        cube_is_dead = match.score[game.turn] + game.cube.value >= match.terms.length
        return cube_is_dead or not match.may_double(game.turn)
    return not (preferences.double and match.may_double(game.turn))


def unasked_play(game: Game, preferences: Preferences) -> tuple[Play, Automatic] | None:
    """The play to make for the player who has rolled, if there is no need to ask them."""
    assert game.dice is not None
    if not game.steps_due:
        return (), Automatic.NO_PLAY
    if preferences.automove:
        plays = game.plays()
        if len(plays) == 1:
            return plays[0], Automatic.FORCED
    race = game.turn_with(game.turn, game.dice).race() if preferences.greedy else None
    if race and (play := greedy_bearoff(race, game.dice)):
        return play, Automatic.GREEDY
    return None


def _play_by_correspondence(game: Game, preferences: Preferences) -> tuple[Play, Automatic] | None:
    """FIBS's toggles play no part: some of them last for one live game only."""
    assert game.dice is not None
    if not game.steps_due:
        return (), Automatic.NO_PLAY
    if len(plays := game.plays()) == 1:
        return plays[0], Automatic.FORCED
    race = game.turn_with(game.turn, game.dice).race() if preferences.autobearoff else None
    if race and (play := plain_bearoff(race, game.dice)):
        return play, Automatic.GREEDY
    return None
