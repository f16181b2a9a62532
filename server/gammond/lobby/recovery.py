"""A lobby that takes over from another, and what a table lacks after a move to another host."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from gammond.lobby.arrivals import Arrivals
from gammond.lobby.invitations import Invitations
from gammond.lobby.offers import Offers
from gammond.lobby.presence import Presence, Watch
from gammond.lobby.resuming import Resuming
from gammond.lobby.roster import Roster
from gammond.lobby.seating import Seating
from gammond.lobby.watching import Watching
from gammond.matches.interface import Matches
from gammond.matches.policies import Policies
from gammond.matches.saved import info_of, saved_as
from gammond.model.accounts import Account
from gammond.model.events import Joining
from gammond.model.facts import AccountChanged
from gammond.model.layout import shard_of
from gammond.model.refusals import Refusal
from gammond.model.views import Arrival, Attendee
from gammond.runtime.bus import Bus
from gammond.runtime.tasks import Tasks, in_slices
from gammond.store import rereading
from gammond.store.accounts import accounts_by_id
from gammond.store.database import Database

_UNKNOWN_CLIENT = Arrival(reconnects=True, variants=True)


class Recovery:
    def __init__(
        self,
        *,
        database: Database,
        roster: Roster,
        seating: Seating,
        watching: Watching,
        arrivals: Arrivals,
        invitations: Invitations,
        offers: Offers,
        resuming: Resuming,
        matches: Matches,
        policies: Policies,
        tasks: Tasks,
        bus: Bus,
    ) -> None:
        self._database = database
        self._roster = roster
        self._seating = seating
        self._watching = watching
        self._arrivals = arrivals
        self._invitations = invitations
        self._offers = offers
        self._resuming = resuming
        self._matches = matches
        self._policies = policies
        self._tasks = tasks
        self._bus = bus

    async def restore(self, attendees: Sequence[Attendee]) -> None:
        """From the gateways' word and the database. Nobody hears of it.

        It pauses for the heartbeat, so the caller keeps facts away until `go_on`.
        """
        database, roster = self._database, self._roster
        playing = await rereading.in_play(database)
        user_ids = {each.account.id for each in attendees}
        user_ids.update(user_id for summary in playing for user_id in summary.player_ids)
        accounts = await accounts_by_id(database, user_ids)
        people = [account.id for account in accounts.values() if not account.is_house_bot]
        saved = await rereading.saved_among(database, people)

        async for attendee in in_slices(
            sorted(attendees, key=lambda each: each.status.logged_in_at)
        ):
            self._attach(attendee, accounts[attendee.account.id])
        async for account in in_slices(accounts.values()):
            if roster.with_id(account.id) is None:
                roster.add(absent := Presence(account))
                absent.arrival = _UNKNOWN_CLIENT
        async for summary in in_slices(playing):
            self._seating.sit_down(info_of(summary), summary.score)
        async for summary in in_slices(saved):
            for user in roster.among(summary.player_ids):
                if not user.account.is_house_bot:
                    user.saved[summary.id] = saved_as(summary, self._policies)
        async for attendee in in_slices(sorted(attendees, key=lambda each: each.watched is None)):
            self._watch_again(attendee)
            if present := roster.with_session(attendee.session):
                self._offers.restore(present, attendee.unstored.offers)

    def go_on(self, attendees: Sequence[Attendee]) -> None:
        """Make up for what happened while there was no lobby."""
        for user in self._roster:
            if user.name != user.account.name:
                self._bus.publish(AccountChanged(user.id, {"name": user.account.name}))
            if user.devices:
                self._resuming.owe_welcome(user)
            else:
                self._tasks.spawn(self._arrivals.hold_stranded(user))
        for attendee in attendees:
            if attendee.greeted and (present := self._roster.with_session(attendee.session)):
                for invitation, proposal in attendee.unstored.invitations:
                    self._invitations.restore(present, invitation, proposal)
                self._tasks.spawn(self._bring_up_to_date(present, attendee))

    async def tables_moved(self, shards: Collection[int]) -> None:
        """A journal tells neither of the toggles for one game, nor of whose gateway has gone."""
        async for user in in_slices(self._roster):
            moved = [match_id for match_id in user.tables if shard_of(match_id) in shards]
            if moved and user.is_stranded:
                self._tasks.spawn(self._arrivals.hold_stranded(user))
            if moved and user.preferences.reset_for_new_game():
                self._tasks.spawn(self._repeat_toggles(user, moved))

    def _attach(self, attendee: Attendee, stored: Account) -> None:
        user, status = self._roster.with_id(stored.id), attendee.status
        if user is None:
            # What lasts for one game is not stored.
            toggles = AccountChanged(stored.id, {}, attendee.account.preferences.model_dump())
            user = Presence(toggles.applied_to(stored))
            user.name = status.name  # a guest who has registered since is renamed by `go_on`
            user.logged_in_at, user.away = status.logged_in_at, status.away
            self._roster.add(user)
        self._roster.attach(user, attendee.session, attendee.arrival)
        user.gagged.update(attendee.unstored.gagged)
        user.blinded.update(attendee.unstored.blinded)
        if attendee.greeted:
            user.greeted.add(attendee.session)

    def _watch_again(self, attendee: Attendee) -> None:
        user, name = self._roster.with_session(attendee.session), attendee.status.watching
        if user and name and not (user.watch or user.tables):
            with suppress(Refusal):  # the player has left
                player = self._roster.require(name)
                table = self._seating.get(attendee.watched) if attendee.watched else None
                user.watch = Watch(player, attendee.session, table)
                player.watchers.add(user)
                if table:
                    table.watchers[user] = None

    async def _bring_up_to_date(self, user: Presence, attendee: Attendee) -> None:
        account = user.account
        if attendee.account.experience != account.experience:
            standing = {"rating": account.rating, "experience": account.experience}
            self._bus.publish(AccountChanged(user.id, standing))
        for match_id in user.tables.keys() - attendee.tables:
            await self._seating.show(user, attendee.session, Joining.RETURNED, match_id)
        await self._watch_on(user, attendee)
        for invitation in self._invitations.sent_by(user):
            if invitation.resumes:  # the call's time counts from now
                with suppress(Refusal):
                    await self._resuming.ask(user, invitation.invitee, attendee.session)

    async def _watch_on(self, user: Presence, attendee: Attendee) -> None:
        """The player watched may have left, or begun another match."""
        watch, name = user.watch, attendee.status.watching
        if watch is None:
            if name and not user.tables:
                self._watching.tell_of_end(user, name)
        elif watch.session == attendee.session:
            for table in reversed(watch.player.tables.values()):
                self._watching.follow(watch.player, table)
            if watch.table and watch.table.info.id != attendee.watched:
                await self._seating.show(user, watch.session, Joining.WATCHING, watch.table.info.id)

    async def _repeat_toggles(self, user: Presence, match_ids: Sequence[int]) -> None:
        for match_id in match_ids:
            await self._matches.view(match_id)  # which loads the table
        names = user.preferences.reset_for_new_game()
        toggles = {name: getattr(user.preferences, name) for name in names}
        self._bus.publish(AccountChanged(user.id, preferences=toggles))
