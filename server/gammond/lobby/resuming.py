"""Calls to resume a saved match: making them, and reporting what becomes of them.

Who is blamed for what is not decided here, but by `matches.absence`.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from gammond.lobby.invitations import Invitations
from gammond.lobby.pairing import Pairing
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence, resumable
from gammond.lobby.roster import Roster
from gammond.matches.absence import Comeback, LivePolicy, Whereabouts
from gammond.matches.interface import Matches
from gammond.model import happenings
from gammond.model.events import Blamed, Closure, Notice, Topic
from gammond.model.facts import InvitationEnded, MilestoneReached, PlayersSeated
from gammond.model.happenings import Happening
from gammond.model.phrases import Phrase, Words
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Invitation, SavedMatch, SessionId
from gammond.rules.actions import Departure
from gammond.rules.errors import IllegalAction
from gammond.runtime.bus import Bus
from gammond.runtime.errors import Outage
from gammond.runtime.stopwatch import Stopwatch
from gammond.runtime.tasks import Tasks

_AS_GOOD_AS_ABSENT = (Reason.NOT_ONLINE, Reason.OPPONENT_LACKS_VARIANTS)


@dataclass(slots=True)
class _Wish:
    """A user wants to resume a match. The opponent is called whenever they can be."""

    match_id: int
    called_at: float | None = None
    """None while no call stands."""
    overdue: bool = False


class Resuming:
    def __init__(
        self,
        roster: Roster,
        invitations: Invitations,
        pairing: Pairing,
        matches: Matches,
        policy: LivePolicy,
        stopwatch: Stopwatch,
        post: Post,
        tasks: Tasks,
        bus: Bus,
    ) -> None:
        self._roster = roster
        self._invitations = invitations
        self._pairing = pairing
        self._matches = matches
        self._policy = policy
        self._now = stopwatch.seconds
        self._post = post
        self._tasks = tasks
        self._wishes: dict[Presence, _Wish] = {}
        self._free_since: dict[tuple[Presence, int], float] = {}
        """Users who wait for a clocked match that a restart interrupted, with its id."""
        self._welcome_owed: set[Presence] = set()
        self._reporting: dict[int, asyncio.Task[None]] = {}
        """By match, the latest report that nobody waits for."""
        bus.subscribe(InvitationEnded, self._invitation_ended)
        bus.subscribe(PlayersSeated, self._seated)
        bus.subscribe(MilestoneReached, self._warn_of_clock)

    async def ask(self, user: Presence, name: str, on: SessionId | None) -> Invitation | None:
        """Call the opponent. To wait for one who is absent stops the user's clock too."""
        try:
            invitation = await self._invitations.invite(user, name, None, on)
        except Refusal as refusal:
            if refusal.reason in _AS_GOOD_AS_ABSENT and user.is_free:
                with suppress(Refusal):
                    await self._wait_for_absent(user, saved_named(user, name))
            raise
        if invitation and invitation.resumes:
            await self._called(user, invitation.resumes)
        return invitation

    def stop_asking(self, user: Presence) -> bool:
        """Whether the user was asking."""
        wish = self._wishes.pop(user, None)
        if wish and (saved := user.saved.get(wish.match_id)) and saved.info.terms.clock:
            self._report_soon(saved, happenings.StoppedAsking(saved.info.seat_of(user.id)))
        return wish is not None

    async def welcome_back(self, user: Presence, session: SessionId | None = None) -> None:
        """At login: resume or ask for what calls for it, and warn of the rest."""
        self._welcome_owed.discard(user)
        try:
            for match_id in list(user.saved):
                with suppress(Refusal, IllegalAction):  # it stays saved, and `invite` says why
                    await self._take_up(user, match_id)
        except Outage:
            self._welcome_owed.add(user)
            return
        if blamed := [saved for saved in user.saved.values() if saved.blames(user.id)]:
            self._post.send(user, Blamed(blamed, self._policy.days), only=session)

    def owe_welcome(self, user: Presence) -> None:
        if user.saved:
            self._welcome_owed.add(user)

    async def review(self) -> None:
        """Report the calls and the absences that have lasted, and renew the calls that lapsed."""
        for user in list(self._welcome_owed):
            if user.greeted:
                await self.welcome_back(user)
            elif user not in self._roster:
                self._welcome_owed.discard(user)
        for user, wish in list(self._wishes.items()):
            await self._pursue(user, wish)
        for user, match_id in list(self._free_since):
            await self._review_restart(user, match_id)

    async def _take_up(self, user: Presence, match_id: int) -> None:
        if report := self._reporting.get(match_id):  # of the connection that this login replaced
            await asyncio.wait([report])
        if (saved := user.saved.get(match_id)) and _may_be_out_of_date(saved):
            await self._matches.view(match_id)
        if (saved := user.saved.get(match_id)) is None or saved.info.tournament_id:
            return  # a tournament calls its own players
        if not user.can_play(saved.info.terms):
            return
        if saved.why is Departure.RESTART and saved.info.terms.clock:
            self._free_since.setdefault((user, match_id), self._now())
            self._warn(user, saved, Phrase.CLOCKED_MATCH_WAITS(name=saved.opponent_of(user.id)))
        wish = self._wishes.get(user)
        if not user.arrival.reconnects or not user.is_free or (wish and wish.called_at):
            return
        opponent = self._opponent(user, saved)
        seat = saved.info.seat_of(user.id)
        whereabouts = self._whereabouts(opponent) if opponent else None
        comeback = self._policy.comeback(saved, seat, whereabouts)
        if comeback is Comeback.RESUME and opponent:
            await self._pairing.resume(saved, user, opponent, invited=False)
        elif comeback is Comeback.ASK:
            await self._pursue(user, self._wish_for(user, saved))

    def _opponent(self, user: Presence, saved: SavedMatch) -> Presence | None:
        """None if they are absent, or here with a client that cannot show the match."""
        opponent = self._roster.with_id(saved.opponent_id(user.id))
        return opponent if opponent and opponent.can_play(saved.info.terms) else None

    def _whereabouts(self, user: Presence) -> Whereabouts:
        expects_it = bool(user.greeted) and user.arrival.reconnects and user.is_free
        return Whereabouts(expects_it, user.away is not None, self._now() - user.here_since)

    def _wish_for(self, user: Presence, saved: SavedMatch) -> _Wish:
        wish = self._wishes.get(user)
        if wish is None or wish.match_id != saved.info.id:
            self.stop_asking(user)
            wish = self._wishes[user] = _Wish(saved.info.id)
        return wish

    async def _wait_for_absent(self, user: Presence, saved: SavedMatch) -> None:
        wish = self._wishes.get(user)
        if saved.clock_runs and saved.blames(user.id) and not (wish and wish.called_at):
            self._wish_for(user, saved)
            self._warn(user, saved, Phrase.CLOCK_STANDS(name=saved.opponent_of(user.id)))
            await self._matches.report(saved.info.id, happenings.Asked(saved.info.seat_of(user.id)))

    async def _called(self, user: Presence, saved: SavedMatch) -> None:
        wish = self._wish_for(user, saved)
        if wish.called_at is not None:
            return
        wish.called_at, wish.overdue = self._now(), False
        if saved.info.terms.clock:
            if opponent := self._roster.with_id(saved.opponent_id(user.id)):
                seconds = self._policy.patience
                self._warn(opponent, saved, Phrase.CALL_BINDS(name=user.name, seconds=seconds))
            await self._matches.report(saved.info.id, happenings.Asked(saved.info.seat_of(user.id)))

    async def _pursue(self, user: Presence, wish: _Wish) -> None:
        saved = user.saved.get(wish.match_id)
        if self._wishes.get(user) is not wish:
            return
        if saved is None:
            del self._wishes[user]
        elif wish.called_at is not None:
            seconds = self._now() - wish.called_at
            if seconds >= self._policy.patience and not wish.overdue:
                unanswered = happenings.Unanswered(_opponents_seat(user, saved), seconds)
                await self._matches.report(saved.info.id, unanswered)
                wish.overdue = True
        elif (opponent := self._opponent(user, saved)) is None:
            await self._wait_for_absent(user, saved)
        elif opponent.greeted and opponent.is_free and not self._invitations.sent_by(user):
            with suppress(Refusal, IllegalAction):
                await self.ask(user, opponent.name, None)

    async def _review_restart(self, user: Presence, match_id: int) -> None:
        saved = user.saved.get(match_id)
        if saved is None or saved.why is not Departure.RESTART or user not in self._roster:
            self._free_since.pop((user, match_id), None)
            return
        seat = _opponents_seat(user, saved)
        logged_in = self._opponent(user, saved) is not None
        if user.is_free and self._policy.is_missing(saved, seat, logged_in=logged_in):
            seconds = self._now() - self._free_since[user, match_id]
            if seconds >= self._policy.patience:
                await self._matches.report(match_id, happenings.Missed(seat, seconds))
        else:
            self._free_since[user, match_id] = self._now()

    def _invitation_ended(self, ended: InvitationEnded) -> None:
        if (saved := ended.invitation.resumes) is None:
            return
        seat = saved.info.players.index(ended.invitation.invitee)
        user = self._roster.with_id(saved.info.player_ids[1 - seat])
        if user is None or (wish := self._wishes.get(user)) is None or wish.called_at is None:
            return
        seconds, wish.called_at = self._now() - wish.called_at, None
        if ended.why is Closure.DECLINED:
            self._report_soon(saved, happenings.Declined(seat))
        elif ended.why is Closure.UNAVAILABLE:
            if not ended.by_accident:
                self._report_soon(saved, happenings.WalkedAway(seat, seconds))
            if ended.by_accident or saved.info.terms.clock:
                return  # the opponent is called again when they can answer
        self.stop_asking(user)

    def _seated(self, seated: PlayersSeated) -> None:
        for user in self._roster.among(seated.info.player_ids):
            wish = self._wishes.get(user)
            if not user.is_free or (wish and wish.match_id == seated.info.id):
                self.stop_asking(user)

    def _warn_of_clock(self, milestone: MilestoneReached) -> None:
        saved = milestone.saved
        if saved and saved.clock_runs and saved.blamed is not None:
            for user in self._roster.among([saved.info.player_ids[saved.blamed]]):
                self._warn(user, saved, Phrase.CLOCK_RUNS(name=saved.opponent_of(user.id)))

    def _warn(self, user: Presence, saved: SavedMatch, words: Words) -> None:
        self._post.send(user, Notice(Topic.CLOCK, words, saved.info.id))

    def _report_soon(self, saved: SavedMatch, happening: Happening) -> None:
        match_id = saved.info.id

        def forget(report: asyncio.Task[None]) -> None:
            if self._reporting.get(match_id) is report:
                del self._reporting[match_id]

        self._reporting[match_id] = self._tasks.spawn(self._matches.report(match_id, happening))
        self._reporting[match_id].add_done_callback(forget)


def saved_named(user: Presence, opponent: str) -> SavedMatch:
    for saved in resumable(user.id, user.saved.values()):
        if saved.opponent_of(user.id).lower() == opponent.lower():
            return saved
    raise Refusal(Reason.NO_SAVED_MATCH, opponent)


def _opponents_seat(user: Presence, saved: SavedMatch) -> int:
    return 1 - saved.info.seat_of(user.id)


def _may_be_out_of_date(saved: SavedMatch) -> bool:
    """Whether a killed server may have left the summary behind the journal, until it is loaded.

    Loading records the restart, which stops a clock, or settles a session between games.
    """
    session = saved.info.terms.unlimited and saved.why is Departure.RESTART and not saved.settled
    return saved.clock_runs or saved.why is Departure.WAITING or session
