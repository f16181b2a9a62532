"""Positions to ask about, and games that stop after so many plays."""

from random import Random

from gammond.rules import actions
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.match import Match, apply
from gammond.rules.plays import distinct_plays
from gammond.rules.terms import Terms

OPENING_31 = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
LAST_ROLL = "XGID=--A--A------------------b-:0:0:1:00:0:0:0:0:10"
"""The mover wins with 19 rolls of 36."""


def after_plays(count, terms=Terms(5)):  # noqa: B008
    """Always the same game, with the next roll made."""
    chance, match, entries = Random(7), Match.start(terms), []

    def do(action):
        nonlocal match
        match = apply(match, action)
        entries.append(Entry(action))
        return match.game

    do(actions.StartGame("0" * 64))
    game = do(actions.OpeningRoll((3, 1)))
    for _ in range(count):
        play = chance.choice(distinct_plays(game.position(game.turn), game.dice))
        game = do(actions.Move(game.turn, play))
        game = do(actions.Roll(game.turn, (chance.randint(1, 6), chance.randint(1, 6))))
    return MatchLog(("alice", "bob"), terms, entries)
