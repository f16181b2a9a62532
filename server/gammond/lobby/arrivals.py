"""Coming and going: logging in beside or instead of other connections, holding a seat, leaving."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress

import structlog

from gammond.accounts.login import Login
from gammond.lobby.invitations import Invitations
from gammond.lobby.offers import Offers
from gammond.lobby.post import Post
from gammond.lobby.presence import Company, Presence, resumable
from gammond.lobby.resuming import Resuming
from gammond.lobby.roster import Roster
from gammond.lobby.seating import Seating
from gammond.lobby.stored_invitations import StoredInvitations
from gammond.lobby.watching import Watching
from gammond.matches.interface import Matches
from gammond.model import events, happenings
from gammond.model.accounts import Account
from gammond.model.events import Entrance, Joining
from gammond.model.facts import AccountChanged, Dismissed, MilestoneReached, UserArrived, UserLeft
from gammond.model.phrases import Phrase, Words
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Arrival, SavedMatch, SessionId, Welcome
from gammond.rules.actions import Departure
from gammond.runtime.bus import Bus
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.stopwatch import Stopwatch
from gammond.runtime.tasks import Tasks
from gammond.runtime.turnstile import Turnstile
from gammond.store.errors import DatabaseUnavailable

log = structlog.get_logger()

MOST_DEVICES = 8
_LEAVING_AT_ONCE = 4
_BREAKS = (Departure.DROPPED, Departure.NETWORK_ERROR)
_CHOICES = (Departure.LOGGED_OUT, Departure.REMOVED)


class Arrivals:
    def __init__(
        self,
        *,
        roster: Roster,
        seating: Seating,
        watching: Watching,
        invitations: Invitations,
        stored: StoredInvitations,
        offers: Offers,
        resuming: Resuming,
        matches: Matches,
        login: Login,
        user_locks: KeyedLocks,
        lifecycle: Lifecycle,
        stopwatch: Stopwatch,
        hold_seconds: float,
        post: Post,
        tasks: Tasks,
        bus: Bus,
    ) -> None:
        self._roster = roster
        self._seating = seating
        self._watching = watching
        self._invitations = invitations
        self._stored = stored
        self._offers = offers
        self._resuming = resuming
        self._matches = matches
        self._login = login
        self._user_locks = user_locks
        self._lifecycle = lifecycle
        self._stopwatch = stopwatch
        self._hold_seconds = hold_seconds
        self._post = post
        self._tasks = tasks
        self._bus = bus
        self._holds: dict[Presence, asyncio.Task[None]] = {}
        self._waiting: set[Presence] = set()
        self._entering: dict[int, dict[int, SavedMatch | None]] = {}
        """By user, what has become of their matches while their login waits for the database."""
        self._turnstile = Turnstile(_LEAVING_AT_ONCE)
        bus.subscribe(MilestoneReached, self._milestone_reached)
        bus.subscribe(AccountChanged, self._account_changed)

    async def enter(self, session: SessionId, account: Account, arrival: Arrival) -> Welcome:
        async with self._user_locks.hold(account.id):
            if self._lifecycle.closing:
                raise Refusal(Reason.SHUTTING_DOWN)
            user = self._roster.with_id(account.id)
            has_saved = user is None and not account.is_house_bot
            meanwhile = self._entering[account.id] = {}
            try:
                saved = await self._matches.saved_of(account.id) if has_saved else []
                current = await self._login.note(account, arrival.address)
            finally:
                del self._entering[account.id]
            if user is None:
                user, replaced = Presence(current), False
                latest = {each.info.id: each for each in saved} | meanwhile if has_saved else {}
                user.saved = {match_id: each for match_id, each in latest.items() if each}
                how = Entrance.LOGIN if account.last_login_at else Entrance.REGISTERED
                self._roster.add(user)
                self._seating.take_seats(user)
            else:
                how, replaced = Entrance.AGAIN, await self._make_room(user, arrival)
            is_news = not user.devices
            self._roster.attach(user, session, arrival)
            user.here_since = self._stopwatch.seconds()
            if is_news:
                user.logged_in_at = time.time()
                self._bus.publish(UserArrived(user.status(), how))
            await self._leave_unshown_tables(user, Departure.REPLACED)
        log.debug("logged in", user=user.name, address=arrival.address)
        saved = resumable(user.id, user.saved.values())
        shown = [key for key, table in user.tables.items() if arrival.can_show(table.info.terms)]
        return Welcome(user.account, replaced, shown, saved)

    async def settle_in(self, user: Presence, session: SessionId, seen: Mapping[int, int]) -> None:
        user.greeted.add(session)
        for match_id in list(user.tables):
            await self._seating.show(user, session, Joining.RETURNED, match_id, seen.get(match_id))
        for invitation in self._invitations.received_by(user):
            self._post.send(user, events.Invited(invitation), only=session)
        for sent in self._invitations.sent_by(user):
            self._post.send(user, events.InvitationSent(sent), only=session)
        for table in list(user.tables.values()):
            await self._matches.report(table.info.id, happenings.Returned(_seat(user, table)))
        for other in self._waiting:
            if user.name in other.waiting_for:
                other.waiting_for.remove(user.name)
                self._post.send(user, events.Awaited(other.name))
        while user.unheard_results:
            self._post.send(user, user.unheard_results.pop(0))
        await self._resuming.welcome_back(user, session)
        self._offers.arrived(user)
        if user.arrival.reconnects and not user.account.is_house_bot:
            return  # a JSON client asks for its stored invitations
        with suppress(DatabaseUnavailable):  # they are listed on request too
            if waiting := await self._stored.received_by(user.id):
                told = events.InvitationsWait([each.invitation for each in waiting])
                self._post.send(user, told, only=session)

    async def leave(self, session: SessionId, why: Departure) -> None:
        """Does nothing if the lobby has already let go of the connection.

        `Departure.RESTART` says that its gateway has gone, for which nobody is blamed.
        """
        await self._turnstile.wait()
        if (user := self._roster.with_session(session)) is None:
            return
        async with self._user_locks.hold(user.id):
            if session not in user.devices or self._lifecycle.closing:
                return
            by_server = why is Departure.RESTART
            why = Departure.SERVER_ERROR if by_server else why
            self._detach(user, session, why)
            if user.devices:
                await self._leave_unshown_tables(user, why)
                return
            if user.tables and user.arrival.reconnects and (by_server or why in _BREAKS):
                user.is_stranded = by_server
                await self._hold(user)
            else:
                await self._depart(user, why)

    async def hold_stranded(self, user: Presence) -> None:
        """Unless the user is back by now."""
        async with self._user_locks.hold(user.id):
            if user in self._roster and not user.devices:
                user.is_stranded = True
                self._end_hold(user)
                await self._hold(user)

    async def remove(self, user_id: int, words: Words) -> None:
        async with self._user_locks.hold(user_id):
            if user := self._roster.with_id(user_id):
                for session in list(user.devices):
                    self._dismiss(user, session, Departure.REMOVED, words)
                self._end_hold(user)
                await self._depart(user, Departure.REMOVED)

    def waits_for_someone(self, user: Presence) -> None:
        self._waiting.add(user)

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        info = milestone.change.info
        for user_id in info.player_ids:
            if user_id in self._entering:
                self._entering[user_id][info.id] = milestone.saved

    def _account_changed(self, change: AccountChanged) -> None:
        if name := change.new_name:
            self._tasks.spawn(self._rename(change.user_id, name))

    async def _rename(self, user_id: int, name: str) -> None:
        """The guest's connections close, and the seats are held for a login under the new name."""
        async with self._user_locks.hold(user_id):
            user = self._roster.with_id(user_id)
            if user and user.name == name:  # a new lobby has read it, and then heard of it
                return
            if user:
                words = Phrase.GUEST_REGISTERED(name=name)
                for session in list(user.devices):
                    self._dismiss(user, session, Departure.REPLACED, words)
                self._end_hold(user)
                self._bus.publish(UserLeft(user.id, user.name, Departure.LOGGED_OUT))
            self._roster.rename(user_id, name)
            if user:
                self._bus.publish(UserArrived(user.status(), Entrance.REGISTERED))
                players = {each for table in user.tables.values() for each in table.info.player_ids}
                self._post.status_changed(*self._roster.among(players), *user.watchers)
                await self._hold(user)

    async def _make_room(self, user: Presence, arrival: Arrival) -> bool:
        """Whether a connection was closed. Seats pass on, unless they were a FIBS client's."""
        self._end_hold(user)
        replaced = [
            session
            for session, other in user.devices.items()
            if not (arrival.alongside and other.alongside)
        ]
        for session in replaced:
            self._dismiss(user, session, Departure.REPLACED)
        if len(user.devices) >= MOST_DEVICES:  # the oldest is the likeliest to be forgotten
            words = Phrase.TOO_MANY_DEVICES(most=MOST_DEVICES)
            self._dismiss(user, next(iter(user.devices)), Departure.REPLACED, words)
        if not user.devices:
            kept = arrival.seats if user.arrival.reconnects else 0
            tables = list(user.tables.values())
            why = Departure.SERVER_ERROR if user.is_stranded else Departure.REPLACED
            await self._leave_tables(user, tables[: max(0, len(tables) - kept)], why)
        return bool(replaced)

    def _dismiss(
        self, user: Presence, session: SessionId, why: Departure, words: Words | None = None
    ) -> None:
        self._bus.publish(Dismissed(session, why, words))
        self._detach(user, session, why)

    def _detach(self, user: Presence, session: SessionId, why: Departure) -> None:
        self._roster.detach(user, session)
        if user.devices:
            if user.watch and user.watch.session == session:
                self._watching.stop(user)
            return
        self._invitations.forget(user, by_accident=why not in _CHOICES)
        self._resuming.stop_asking(user)
        self._offers.left(user, by_accident=why not in _CHOICES)
        self._watching.stop_quietly(user)

    async def _hold(self, user: Presence) -> None:
        for table in list(user.tables.values()):
            dropped = happenings.Dropped(_seat(user, table), by_server=user.is_stranded)
            await self._matches.report(table.info.id, dropped)
        deadline = self._stopwatch.seconds() + self._hold_seconds
        self._holds[user] = self._tasks.spawn(self._give_up_at(deadline, user))

    async def _give_up_at(self, deadline: float, user: Presence) -> None:
        # Nobody can log in while the database is away, so that time does not count.
        while (left := deadline - self._stopwatch.seconds()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(max(left, 0.05))
        async with self._user_locks.hold(user.id):
            del self._holds[user]
            if self._lifecycle.closing:
                return
            if user.is_stranded:
                await self._save_as_for_a_restart(user)
            await self._depart(
                user, Departure.SERVER_ERROR if user.is_stranded else Departure.DROPPED
            )

    async def _save_as_for_a_restart(self, user: Presence) -> None:
        """So the matches resume by themselves, and a clocked one is not held up for ever."""
        for info in [table.info for table in user.tables.values()]:
            if info.id in user.tables:  # it may have ended while an earlier one was saved
                await self._matches.report(info.id, happenings.Interrupted(Departure.RESTART))
                for player in self._roster.among(info.player_ids):
                    self._resuming.owe_welcome(player)

    def _end_hold(self, user: Presence) -> None:
        if hold := self._holds.pop(user, None):
            hold.cancel()

    async def _depart(self, user: Presence, why: Departure) -> None:
        await self._leave_tables(user, list(user.tables.values()), why)
        self._roster.remove(user)
        self._watching.forget(user)
        self._waiting.discard(user)
        self._bus.publish(UserLeft(user.id, user.name, why))
        log.debug("logged out", user=user.name, why=why)
        with suppress(DatabaseUnavailable):
            await self._login.note_logouts([user.id])

    async def _leave_unshown_tables(self, user: Presence, why: Departure) -> None:
        """Save the variants that none of the user's connections can show."""
        unshown = [table for table in user.tables.values() if not user.can_play(table.info.terms)]
        await self._leave_tables(user, unshown, why)

    async def _leave_tables(self, user: Presence, tables: list[Company], why: Departure) -> None:
        for table in tables:
            if table.info.id in user.tables:  # it may have ended while an earlier one was saved
                await self._matches.report(table.info.id, happenings.Left(_seat(user, table), why))


def _seat(user: Presence, table: Company) -> int:
    return table.info.seat_of(user.id)
