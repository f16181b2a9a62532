"""Invitations to a new match or to resume a saved one. Each member has at most one out."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gammond.club.events import Closure, InvitationClosed, Invited
from gammond.club.member import Member
from gammond.club.proposal import Proposal
from gammond.club.views import Invitation
from gammond.model.refusals import Reason, Refusal

if TYPE_CHECKING:
    from gammond.club.club import Club

# Walking away from a call to resume counts as ignoring it after this share of the stalling time.
_NOTICED_AFTER = 0.2


@dataclass(slots=True)
class _Open:
    invitation: Invitation
    inviter: Member
    invitee: Member
    proposal: Proposal | None
    since: float
    ignored: bool = False


class Invitations:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._ids = itertools.count(1)
        self._sent: dict[Member, _Open] = {}
        self._received: defaultdict[Member, dict[Member, _Open]] = defaultdict(dict)

    def received_by(self, member: Member) -> list[Invitation]:
        return [each.invitation for each in self._received.get(member, {}).values()]

    async def invite(
        self, member: Member, name: str, proposal: Proposal | None
    ) -> Invitation | None:
        """Invite to a new match or, with no proposal, to resume the saved one.

        Returns None if the other had sent the same invitation, so that the match has begun.
        """
        club = self._club
        club.limits.invitations.spend(club.limits.unless_trusted(member.arrival.address, member.id))
        if proposal is None and member.is_free:
            await club.absences.asks_to_resume(member, name)
        invitee = club.roster.require(name)
        draft = self._draft(member, invitee, proposal)
        crossed = self._sent.get(invitee)
        if crossed and crossed.invitee is member and _same_match(crossed.invitation, draft):
            await self.join(member, invitee.name, consent=True)
            return None
        if not member.preferences.ready:
            await club.accounts.set_preferences(member, ready=True)
            draft = self._draft(member, invitee, proposal)  # either may have moved on meanwhile
        standing = self._sent.get(member)
        if not (
            standing and standing.invitee is invitee and _same_match(standing.invitation, draft)
        ):
            if standing:
                self._close(standing, Closure.WITHDRAWN)
            invitation = draft._replace(id=next(self._ids))
            standing = _Open(invitation, member, invitee, proposal, club.stopwatch.seconds())
            self._sent[member] = self._received[invitee][member] = standing
        invitee.send(Invited(standing.invitation))
        return standing.invitation

    async def rematch(self, member: Member) -> Invitation | None:
        """Invite the last opponent to the same terms."""
        last = member.last_match
        if last is None:
            raise Refusal(Reason.NO_REMATCH)
        opponent = last.players[1 - last.seat_of(member.id)]
        return await self.invite(member, opponent, Proposal.of(last.terms))

    async def join(
        self, member: Member, name: str, *, consent: bool, invitation_id: int | None = None
    ) -> None:
        """Accept. `consent` says that the member has seen any terms beyond FIBS's own."""
        club = self._club
        if not member.is_free:
            raise Refusal(Reason.ALREADY_PLAYING)
        inviter = club.roster.require(name)
        club.pairing.check_seats(member, inviter)
        standing = self._from(inviter, member)
        invitation, proposal = standing.invitation, standing.proposal
        if invitation_id not in (None, invitation.id):
            raise Refusal(Reason.NOT_INVITED, inviter.name)
        if invitation.needs_consent and not consent:
            raise Refusal(Reason.NEEDS_CONSENT, inviter.name)
        if proposal:
            # Toggles count as they stand now, unless the terms were shown and agreed to.
            terms = invitation.terms if consent else proposal.terms(inviter, member)
            await club.pairing.start(inviter, member, terms)
        elif saved := club.saved.between(member, inviter):
            await club.pairing.resume(saved, member, inviter, invited=True)
        else:
            raise Refusal(Reason.NO_SAVED_MATCH, inviter.name)

    def decline(self, member: Member, name: str, text: str = "") -> Invitation:
        standing = self._from(self._club.roster.require(name), member)
        line = self._club.talk.utter(member, text) if text.strip() else ""
        self._close(standing, Closure.DECLINED, line)
        return standing.invitation

    def withdraw(self, member: Member) -> bool:
        """Whether there was an invitation to take back."""
        standing = self._sent.get(member)
        if standing:
            self._close(standing, Closure.WITHDRAWN)
        return standing is not None

    def fulfilled(self, first: Member, second: Member) -> None:
        """The two are now playing each other."""
        for inviter, invitee in ((first, second), (second, first)):
            if (standing := self._sent.get(inviter)) and standing.invitee is invitee:
                self._remove(standing)

    def forget(self, member: Member) -> None:
        """The member can no longer accept or be accepted."""
        self.withdraw(member)
        for standing in list(self._received.get(member, {}).values()):
            self._close(standing, Closure.UNAVAILABLE)

    async def blame_the_unanswered(self) -> None:
        for standing in self._sent.values():
            if self._age(standing) >= self._club.settings.stall_seconds:
                self._count_as_ignored(standing)

    def _draft(self, member: Member, invitee: Member, proposal: Proposal | None) -> Invitation:
        club = self._club
        club.pairing.check_seats(member, invitee)
        names = member.name, invitee.name
        if proposal is None:
            # Not being ready is no shelter from a saved match: the blame depends on the answer.
            saved = club.saved.between(member, invitee)
            if saved is None:
                raise Refusal(Reason.NO_SAVED_MATCH, invitee.name)
            return Invitation(0, *names, saved.info.terms, resumes=saved)
        terms = proposal.terms(member, invitee)
        crossed = invitee in self._received.get(member, ())
        if member.name in invitee.gagged or not (invitee.preferences.ready or crossed):
            raise Refusal(Reason.OPPONENT_NOT_READY, invitee.name)
        if crossed and _same_match(self._sent[invitee].invitation, Invitation(0, *names, terms)):
            return self._sent[invitee].invitation
        replaces = club.pairing.check_new_match(member, invitee, terms)
        unusual = not proposal.is_plain(member, invitee)
        return Invitation(0, *names, terms, replaces=replaces, needs_consent=unusual)

    def _from(self, inviter: Member, invitee: Member) -> _Open:
        standing = self._sent.get(inviter)
        if standing is None or standing.invitee is not invitee:
            raise Refusal(Reason.NOT_INVITED, inviter.name)
        return standing

    def _age(self, standing: _Open) -> float:
        return self._club.stopwatch.seconds() - standing.since

    def _close(self, standing: _Open, why: Closure, text: str = "") -> None:
        self._remove(standing)
        event = InvitationClosed(standing.invitation, why, text)
        standing.inviter.send(event)
        standing.invitee.send(event)
        noticed = self._age(standing) >= self._club.settings.stall_seconds * _NOTICED_AFTER
        if why is Closure.DECLINED or (why is Closure.UNAVAILABLE and noticed):
            self._count_as_ignored(standing)
        elif why is Closure.WITHDRAWN and (saved := standing.invitation.resumes):
            self._club.tasks.spawn(self._club.absences.stops_asking(standing.inviter, saved))

    def _count_as_ignored(self, standing: _Open) -> None:
        if (saved := standing.invitation.resumes) and not standing.ignored:
            standing.ignored = True
            self._club.tasks.spawn(self._club.absences.ignored_by(standing.invitee.id, saved))

    def _remove(self, standing: _Open) -> None:
        del self._sent[standing.inviter], self._received[standing.invitee][standing.inviter]
        if not self._received[standing.invitee]:
            del self._received[standing.invitee]


def _same_match(first: Invitation, second: Invitation) -> bool:
    return first.terms == second.terms and (first.resumes is None) == (second.resumes is None)
