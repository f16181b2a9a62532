"""Bringing two users to a table, whether by invitation, by offer or after a restart."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta

from gammond.accounts.accounts import Accounts
from gammond.accounts.bans import Bans
from gammond.accounts.relations import Relations
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.matches.interface import Matches
from gammond.model.accounts import Account, Player
from gammond.model.happenings import PutOff
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Fixture
from gammond.model.views import Accepted, SavedMatch
from gammond.rules.rating import pool_of
from gammond.rules.terms import Terms
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.locks import KeyedLocks

WAITS_FOR = timedelta(days=14)
"""How long a stored invitation or offer stays open."""


class Pairing:
    def __init__(
        self,
        *,
        matches: Matches,
        roster: Roster,
        accounts: Accounts,
        relations: Relations,
        bans: Bans,
        user_locks: KeyedLocks,
        lifecycle: Lifecycle,
        most_blamed: int,
    ) -> None:
        self._matches = matches
        self._roster = roster
        self._accounts = accounts
        self._relations = relations
        self._bans = bans
        self._user_locks = user_locks
        self._lifecycle = lifecycle
        self._most_blamed = most_blamed

    def may_meet(self, user_id: int, other_id: int) -> bool:
        ignores = self._relations.ignores
        return not (
            ignores(user_id, other_id) or ignores(other_id, user_id) or self._bans.on(other_id)
        )

    def check_opponent(self, user: Account, other: Account) -> None:
        """Refuse, in words for `user`, unless the two may begin a match, now or later."""
        if self._lifecycle.closing:
            raise Refusal(Reason.SHUTTING_DOWN)
        if other.id == user.id:
            raise Refusal(Reason.YOURSELF)
        self._relations.require_willing(user.id, other.id, other.name)
        present = self._roster.with_id(other.id)
        if self._bans.on(other.id) or (present and user.name in present.gagged):
            raise Refusal(Reason.OPPONENT_NOT_READY, other.name)
        if other.is_house_bot and not present:
            raise Refusal(Reason.NOT_ONLINE, other.name)

    def check_seats(self, user: Presence, other: Presence, *, resuming: bool = False) -> None:
        """Refuse, in words for `user`, unless the two can sit down together now."""
        if self._lifecycle.closing:
            raise Refusal(Reason.SHUTTING_DOWN)
        if other is user:
            raise Refusal(Reason.YOURSELF)
        interrupts = not (resuming or user.account.is_house_bot or other.account.is_house_bot)
        user_can, other_can = (u.can_sit_down if interrupts else u.is_free for u in (user, other))
        if not user_can or not user.tables.keys().isdisjoint(other.tables):
            raise Refusal(Reason.ALREADY_PLAYING)
        if not other_can:
            raise Refusal(
                Reason.OPPONENT_PLAYING if other.tables else Reason.NOT_ONLINE, other.name
            )

    def check_variant(self, terms: Terms, user_id: int, other_id: int | None = None) -> None:
        """Refuse, in words for the user, if either is here with no client that shows the game."""
        for each in self._roster.among([user_id] if other_id is None else [user_id, other_id]):
            if not each.can_play(terms):
                is_own = each.id == user_id
                reason = Reason.NEEDS_VARIANTS if is_own else Reason.OPPONENT_LACKS_VARIANTS
                raise Refusal(reason, each.name)

    def check_record(self, user: Presence, terms: Terms) -> None:
        """Refuse a rated match to a player who is marked, or has left too many."""
        if terms.rated:
            user.account.require_rated_play()
            left = sum(saved.blames(user.id) for saved in user.saved.values())
            if left >= self._most_blamed:
                raise Refusal(Reason.TOO_MANY_SAVED, user.name, left)

    def check_new_match(
        self, inviter: Presence, invitee: Presence, terms: Terms
    ) -> SavedMatch | None:
        """Refuse what the two may not start; returns the saved match that it would replace."""
        saved = inviter.saved_with(invitee)
        if saved and saved.info.tournament_id:
            raise Refusal(Reason.PAIRING_BINDS, saved.opponent_of(inviter.id))
        if saved and saved.blames(inviter.id):
            raise Refusal(Reason.SAVED_MATCH_WAITS, invitee.name)
        self.check_record(inviter, terms)
        self.check_record(invitee, terms)
        return None if saved is None or saved.settled else saved

    async def start(
        self, inviter: Presence, invitee: Presence, terms: Terms, accepted: Accepted | None = None
    ) -> None:
        """A live match."""
        async with self._user_locks.hold(inviter.id, invitee.id):
            self.check_seats(invitee, inviter)
            self.check_variant(terms, invitee.id, inviter.id)
            if replaced := self.check_new_match(inviter, invitee, terms):
                await self._matches.void_saved(replaced.info.id)
            await self._put_off_bots(inviter, invitee)
            await self.begin(inviter.account, invitee.account, terms, accepted)

    @asynccontextmanager
    async def both(self, first_id: int, second_id: int) -> AsyncIterator[tuple[Account, Account]]:
        """Two accounts, logged in or not, which meanwhile begin no match and are not deleted."""
        async with self._user_locks.hold(*{first_id, second_id}):
            yield await self._accounts.with_id(first_id), await self._accounts.with_id(second_id)

    async def begin(
        self, inviter: Account, invitee: Account, terms: Terms, accepted: Accepted | None
    ) -> None:
        """The caller holds both users' locks."""
        for player in (inviter, invitee) if terms.rated else ():
            player.require_rated_play()
        await self._read_standings(terms, inviter.id, invitee.id)
        await self._matches.start((Player.of(inviter), Player.of(invitee)), terms, accepted)

    async def resume(
        self, saved: SavedMatch, user: Presence, other: Presence, *, invited: bool
    ) -> None:
        """`user` accepts `other`'s invitation or, if not `invited`, has just come back."""
        seat = saved.info.seat_of(user.id)
        first, second = (user, other) if seat == 0 else (other, user)
        async with self._user_locks.hold(user.id, other.id):
            self.check_seats(user, other, resuming=True)
            self.check_variant(saved.info.terms, user.id, other.id)
            players = Player.of(first.account), Player.of(second.account)
            await self._read_standings(saved.info.terms, user.id, other.id)
            await self._matches.resume(saved.info.id, players, seat if invited else None)

    async def seat_fixture(self, fixture: Fixture) -> None:
        """Entering was consent, so neither whom they ignore nor their saved matches matter."""
        async with self.both(*fixture.player_ids) as (first, second):
            if self._lifecycle.closing:
                raise Refusal(Reason.SHUTTING_DOWN)
            if not fixture.terms.correspondence:
                users = self._roster.among(fixture.player_ids)
                if sum(user.can_sit_down and user.can_play(fixture.terms) for user in users) < 2:
                    raise Refusal(Reason.ALREADY_PLAYING)
                await self._put_off_bots(*users)
            if fixture.match_id:
                players = Player.of(first), Player.of(second)
                await self._read_standings(fixture.terms, first.id, second.id)
                await self._matches.resume(fixture.match_id, players, None)
            else:
                accepted = Accepted(tournament_id=fixture.tournament_id, slot=fixture.slot)
                # An entrant who has been marked since plays on, unrated, so the event is not stuck.
                rated = fixture.terms.rated and first.may_play_rated and second.may_play_rated
                await self.begin(first, second, replace(fixture.terms, rated=rated), accepted)

    async def _read_standings(self, terms: Terms, *user_ids: int) -> None:
        """A live table shows these, and the lobby otherwise knows only the standard rating."""
        if terms.is_variant and not terms.correspondence:
            pool = pool_of(terms)
            for user in self._roster.among(user_ids):
                user.variant_standings[pool] = await self._accounts.standing_in(user.id, pool)

    async def _put_off_bots(self, *users: Presence) -> None:
        for user in users:
            if not user.is_free and (table := user.newest_table):  # against a house bot
                await self._matches.report(table.info.id, PutOff(table.info.seat_of(user.id)))
