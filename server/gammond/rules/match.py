"""A match: its games, score and clocks. `apply` is the one way to change it."""

from __future__ import annotations

from typing import NamedTuple

from gammond.rules import actions, variant_turns
from gammond.rules.actions import Action, Adjourn, Departure, Ending
from gammond.rules.clock import Clock, Drain
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game import Game, GameResult, advance, double_fault, set_up, with_seat
from gammond.rules.position import Level
from gammond.rules.terms import SEATS, Seat, Terms

DECISIONS = (
    actions.Move,
    actions.Choose,
    actions.Double,
    actions.Redouble,
    actions.Take,
    actions.Drop,
    actions.AcceptResignation,
    actions.StartGame,
)
"""The actions that hand over to a new decision, and so renew the delay."""

_ALLOWED_WHILE_ADJOURNED = (
    Adjourn,
    actions.Resume,
    actions.Forfeit,
    actions.EndSession,
    actions.VoidGame,
    actions.VoidMatch,
)
_OFF_THE_CLOCK = (Departure.RESTART, Departure.WAITING)
"""Saved matches that the blamed player, if there is one, is not holding up."""
_VOID_GAME = GameResult(None, 0, Level.SINGLE, Ending.VOID)


class Outcome(NamedTuple):
    winner: Seat | None
    """None for a void match, and for a session that was ended level."""
    ending: Ending


class Match(NamedTuple):
    """The state of a match. Pairs are by seat."""

    terms: Terms
    score: tuple[int, int]
    game: Game | None = None
    """The game in play or, between games, the last one."""
    crawford_played: bool = False
    ready: tuple[bool, bool] = (False, False)
    clocks: tuple[Clock, Clock] | None = None
    disconnected: tuple[bool, bool] = (False, False)
    adjournment: Adjourn | None = None
    outcome: Outcome | None = None

    @classmethod
    def start(cls, terms: Terms) -> Match:
        if terms.clock is None:
            return cls(terms, terms.head_start)
        clock = Clock.start(terms.clock, terms.length)
        return cls(terms, terms.head_start, clocks=(clock, clock))

    @property
    def game_in_play(self) -> Game | None:
        game = self.game
        return None if game is None or game.result else game

    @property
    def in_play(self) -> bool:
        """Neither saved nor over."""
        return not (self.adjournment or self.outcome)

    @property
    def is_settled(self) -> bool:
        """An unlimited session that was left between games."""
        return bool(self.adjournment and self.terms.unlimited and not self.game_in_play)

    @property
    def awaited(self) -> tuple[Seat, ...]:
        """Who must act next: between games that may be both players."""
        if self.outcome or self.adjournment or self.game is None:
            return ()
        if self.game.result:
            return tuple(seat for seat in SEATS if not self.ready[seat])
        seat = self.game.awaited
        return () if seat is None else (seat,)

    def may_double(self, seat: Seat) -> bool:
        game = self.game_in_play
        return game is not None and double_fault(game, self.terms, seat) is None

    def running_clocks(self) -> dict[Seat, Drain]:
        """Whose clock runs. In a saved match it is that of the player to blame."""
        if self.clocks is None or self.outcome:
            return {}
        if self.adjournment is None:
            return {seat: Drain(True, self.disconnected[seat]) for seat in self.awaited}
        if self.adjournment.blamed is None or self.adjournment.why in _OFF_THE_CLOCK:
            return {}
        return {self.adjournment.blamed: Drain(False, self.adjournment.why != Departure.IGNORED)}

    def next_flag(self) -> tuple[int, Seat] | None:
        """In how many milliseconds a clock runs out if nobody acts, and whose."""
        if self.clocks is None:
            return None
        running = self.running_clocks().items()
        return min(((self.clocks[s].time_left(drain), s) for s, drain in running), default=None)

    @property
    def out_of_time(self) -> Seat | None:
        """Whose clock has run out. Only by correspondence can play go on without a reserve."""
        for seat, clock in enumerate(self.clocks or ()):
            if not (clock.reserve or (self.terms.correspondence and clock.delay)):
                return seat
        return None

    def after_waiting(self, elapsed_ms: int) -> Match:
        """The match with `elapsed_ms` charged to the running clocks."""
        clocks = self.clocks
        if clocks is None or not elapsed_ms:
            return self
        for seat, drain in self.running_clocks().items():
            clocks = with_seat(clocks, seat, clocks[seat].charged(elapsed_ms, drain))
        return self._replace(clocks=clocks)


def apply(match: Match, action: Action, elapsed_ms: int = 0) -> Match:
    """The match after `elapsed_ms` of waiting and then `action`; raises `IllegalAction`.

    A clock that runs out does not end the match by itself: the caller applies a `Forfeit`.
    """
    if match.outcome:
        raise IllegalAction(Fault.MATCH_OVER)
    if match.adjournment and not isinstance(action, _ALLOWED_WHILE_ADJOURNED):
        raise IllegalAction(Fault.MATCH_ADJOURNED)
    match = _apply(match.after_waiting(elapsed_ms), action)
    if match.clocks and (control := match.terms.clock) and isinstance(action, DECISIONS):
        first, second = match.clocks
        clocks = first.with_fresh_delay(control), second.with_fresh_delay(control)
        return match._replace(clocks=clocks)
    if isinstance(action, actions.Resign) and match.terms.correspondence:
        return _with_fresh_delay(match, 1 - action.seat)  # the answer takes a visit of its own
    return match


def _with_fresh_delay(match: Match, seat: Seat) -> Match:
    assert match.clocks is not None
    assert match.terms.clock is not None
    fresh = match.clocks[seat].with_fresh_delay(match.terms.clock)
    return match._replace(clocks=with_seat(match.clocks, seat, fresh))


def _apply(match: Match, action: Action) -> Match:
    if isinstance(action, actions.GameAction):
        return _with_game(match, advance(_require_game(match), match.terms, action))
    match action:
        case actions.StartGame(commitment):
            return _start_game(match, commitment)
        case actions.Ready(seat):
            return _ready(match, seat)
        case actions.Disconnect(seat):
            return match._replace(disconnected=with_seat(match.disconnected, seat, True))
        case actions.Reconnect(seat):
            return match._replace(disconnected=with_seat(match.disconnected, seat, False))
        case Adjourn():
            return match._replace(adjournment=action, disconnected=(False, False))
        case actions.Resume():
            if match.adjournment is None:
                raise IllegalAction(Fault.NOT_ADJOURNED)
            return match._replace(adjournment=None)
        case actions.AddTime(seat, seconds):
            return _add_time(match, seat, seconds)
        case actions.Forfeit(seat, ending):
            return _forfeit(match, 1 - seat, ending)
        case actions.EndSession():
            return _end_session(match)
        case actions.VoidGame():
            return match._replace(game=_require_game(match).ended(_VOID_GAME))
        case actions.VoidMatch():
            return _cut_short(match, _VOID_GAME)


def _require_game(match: Match) -> Game:
    game = match.game_in_play
    if game is None:
        raise IllegalAction(Fault.NO_GAME)
    return game


def _start_game(match: Match, commitment: str) -> Match:
    if match.game_in_play:
        raise IllegalAction(Fault.GAME_IN_PLAY)
    terms = match.terms
    # With both players one point away, the Crawford game is past or the match has just one game.
    one_away = match.score.count(terms.length - 1) == 1
    game = Game(
        number=match.game.number + 1 if match.game else 1,
        crawford=terms.crawford and terms.cube and one_away and not match.crawford_played,
        commitment=commitment,
    )
    if terms.setup and game.number == 1:
        game = set_up(game, terms.setup)
    if terms.is_variant:
        game = variant_turns.begin(game, terms.variant, match.game)
    return match._replace(game=game, ready=(False, False))


def _ready(match: Match, seat: Seat) -> Match:
    if match.game_in_play:
        raise IllegalAction(Fault.GAME_IN_PLAY)
    if match.ready[seat]:
        raise IllegalAction(Fault.ALREADY_READY)
    return match._replace(ready=with_seat(match.ready, seat, True))


def _add_time(match: Match, seat: Seat, seconds: int) -> Match:
    if match.clocks is None:
        return match
    clock = match.clocks[seat]
    longer = clock._replace(reserve=clock.reserve + seconds * 1000)
    return match._replace(clocks=with_seat(match.clocks, seat, longer))


def _with_game(match: Match, game: Game) -> Match:
    result = game.result
    if result is None or result.winner is None:
        return match._replace(game=game)
    points = match.score[result.winner] + result.points
    won = 0 < match.terms.length <= points
    return match._replace(
        game=game,
        score=with_seat(match.score, result.winner, points),
        crawford_played=match.crawford_played or game.crawford,
        outcome=Outcome(result.winner, result.ending) if won else None,
    )


def _forfeit(match: Match, winner: Seat, ending: Ending) -> Match:
    """The winner gets the points still needed; in an unlimited session, the game at stake."""
    if match.terms.unlimited:
        points = match.game_in_play.cube.value if match.game_in_play else 0
    else:
        points = match.terms.length - match.score[winner]
    match = match._replace(score=with_seat(match.score, winner, match.score[winner] + points))
    return _cut_short(match, GameResult(winner, points, Level.SINGLE, ending))


def _end_session(match: Match) -> Match:
    if not match.terms.unlimited:
        raise IllegalAction(Fault.NOT_A_SESSION)
    if match.game_in_play:
        raise IllegalAction(Fault.GAME_IN_PLAY)
    first, second = match.score
    leader = None if first == second else int(second > first)
    return match._replace(adjournment=None, outcome=Outcome(leader, Ending.ENDED))


def _cut_short(match: Match, result: GameResult) -> Match:
    game = match.game_in_play.ended(result) if match.game_in_play else match.game
    return match._replace(
        game=game, adjournment=None, outcome=Outcome(result.winner, result.ending)
    )
