"""Seeded random matches that obey the rules and use real committed dice."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime

from gammond.rules import actions, dice
from gammond.rules.actions import Ending
from gammond.rules.game import Phase, redouble_fault
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.match import Match, apply
from gammond.rules.plays import legal_plays
from gammond.rules.position import OFF, Level, pips
from gammond.rules.terms import SEATS, Terms

STARTED_AT = datetime(2025, 3, 14, 15, 9, tzinfo=UTC)
HIGHEST_CUBE = 64


@dataclass(frozen=True)
class Habits:
    """The chance of each thing, wherever the rules allow it."""

    double: float = 0.04
    drop: float = 0.3
    redouble: float = 0.3
    resign: float = 0.01
    reject: float = 0.3
    nonce: float = 0.3


PLAIN = Habits(double=0, resign=0, nonce=0)
"""Every game is played to its last checker."""


def random_terms(seed, *, auto_doubles=False):
    """A short match, with or without Crawford, or a session with Jacoby and beavers or not."""
    rng = random.Random(seed)
    if rng.random() < 0.7:
        return Terms(rng.choice([1, 2, 3, 3, 5, 7]), crawford=rng.random() < 0.8)
    return Terms(
        0,
        jacoby=rng.random() < 0.5,
        redoubles=rng.choice([0, 1, 2]),
        auto_doubles=rng.choice([1, 2]) if auto_doubles else 0,
    )


def random_match(
    seed,
    terms=None,
    *,
    habits=None,
    players=("alice", "bob"),
    session_games=3,
    stop_after=None,
    forfeit=None,
):
    """A whole match, or `session_games` games of an unlimited session, as a `MatchLog`.

    `stop_after` leaves it unfinished after that many entries. `forfeit`, an `Ending`, then has a
    random seat lose it, or makes it void.
    """
    table = _Table(random.Random(seed), terms or random_terms(seed), habits or Habits())
    while not table.is_over(session_games) and len(table.entries) != stop_after:
        table.do(table.next_action())
    if forfeit is Ending.VOID and not table.match.outcome:
        table.do(actions.VoidMatch())
    elif forfeit and not table.match.outcome:
        table.do(actions.Forfeit(table.rng.choice(SEATS), forfeit))
    if game := table.match.game_in_play:
        del table.seeds[game.number]
    return MatchLog(players, table.match.terms, table.entries, table.seeds, started_at=STARTED_AT)


class _Table:
    def __init__(self, rng, terms, habits):
        self.rng = rng
        self.habits = habits
        self.match = Match.start(terms)
        self.entries = []
        self.seeds = {}

    def is_over(self, session_games):
        if self.match.terms.unlimited:
            return len(self.seeds) == session_games and not self.match.game_in_play
        return self.match.outcome is not None

    def do(self, action):
        self.match = apply(self.match, action)
        at_ms = int(STARTED_AT.timestamp() + len(self.entries)) * 1000
        self.entries.append(Entry(action, at_ms))

    def happens(self, chance):
        return self.rng.random() < chance

    def next_action(self):
        game = self.match.game_in_play
        if game is None:
            seed = self.seeds[len(self.seeds) + 1] = self.rng.randbytes(dice.SEED_BYTES)
            return actions.StartGame(dice.commitment(seed))
        for seat in SEATS:
            if not (game.nonces[seat] or game.has_played[seat]) and self.happens(self.habits.nonce):
                return actions.AddNonce(seat, self.rng.randbytes(6).hex())
        if game.phase is Phase.OPENING:
            return actions.OpeningRoll(self.roll(game))
        return self.decide(game, game.awaited)

    def decide(self, game, seat):
        if game.resignation:
            rejects = self.happens(self.habits.reject)
            return actions.RejectResignation(seat) if rejects else actions.AcceptResignation(seat)
        if not game.refused and self.happens(self.habits.resign):
            return actions.Resign(seat, self.rng.choice(list(Level)))
        may_raise = game.cube.value * 4 <= HIGHEST_CUBE
        if game.offer:
            may_redouble = may_raise and not redouble_fault(game, self.match.terms, seat)
            if may_redouble and self.happens(self.habits.redouble):
                return actions.Redouble(seat)
            return actions.Drop(seat) if self.happens(self.habits.drop) else actions.Take(seat)
        if game.phase is Phase.CHOOSE:
            return actions.Choose(seat, self.rng.randint(1, 6))
        if game.phase is Phase.MOVE and game.extra:
            return actions.Move(seat, self.rng.choice(game.plays()))
        if game.phase is Phase.MOVE:
            return actions.Move(seat, self.choose_play(game.position(seat), game.dice))
        if may_raise and self.match.may_double(seat) and self.happens(self.habits.double):
            return actions.Double(seat)
        return actions.Roll(seat, self.roll(game))

    def roll(self, game):
        return dice.roll(self.seeds[game.number], game.rolls, game.nonces)

    def choose_play(self, position, roll):
        """The better of two random plays, at bearing off and at not hitting, so that games end."""
        plays = legal_plays(position, roll)
        tried = self.rng.choices(list(plays), k=2)
        return plays[max(tried, key=lambda after: (after.mover[OFF], -pips(after.opponent)))]
