"""Bringing two members to a table, whether by invitation, by offer or after a restart."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club.member import Member
from gammond.club.views import SavedMatch
from gammond.model.refusals import Reason, Refusal
from gammond.rules.terms import Terms

if TYPE_CHECKING:
    from gammond.club.club import Club


class Pairing:
    def __init__(self, club: Club) -> None:
        self._club = club

    def check_seats(self, member: Member, other: Member) -> None:
        """Refuse, in words for `member`, unless the two can sit down together now."""
        if self._club.closing:
            raise Refusal(Reason.SHUTTING_DOWN)
        if other is member:
            raise Refusal(Reason.YOURSELF)
        if not member.is_free or not member.tables.keys().isdisjoint(other.tables):
            raise Refusal(Reason.ALREADY_PLAYING)
        if not other.is_free:
            raise Refusal(
                Reason.OPPONENT_PLAYING if other.tables else Reason.NOT_ONLINE, other.name
            )

    def check_record(self, member: Member, terms: Terms) -> None:
        """Refuse a rated match to a player who has left too many."""
        if terms.rated:
            left = sum(saved.blames(member.id) for saved in member.saved.values())
            if left >= self._club.settings.max_blamed_matches:
                raise Refusal(Reason.TOO_MANY_SAVED, member.name, left)

    def check_new_match(self, inviter: Member, invitee: Member, terms: Terms) -> SavedMatch | None:
        """Refuse what the two may not start; returns the saved match that it would replace."""
        saved = self._club.saved.between(inviter, invitee)
        if saved and saved.blames(inviter.id):
            raise Refusal(Reason.SAVED_MATCH_WAITS, invitee.name)
        self.check_record(inviter, terms)
        self.check_record(invitee, terms)
        return None if saved is None or saved.settled else saved

    async def start(self, inviter: Member, invitee: Member, terms: Terms) -> None:
        club = self._club
        async with club.member_locks.hold(inviter.id, invitee.id):
            self.check_seats(invitee, inviter)
            if replaced := self.check_new_match(inviter, invitee, terms):
                await club.saved.void(replaced)
            await club.hall.open(inviter, invitee, terms)
            self._sat_down(inviter, invitee)

    async def resume(
        self, saved: SavedMatch, member: Member, other: Member, *, invited: bool
    ) -> None:
        """`member` accepts `other`'s invitation or, if not `invited`, has just come back."""
        club = self._club
        seat = saved.info.seat_of(member.id)
        players = (member, other) if seat == 0 else (other, member)
        async with club.member_locks.hold(member.id, other.id):
            self.check_seats(member, other)
            await club.hall.resume(saved.info.id, players, seat if invited else None)
            self._sat_down(member, other)

    def _sat_down(self, first: Member, second: Member) -> None:
        self._club.invitations.fulfilled(first, second)
        for member in (first, second):
            if not member.is_free:
                self._club.invitations.forget(member)
                self._club.offers.forget(member)
