"""What happens at a table, told to one player or watcher.

Bots act on every board that shows them on turn, so boards are sent only where FIBS sends them.
"""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from gammond.formats.absolute import format_steps
from gammond.model.events import Joining, TableJoined, TableUpdate
from gammond.protocols.fibs import results
from gammond.protocols.fibs.board import RAW_STYLE, Viewpoint, draw_board
from gammond.protocols.fibs.habits import USUAL, Habits
from gammond.protocols.fibs.resumed_roll import retell_roll
from gammond.protocols.fibs.variants import opposing_steps
from gammond.protocols.fibs.wording import NOT_PLAYING, a_match, counted, match_name
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.game import Game, GameResult, Phase
from gammond.rules.journal import Automatic, Transition
from gammond.rules.match import Match
from gammond.rules.position import Dice
from gammond.rules.rating import RatingCalculation
from gammond.rules.terms import Seat

_ANSWER = "Type 'accept' or 'reject'."
_NEXT_GAME = "Type 'join' if you want to play the next game, type 'leave' if you don't."
_ROLL_AFTER_BOARD = "It's your turn. Please roll or double"
_CHOOSE = "Name your doublet: type 'choose' and a number from 1 to 6."
_ROLL = "It's your turn to roll or double."


class View(NamedTuple):
    """Everything that the lines depend on, apart from the event."""

    viewpoint: Viewpoint
    style: int
    autoboard: bool
    moreboards: bool
    ratings: bool
    habits: Habits = USUAL


def narrate(update: TableUpdate, view: View, move_list: Sequence[str] = ()) -> list[str]:
    """`move_list` follows the result of the game that the update ends."""
    narrator = _Narrator(view, update.rating, move_list)
    narrator.tell(update.transitions)
    return narrator.lines


def narrate_joining(joined: TableJoined, view: View) -> list[str]:
    if joined.info.terms.correspondence:
        return _narrate_opening(joined, view)
    narrator = _Narrator(view)
    if view.viewpoint.playing:
        narrator.seat(joined)
        if joined.how is not Joining.STARTED and view.habits.resumes_on_one_board:
            narrator.tell([t for t in joined.then if not isinstance(t.action, actions.StartGame)])
            return retell_roll(narrator.lines, joined, view.viewpoint)
    narrator.tell(joined.then)
    return narrator.lines


def _narrate_opening(joined: TableJoined, view: View) -> list[str]:
    """What was missed, without its boards and prompts; then the one board that stands."""
    narrator = _Narrator(view, in_retrospect=True)
    narrator.tell(joined.missed)
    present = _Narrator(view)
    present.show(joined.match)
    return narrator.lines + present.lines


def waiting_for_next_game(opponent: str) -> str:
    return f"** Please wait for {opponent} to join too."


class _Narrator:
    def __init__(
        self,
        view: View,
        rating: RatingCalculation | None = None,
        move_list: Sequence[str] = (),
        *,
        in_retrospect: bool = False,
    ) -> None:
        self.lines: list[str] = []
        self._say = self.lines.append
        self._view = view
        self._viewpoint = view.viewpoint
        self._names = view.viewpoint.players
        self._me = view.viewpoint.seat if view.viewpoint.playing else None
        self._acts_on_boards = view.viewpoint.playing and view.habits.acts_only_on_boards
        self._rating = rating
        self._in_retrospect = in_retrospect
        self._move_list = move_list

    def seat(self, joined: TableJoined) -> None:
        opponent, match = self._viewpoint.opponent, joined.match
        invited = joined.accepted_by == 1 - self._viewpoint.seat
        if joined.how is not Joining.STARTED:
            who = (
                f"{opponent} has joined you."
                if invited
                else f"You are now playing with {opponent}."
            )
            self._say(f"{who} Your running match was loaded.")
            self._resume(match, joined.then)
        elif invited:
            stars = "" if match.terms.unlimited else "** "
            self._say(f"{stars}Player {opponent} has joined you for {a_match(match.terms)}.")
        else:
            self._say(f"** You are now playing {a_match(match.terms)} with {opponent}")

    def show(self, match: Match) -> None:
        self._board(match)
        if not (game := match.game_in_play):
            return
        if game.resignation or game.offer:
            self._offer(game)
        elif self._me in match.awaited and game.dice:
            self._ask_to_move(game)
        elif self._me in match.awaited:
            self._say(_CHOOSE if game.phase is Phase.CHOOSE else _ROLL)

    def tell(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            self._tell(
                transition, is_last=transition is transitions[-1] and not self._in_retrospect
            )
            if result := transition.game_result:
                self._game_over(transition.after, result)
            if transition.after.outcome:
                self._match_over(transition.after)

    def _tell(self, transition: Transition, is_last: bool) -> None:
        """The server acts for nobody after the last transition, so only that one prompts."""
        match, game = transition.after, transition.after.game
        assert game is not None
        action = transition.action
        match action:
            case actions.Roll():
                self._roll(match, game, action, is_last)
            case actions.Move():
                self._move(match, game, action, transition.entry.automatic, is_last)
            case actions.Choose(seat, die):
                self._say(f"{self._does(seat, 'name')} {die} and {die}.")
                if is_last and seat == self._me:
                    self._ask_to_move(game)
            case actions.StartGame():
                self._say(f"Starting a new game with {self._viewpoint.opponent}.")
                if game.phase is Phase.ROLL:
                    self._say(f"{self._does(game.turn, 'start')}, having won the last game.")
                if game.phase is not Phase.OPENING:  # a set position
                    self._board(match)
                    if is_last:
                        self._ask_for_decision(match, game)
            case actions.OpeningRoll(dice):
                self._opening_roll(match, game, dice)
            case actions.Double() | actions.Redouble() | actions.Resign():
                if not (self._in_retrospect and self._me in match.awaited):
                    self._offer(game)
            case actions.Take(seat):
                shows = f" The cube shows {game.cube.value}." if self._me is not None else ""
                self._say(f"{self._does(seat, 'accept')} the double.{shows}")
            case actions.RejectResignation(seat):
                self._say(f"{self._does(seat, 'reject')}. The game continues.")
                if is_last and game.phase in (Phase.ROLL, Phase.MOVE):
                    self._prompt_with_board(match)
            case actions.Ready(seat):
                if seat == self._me and is_last:
                    self._say(waiting_for_next_game(self._viewpoint.opponent))
            case actions.AddNonce(seat, nonce):
                self._remark(f"** {self._does(seat, 'add')} the nonce '{nonce}' to the dice.")
            case actions.Disconnect(seat):
                self._remark(f"** The connection to {self._names[seat]} is lost. The seat is held.")
            case actions.Reconnect(seat):
                if seat != self._me:
                    self._remark(f"** The connection to {self._names[seat]} is back.")
            case actions.Adjourn():
                self._say(results.departure_line(action, self._viewpoint))
                if action.seat is None:
                    self._release_bots()
            case actions.VoidGame():
                self._say("** This game is void.")
            case actions.Drop() | actions.AcceptResignation() | actions.Forfeit():
                pass  # told as the result
            case actions.AddTime():
                pass  # the tournament tells the players
            case actions.Resume() | actions.VoidMatch() | actions.EndSession():
                pass
            case _:
                assert_never(action)

    def _remark(self, line: str) -> None:
        self._say(self._view.habits.remark(line))

    def _does(self, seat: Seat, verb: str) -> str:
        return f"You {verb}" if seat == self._me else f"{self._names[seat]} {verb}s"

    def _board(self, match: Match) -> None:
        if not self._in_retrospect:
            self.lines += draw_board(match, self._viewpoint, self._view.style)

    def _prompt_with_board(self, match: Match) -> None:
        if self._acts_on_boards and self._me in match.awaited:
            self._board(match)

    def _opening_roll(self, match: Match, game: Game, dice: Dice) -> None:
        viewpoint = self._viewpoint
        first = "You" if viewpoint.playing else viewpoint.name
        mine, theirs = dice[viewpoint.seat], dice[1 - viewpoint.seat]
        self._say(f"{first} rolled {mine}, {viewpoint.opponent} rolled {theirs}")
        if game.phase is Phase.OPENING:
            if game.rolls <= match.terms.auto_doubles:
                self._say(f"The number on the doubling cube is now {game.cube.value}")
            return
        if game.turn == self._me:
            self._say("It's your turn to move.")
        else:
            self._say(f"{self._names[game.turn]} makes the first move.")
        if game.dice:
            self._board(match)

    def _roll(self, match: Match, game: Game, roll: actions.Roll, must_choose: bool) -> None:
        seat, dice = roll.seat, roll.dice
        self._say(f"{self._does(seat, 'roll')} {dice[0]} and {dice[1]}.")
        view = self._view
        if must_choose and seat == self._me:
            if view.autoboard or view.moreboards:
                self._board(match)
            self._ask_to_move(game)
        elif self._acts_on_boards and seat == self._me:
            return
        elif view.moreboards and view.style == RAW_STYLE and (must_choose or not game.steps_due):
            # Without a board for its blocked roll, MatchDog takes the opponent's for its own.
            self._board(match)

    def _ask_to_move(self, game: Game) -> None:
        self._say(f"Please move {counted(game.steps_due, 'piece')}.")

    def _move(
        self,
        match: Match,
        game: Game,
        move: actions.Move,
        automatic: Automatic | None,
        is_last: bool,
    ) -> None:
        seat, play, goes_on = move.seat, move.play, not game.result
        if not play:
            self._say(f"{'You' if seat == self._me else self._names[seat]} can't move.")
        elif seat != self._me or automatic:
            steps = format_steps(play, self._viewpoint.colour(game, seat))
            if game.extra and seat != self._viewpoint.seat:
                steps = opposing_steps(game, play)
            if seat != self._me:
                self._say(f"{self._names[seat]} moves {steps} .")
            elif automatic is Automatic.GREEDY:
                self._say(f"Bearing off: {steps.replace('-off', ' o')}")
            else:
                self._say(f"The only possible move is {steps} .")
        elif goes_on and not self._view.autoboard:
            self._say("Done.")
        needless = self._acts_on_boards and game.turn == self._me and not is_last
        shows_board = goes_on and bool(play) and self._view.autoboard and not needless
        if shows_board:
            self._board(match)
        if game.phase is Phase.CHOOSE:
            if is_last and game.turn == self._me:
                self._say(_CHOOSE)
        elif goes_on and is_last and game.turn == self._me:
            self._say(_ROLL_AFTER_BOARD if shows_board else _ROLL)
            if not shows_board:
                self._prompt_with_board(match)

    def _offer(self, game: Game) -> None:
        """The resignation or the double that waits for an answer."""
        if game.resignation:
            by = game.resignation.by
            winner = "You" if 1 - by == self._me else self._names[1 - by]
            points = counted(game.cube.value * game.resignation.level, "point")
            line = f"{self._does(by, 'want')} to resign. {winner} will win {points}."
        else:
            assert game.offer is not None
            by, value, redoubles = game.offer
            again = f"{self._does(by, 'redouble')} to {value}."
            line = again if redoubles else f"{self._does(by, 'double')}."
            if by == self._me:
                line += f" Please wait for {self._viewpoint.opponent} to accept or reject."
        self._say(f"{line} {_ANSWER}" if 1 - by == self._me else line)

    def _resume(self, match: Match, then: Sequence[Transition]) -> None:
        game = match.game_in_play or (then[-1].after if then else match).game
        assert game is not None
        terms = match.terms
        self._say(f"turn: {self._names[game.turn]}.")
        self._say("unlimited match" if terms.unlimited else f"match length: {terms.length}")
        for name, points in zip(self._names, match.score, strict=True):
            self._say(f"points for {name}: {points}")
        if then:
            return
        if self._view.style != RAW_STYLE or game.extra:
            self._board(match)
        self._ask_for_decision(match, game)

    def _ask_for_decision(self, match: Match, game: Game) -> None:
        if game.resignation or game.offer:
            self._offer(game)
        elif self._me not in match.awaited:
            return
        elif game.phase is Phase.MOVE:
            self._ask_to_move(game)
        elif game.phase is Phase.CHOOSE:
            self._say(_CHOOSE)
        else:
            self._say(_NEXT_GAME if game.phase is Phase.OVER else _ROLL)
            self._prompt_with_board(match)

    def _game_over(self, match: Match, result: GameResult) -> None:
        if result.winner is not None:
            self._game_result(result.winner, counted(result.points, "point"), result.ending)
        elif result.ending is Ending.TIED:
            self._say("The game is a tie, for no points.")
        self.lines += self._move_list
        if match.outcome:
            return
        viewpoint, seat = self._viewpoint, self._viewpoint.seat
        self._say(
            f"score in {match_name(match.terms)}: {viewpoint.name}-{match.score[seat]} "
            f"{viewpoint.opponent}-{match.score[1 - seat]}"
        )
        if viewpoint.playing and not match.terms.correspondence:
            self._say(_NEXT_GAME)

    def _game_result(self, winner: Seat, points: str, ending: Ending) -> None:
        s = "" if winner == self._me else "s"
        if ending is Ending.DROPPED:
            self._say(f"{self._does(1 - winner, 'give')} up. {self._does(winner, 'win')} {points}.")
        elif ending is Ending.RESIGNED:
            self._say(f"{self._does(winner, 'accept')} and win{s} {points}.")
        elif ending is Ending.MOTHER_PINNED:
            self._say(f"The mother is pinned. {self._does(winner, 'win')} {points}.")
        elif ending is Ending.BORNE_OFF:
            comfort = {winner: " Congratulations!", 1 - winner: " Sorry.", None: ""}[self._me]
            self._say(f"{self._does(winner, 'win')} the game and get{s} {points}.{comfort}")

    def _match_over(self, match: Match) -> None:
        assert match.outcome is not None
        self.lines += results.forfeit_lines(match, self._names)
        if (winner := match.outcome.winner) is None:
            self._release_bots()
            return
        if self._rating and self._view.ratings and self._me is not None:
            names = self._names[winner], self._names[1 - winner]
            self.lines += results.rating_lines(self._rating, *names)
        self._say(results.match_result(match, self._viewpoint, winner))
        if match.terms.unlimited:
            self._release_bots()

    def _release_bots(self) -> None:
        """After an ending that FIBS lacks, bots stay at the table until they read this."""
        if self._me is not None:
            self._say(NOT_PLAYING)
