"""Bringing two users to a table, whether by invitation, by offer or after a restart."""

from gammond.lobby.presence import Presence
from gammond.matches.interface import Matches
from gammond.model.accounts import Player
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import SavedMatch
from gammond.rules.terms import Terms
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.locks import KeyedLocks


class Pairing:
    def __init__(
        self, matches: Matches, user_locks: KeyedLocks, lifecycle: Lifecycle, most_blamed: int
    ) -> None:
        self._matches = matches
        self._user_locks = user_locks
        self._lifecycle = lifecycle
        self._most_blamed = most_blamed

    def check_seats(self, user: Presence, other: Presence) -> None:
        """Refuse, in words for `user`, unless the two can sit down together now."""
        if self._lifecycle.closing:
            raise Refusal(Reason.SHUTTING_DOWN)
        if other is user:
            raise Refusal(Reason.YOURSELF)
        if not user.is_free or not user.tables.keys().isdisjoint(other.tables):
            raise Refusal(Reason.ALREADY_PLAYING)
        if not other.is_free:
            raise Refusal(
                Reason.OPPONENT_PLAYING if other.tables else Reason.NOT_ONLINE, other.name
            )

    def check_record(self, user: Presence, terms: Terms) -> None:
        """Refuse a rated match to a player who has left too many."""
        if terms.rated:
            left = sum(saved.blames(user.id) for saved in user.saved.values())
            if left >= self._most_blamed:
                raise Refusal(Reason.TOO_MANY_SAVED, user.name, left)

    def check_new_match(
        self, inviter: Presence, invitee: Presence, terms: Terms
    ) -> SavedMatch | None:
        """Refuse what the two may not start; returns the saved match that it would replace."""
        saved = inviter.saved_with(invitee)
        if saved and saved.blames(inviter.id):
            raise Refusal(Reason.SAVED_MATCH_WAITS, invitee.name)
        self.check_record(inviter, terms)
        self.check_record(invitee, terms)
        return None if saved is None or saved.settled else saved

    async def start(self, inviter: Presence, invitee: Presence, terms: Terms) -> None:
        async with self._user_locks.hold(inviter.id, invitee.id):
            self.check_seats(invitee, inviter)
            if replaced := self.check_new_match(inviter, invitee, terms):
                await self._matches.void_saved(replaced.info.id)
            await self._matches.start(
                (Player.of(inviter.account), Player.of(invitee.account)), terms
            )

    async def resume(
        self, saved: SavedMatch, user: Presence, other: Presence, *, invited: bool
    ) -> None:
        """`user` accepts `other`'s invitation or, if not `invited`, has just come back."""
        seat = saved.info.seat_of(user.id)
        first, second = (user, other) if seat == 0 else (other, user)
        async with self._user_locks.hold(user.id, other.id):
            self.check_seats(user, other)
            players = Player.of(first.account), Player.of(second.account)
            await self._matches.resume(saved.info.id, players, seat if invited else None)
