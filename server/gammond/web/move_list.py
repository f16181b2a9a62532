"""A match as its page lists it: games, made of the steps that a reader can stop at.

This runs in the library's reading process, which should not have to import the routes.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from gammond.formats.notation import format_move
from gammond.formats.record import PositionRecord
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import MatchLog, Transition
from gammond.rules.position import Level, Play
from gammond.rules.terms import Seat
from gammond.runtime.languages import ENGLISH, N_, Language, _, speaking
from gammond.web.match_parts import select_part
from gammond.web.result_words import describe_outcome, describe_result
from gammond.web.templating import environment

_FORFEIT_STEPS = {
    Ending.TIMEOUT: N_("Runs out of time"),
    Ending.CONCEDED: N_("Concedes the match"),
    Ending.ABANDONED: N_("Abandons the match"),
    Ending.ADJUDICATED: N_("Loses by a ruling"),
}
_FORFEIT = N_("Forfeits the match")
_RESIGNATIONS = {
    Level.SINGLE: N_("Resigns"),
    Level.GAMMON: N_("Resigns a gammon"),
    Level.BACKGAMMON: N_("Resigns a backgammon"),
}
_SHOWN = {"board", "turn", "dice", "cube", "pips", "score", "xgid", "variant", "pinned", "hit"}
_ANSWERS = {
    actions.Take: N_("Takes"),
    actions.Drop: N_("Drops"),
    actions.AcceptResignation: N_("Accepts"),
    actions.RejectResignation: N_("Plays on"),
}


class Step(NamedTuple):
    """Something that was done, with the table as it stood just before."""

    number: int
    """The journal entry; for the end of a game, the one after its last."""
    seat: Seat | None
    text: str
    position: PositionRecord
    play: Play | None = None

    @property
    def details(self) -> dict[str, object]:
        """What the page's script needs to draw the step."""
        return self._asdict() | {"position": self.position.model_dump(include=_SHOWN)}


@dataclass(slots=True)
class ListedGame:
    number: int
    score: tuple[int, int]
    """Before the game."""
    crawford: bool
    end: Step
    """The result, or the position at which the game stands."""
    rows: list[list[Step | None]] = field(default_factory=list)
    """Each holds a step for either seat."""
    winner: Seat | None = None
    match_end: Step | None = None
    """How the match ended, if that was after this game and before another."""

    @property
    def results(self) -> list[Step]:
        return [self.end, self.match_end] if self.match_end else [self.end]

    @property
    def steps(self) -> list[Step]:
        return [*(step for row in self.rows for step in row if step), *self.results]

    def add(self, seat: Seat, step: Step) -> None:
        if not self.rows or any(self.rows[-1][seat:]):
            self.rows.append([None, None])
        self.rows[-1][seat] = step


class MarkedList(NamedTuple):
    html: str
    xgid: str
    """Of the step that was asked for."""


class MoveList(NamedTuple):
    """No step is marked yet, so that one list serves all who read a part."""

    html: str
    xgids: dict[int, str]
    """By the number of the step."""

    def marked(self, at: int) -> MarkedList:
        """With the first step from journal entry `at` as the current one."""
        number = next((number for number in self.xgids if number >= at), max(self.xgids))
        link = f'<a href="?at={number}" data-step='
        current = f'<a href="?at={number}" aria-current="step" data-step='
        return MarkedList(self.html.replace(link, current, 1), self.xgids[number])


def render_move_list(
    log: MatchLog, part_index: int, light: Seat, language: Language = ENGLISH
) -> MoveList | None:
    """None if no game has begun."""
    with speaking(language):
        return _render(log, part_index, light)


def _render(log: MatchLog, part_index: int, light: Seat) -> MoveList | None:
    played, match_end = _split_games(log)
    if not played:
        return None
    part = select_part(played, part_index)
    games = [_list_game(transitions, log.players) for transitions in part.games]
    if part.later is None:
        games[-1].match_end = match_end
    html = environment.get_template("review/moves.html").render(
        games=games, players=log.players, light=light, part=part, match_id=log.id
    )
    return MoveList(html, {s.number: s.position.xgid or "" for game in games for s in game.steps})


def _split_games(log: MatchLog) -> tuple[list[list[Transition]], Step | None]:
    """Each game's transitions, and the end of a match that ended between games."""
    played: list[list[Transition]] = []
    match_end = None
    for transition in log.replay():
        if isinstance(transition.action, actions.StartGame):
            played.append([transition])
        elif transition.before.game_in_play:
            played[-1].append(transition)
        elif outcome := transition.after.outcome:
            text = describe_outcome(outcome, log.players)
            match_end = Step(transition.number + 1, None, text, PositionRecord.of(transition.after))
    return played, match_end


def _list_game(transitions: list[Transition], players: tuple[str, str]) -> ListedGame:
    start, last = transitions[0].after, transitions[-1]
    assert start.game is not None
    result = last.game_result
    text = describe_result(result, players) if result else _("This game is not finished")
    if isinstance(last.action, actions.VoidMatch):
        text = _("The match is void")
    end = Step(last.number + 1, None, text, PositionRecord.of(last.after))
    game = ListedGame(start.game.number, start.score, start.game.crawford, end)
    game.winner = result.winner if result else None
    steps = filter(None, [*map(_step, transitions), _unplayed_roll(transitions)])
    for step in sorted(steps, key=lambda step: step.number):
        assert step.seat is not None
        game.add(step.seat, step)
    return game


def _unplayed_roll(transitions: list[Transition]) -> Step | None:
    """Any other roll is shown with its play."""
    for transition in reversed(transitions):
        if isinstance(transition.action, actions.Move):
            break
        game = transition.after.game
        is_roll = isinstance(transition.action, actions.Roll | actions.OpeningRoll)
        if is_roll and game and game.dice:
            dice = f"{max(game.dice)}-{min(game.dice)}"
            text = _("Rolls {dice}", dice=dice)
            return Step(transition.number, game.turn, text, PositionRecord.of(transition.after))
    return None


def _step(transition: Transition) -> Step | None:
    number, before, after = transition.number, transition.before, transition.after
    play: Play | None = None
    match action := transition.action:
        case actions.Move(seat) if before.game:
            play = action.play
            text = format_move(before.game, play) or _("Cannot move")
        case actions.Double(seat) | actions.Redouble(seat) if after.game and after.game.offer:
            is_first = isinstance(action, actions.Double)
            offer = N_("Doubles to {value}") if is_first else N_("Redoubles to {value}")
            text = _(offer, value=after.game.offer.value)
        case actions.Choose(seat, die):
            dice = f"{die}-{die}"
            text = _("Names {dice}", dice=dice)
        case actions.Resign(seat, level):
            text = _(_RESIGNATIONS[level])
        case (
            actions.Take(seat)
            | actions.Drop(seat)
            | actions.AcceptResignation(seat)
            | actions.RejectResignation(seat)
        ):
            text = _(_ANSWERS[type(action)])
        case actions.Forfeit(seat, ending):
            text = _(_FORFEIT_STEPS.get(ending, _FORFEIT))
        case _:
            return None
    return Step(number, seat, text, PositionRecord.of(before), play)
