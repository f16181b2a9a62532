"""The absence policy, under any sequence of leaving, dropping, asking, restarts and time.

`Evening` plays the part of the lobby and the table: it reports what happens, and applies what the
policy answers. Seat 1 may be a stayer, who never leaves and answers every call in time.
"""

from datetime import UTC, datetime

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gammond.matches.absence import Absence, Comeback, LivePolicy, Situation, Whereabouts
from gammond.matches.automatic import unfold
from gammond.model import happenings
from gammond.model.accounts import Player
from gammond.model.views import SavedMatch, TableInfo
from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.journal import Entry
from gammond.rules.match import Match
from gammond.rules.plays import distinct_plays
from gammond.rules.terms import SEATS, Terms, TimeControl

PATIENCE, MOMENT, HOLD, DAY = 300, 60, 60, 86_400
POLICY = LivePolicy(PATIENCE, days=30)
PLAYERS = Player(1, "alice"), Player(2, "bob")
STAYER = 1
seats = st.sampled_from([0, 0, 1])
spells = st.sampled_from([1, 30, 59, 61, 299, 301, 3600, 10 * DAY, 29 * DAY])
while_saved = precondition(lambda evening: evening.saved)
while_called = precondition(lambda evening: evening.saved and evening.called_at)


class Evening(RuleBasedStateMachine):
    @initialize(clocked=st.booleans(), has_stayer=st.booleans())
    def sit_down(self, clocked, has_stayer):
        terms = Terms(5, cube=False, clock=TimeControl(20, 10) if clocked else None)
        self.info = TableInfo(1, ("alice", "bob"), (1, 2), terms, 0)
        self.match, self.absence, self.seq = Match.start(terms), Absence(), 0
        self.has_stayer = has_stayer
        self.now = self.acted_at = self.asked_at = 1_000_000
        self.here, self.away = [True, True], [False, False]
        self.came_at = [self.now, self.now]
        self.held_until, self.called_at, self.missed_since = {}, {}, {}
        self.asking = set()
        self.blamed_for = [0, 0]
        self.commit(actions.StartGame(), warned=SEATS)

    # The table

    def commit(self, action, warned):
        """`warned` are those who know, at this moment, that their clock may start."""
        if action is None or self.match.outcome:
            return
        before = self.match
        entry = Entry(action, self.now * 1000, (self.now - self.acted_at) * 1000)
        for transition in unfold(entry, before, self.seq, bytes(32), PLAYERS).transitions:
            self.match, self.seq = transition.after, transition.number
            self.absence = self.absence.after(transition)
        self.acted_at = self.now
        if isinstance(action, actions.Move | actions.Resume):
            self.asked_at = self.now
        if isinstance(action, actions.Resume) and self.match.clocks:
            assert set(warned) == set(SEATS), "a clocked match resumed behind a player's back"
        elif self.match.adjournment:
            already = before.running_clocks() if before.adjournment else ()
            assert set(self.match.running_clocks()) <= {*already, *warned}, "an unwarned clock"

    def report(self, happening, warned=()):
        waited = [(self.now - self.asked_at) * (self.match.awaited == (s,)) for s in SEATS]
        situation = Situation(self.match, self.absence, tuple(waited))
        self.commit(POLICY.judge(happening, situation), warned)

    @property
    def saved(self):
        if saved := self.match.adjournment:
            return SavedMatch(self.info, (0, 0), saved.why, saved.blamed, datetime.now(UTC))
        return None

    def may_misbehave(self, seat):
        return not (self.has_stayer and seat == STAYER)

    # The lobby

    def stop_asking(self, seat):
        self.called_at.pop(1 - seat, None)
        if seat in self.asking:
            self.asking.remove(seat)
            self.report(happenings.StoppedAsking(seat), warned=[seat])

    def go(self, seat, *, on_purpose):
        self.here[seat] = False
        self.stop_asking(seat)
        called_at = self.called_at.pop(seat, None)
        if called_at and on_purpose:
            self.report(happenings.WalkedAway(seat, self.now - called_at), warned=[seat])

    def resume(self, warned):
        self.asking.clear()
        self.called_at.clear()
        self.commit(actions.Resume(), warned)

    @rule(seat=seats)
    def play(self, seat):
        game = self.match.game_in_play
        if self.here[seat] and game and self.match.awaited == (seat,):
            play = distinct_plays(game.position(seat), game.dice)[0]
            self.commit(actions.Move(seat, play), warned=SEATS)

    @rule(seat=seats, logs_out=st.booleans())
    def leave(self, seat, logs_out):
        if self.here[seat] and self.may_misbehave(seat):
            self.report(happenings.Left(seat, Departure.LEFT), warned=[seat])
            if logs_out:
                self.go(seat, on_purpose=True)

    @rule(seat=st.sampled_from(SEATS))
    def drop(self, seat):
        if self.here[seat]:
            self.go(seat, on_purpose=False)
            if self.match.in_play:
                self.held_until[seat] = self.now + HOLD
                self.report(happenings.Dropped(seat))
            if not self.may_misbehave(seat):
                self.log_in(seat)

    @precondition(lambda evening: not all(evening.here))
    @rule(seat=seats, by_telnet=st.booleans())
    def log_in(self, seat, by_telnet=False):
        if self.here[seat]:
            return
        other = 1 - seat
        self.here[seat], self.away[seat], self.came_at[seat] = True, False, self.now
        self.missed_since = {other: self.now}
        if self.held_until.pop(seat, None):
            self.report(happenings.Returned(seat))
        if by_telnet or not self.saved:
            return
        whereabouts = Whereabouts(True, self.away[other], self.now - self.came_at[other])
        comeback = POLICY.comeback(self.saved, seat, whereabouts if self.here[other] else None)
        if comeback is Comeback.RESUME:
            just_told = not self.away[other] and self.now - self.came_at[other] <= MOMENT
            self.resume(warned=[seat, other] if just_told else [seat])
        elif comeback is Comeback.ASK:
            self.ask(seat)
        if other in self.asking:
            self.ask(other)

    @while_saved
    @rule(seat=st.sampled_from(SEATS))
    def step_away(self, seat):
        self.away[seat] = True

    @while_saved
    @rule(seat=seats)
    def ask(self, seat):
        if not (self.here[seat] and self.saved):
            return
        if seat in self.called_at:
            self.resume(warned=SEATS)
            return
        self.asking.add(seat)
        if self.here[1 - seat]:
            self.called_at.setdefault(1 - seat, self.now)
        self.report(happenings.Asked(seat))

    @while_called
    @rule(seat=seats)
    def withdraw(self, seat):
        self.stop_asking(seat)

    @while_called
    @rule(seat=st.sampled_from(SEATS))
    def accept(self, seat):
        if seat in self.called_at and self.saved:
            self.resume(warned=SEATS)

    @while_called
    @rule(seat=st.sampled_from(SEATS))
    def decline(self, seat):
        if seat in self.called_at and self.may_misbehave(seat):
            self.report(happenings.Declined(seat), warned=[seat])
            self.stop_asking(1 - seat)

    @while_saved
    @rule(seconds=spells, then=spells)
    def call_and_leave_again(self, seconds, then):
        """The whole manoeuvre, which single steps would seldom come upon."""
        self.log_in(0)
        self.ask(0)
        self.wait(seconds)
        self.accept(1)
        self.leave(0, logs_out=False)
        self.wait(then)

    @rule(by_telnet=st.booleans())
    def restart(self, by_telnet):
        self.report(happenings.Interrupted(Departure.RESTART))
        self.here = [False, False]
        for lost in (self.held_until, self.called_at, self.missed_since, self.asking):
            lost.clear()
        if self.has_stayer:
            self.log_in(STAYER, by_telnet)

    @rule(seconds=spells)
    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end and not self.match.outcome:
            if self.has_stayer:
                self.attend()
            step = min(end - self.now, 59 if end - self.now > seconds - 700 else DAY)
            if saved := self.match.adjournment:
                for seat in SEATS:
                    self.blamed_for[seat] += step * (saved.blamed == seat)
            self.now += step
            self.do_what_is_due()

    def attend(self):
        """The stayer takes nearly all of the stated time over a call."""
        if self.now - self.called_at.get(STAYER, self.now) >= PATIENCE - 59:
            self.accept(STAYER)
        while self.match.game_in_play and self.match.awaited == (STAYER,):
            self.play(STAYER)
        if self.match.awaited and not self.match.game_in_play and STAYER in self.match.awaited:
            self.commit(actions.Ready(STAYER), warned=SEATS)

    def do_what_is_due(self):
        flag = self.match.next_flag()
        if flag and flag[0] <= (self.now - self.acted_at) * 1000:
            self.commit(actions.Forfeit(flag[1], Ending.TIMEOUT), warned=())
        for seat, until in list(self.held_until.items()):
            if until <= self.now:
                del self.held_until[seat]
                self.report(happenings.Left(seat, Departure.DROPPED), warned=[seat])
        for seat, called_at in self.called_at.items():
            self.report(happenings.Unanswered(seat, self.now - called_at), warned=[seat])
        for seat, since in self.missed_since.items():
            saved, here = self.saved, self.here[seat]
            if saved and self.here[1 - seat] and POLICY.is_missing(saved, seat, logged_in=here):
                # The one exception: nobody can warn a player who has not come back.
                told = [seat] if saved.blamed == seat or not here else []
                self.report(happenings.Missed(seat, self.now - since), warned=told)
        self.report(happenings.DateChecked(self.now * 1000))

    @invariant()
    def a_stayer_is_never_blamed_and_never_loses_by_absence(self):
        if self.has_stayer:
            saved, outcome = self.match.adjournment, self.match.outcome
            assert not (saved and saved.blamed == STAYER)
            assert not (outcome and outcome.winner == 1 - STAYER and outcome.ending != "borne_off")

    @invariant()
    def a_leavers_total_delay_is_bounded(self):
        assert max(self.blamed_for) <= (POLICY.days + 1) * DAY  # the date is checked daily

    @invariant()
    def a_leavers_clock_stands_only_while_they_ask_or_after_a_restart(self):
        saved = self.saved
        if saved and self.match.clocks and saved.blamed is not None and not saved.clock_runs:
            assert saved.blamed in self.asking or saved.why is Departure.RESTART


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=400, stateful_step_count=40, derandomize=True, deadline=None, database=None
)
