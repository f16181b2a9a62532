"""Invitations to a new match or to resume a saved one. Each user has at most one out."""

import itertools
from collections import defaultdict
from typing import NamedTuple

from gammond.accounts.accounts import Accounts
from gammond.lobby.pairing import Pairing
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.model.events import Closure, InvitationClosed, InvitationSent, Invited
from gammond.model.facts import InvitationEnded, PlayersSeated
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Invitation, SessionId
from gammond.runtime.bus import Bus


class _Open(NamedTuple):
    invitation: Invitation
    inviter: Presence
    invitee: Presence
    proposal: Proposal | None


class Invitations:
    def __init__(
        self, roster: Roster, pairing: Pairing, accounts: Accounts, post: Post, bus: Bus
    ) -> None:
        self._roster = roster
        self._pairing = pairing
        self._accounts = accounts
        self._post = post
        self._bus = bus
        self._ids = itertools.count(1)
        self._sent: dict[Presence, _Open] = {}
        self._received: defaultdict[Presence, dict[Presence, _Open]] = defaultdict(dict)
        bus.subscribe(PlayersSeated, self._seated)

    def sent_by(self, user: Presence) -> Invitation | None:
        standing = self._sent.get(user)
        return standing.invitation if standing else None

    def received_by(self, user: Presence) -> list[Invitation]:
        return [each.invitation for each in self._received.get(user, {}).values()]

    async def invite(
        self, user: Presence, name: str, proposal: Proposal | None, asked_on: SessionId | None
    ) -> Invitation | None:
        """Invite to a new match or, with no proposal, to resume the saved one.

        Returns None if the other had sent the same invitation, so that the match has begun.
        """
        invitee = self._roster.require(name)
        draft = self._draft(user, invitee, proposal)
        crossed = self._sent.get(invitee)
        if crossed and crossed.invitee is user and _same_match(crossed.invitation, draft):
            await self.join(user, invitee.name, consent=True)
            return None
        if not user.preferences.ready:
            await self._accounts.set_preferences(user.account, ready=True)
            draft = self._draft(user, invitee, proposal)  # either may have moved on meanwhile
        standing = self._sent.get(user)
        if not (
            standing and standing.invitee is invitee and _same_match(standing.invitation, draft)
        ):
            if standing:
                self._close(standing, Closure.WITHDRAWN)
            invitation = draft._replace(id=next(self._ids))
            standing = _Open(invitation, user, invitee, proposal)
            self._sent[user] = self._received[invitee][user] = standing
        self._post.send(invitee, Invited(standing.invitation))
        self._post.send(user, InvitationSent(standing.invitation), but_not=asked_on)
        return standing.invitation

    async def rematch(self, user: Presence, asked_on: SessionId) -> Invitation | None:
        """Invite the last opponent to the same terms."""
        last = user.last_match
        if last is None:
            raise Refusal(Reason.NO_REMATCH)
        opponent = last.players[1 - last.seat_of(user.id)]
        return await self.invite(user, opponent, Proposal.of(last.terms), asked_on)

    async def join(
        self, user: Presence, name: str, *, consent: bool, invitation_id: int | None = None
    ) -> None:
        """Accept. `consent` says that the user has seen any terms beyond FIBS's own."""
        if not user.is_free:
            raise Refusal(Reason.ALREADY_PLAYING)
        inviter = self._roster.require(name)
        self._pairing.check_seats(user, inviter)
        standing = self._from(inviter, user)
        invitation, proposal = standing.invitation, standing.proposal
        if invitation_id not in (None, invitation.id):
            raise Refusal(Reason.NOT_INVITED, inviter.name)
        if invitation.needs_consent and not consent:
            raise Refusal(Reason.NEEDS_CONSENT, inviter.name)
        if proposal:
            # Toggles count as they stand now, unless the terms were shown and agreed to.
            terms = invitation.terms if consent else proposal.terms(inviter.account, user.account)
            await self._pairing.start(inviter, user, terms)
        elif saved := user.saved_with(inviter):
            await self._pairing.resume(saved, user, inviter, invited=True)
        else:
            raise Refusal(Reason.NO_SAVED_MATCH, inviter.name)

    def decline(self, user: Presence, name: str, line: str) -> Invitation:
        standing = self._from(self._roster.require(name), user)
        self._close(standing, Closure.DECLINED, line)
        return standing.invitation

    def withdraw(self, user: Presence) -> bool:
        """Whether there was an invitation to take back."""
        standing = self._sent.get(user)
        if standing:
            self._close(standing, Closure.WITHDRAWN)
        return standing is not None

    def forget(self, user: Presence, *, by_accident: bool = False) -> None:
        """The user can no longer accept or be accepted."""
        self.withdraw(user)
        for standing in list(self._received.get(user, {}).values()):
            self._close(standing, Closure.UNAVAILABLE, by_accident=by_accident)

    def _seated(self, seated: PlayersSeated) -> None:
        players = self._roster.among(seated.info.player_ids)
        for user in players:
            if (standing := self._sent.get(user)) and standing.invitee in players:
                self._remove(standing)
        for user in players:
            if not user.is_free:
                self.forget(user)

    def _draft(self, user: Presence, invitee: Presence, proposal: Proposal | None) -> Invitation:
        self._pairing.check_seats(user, invitee)
        names = user.name, invitee.name
        if proposal is None:
            # Not being ready is no shelter from a saved match: the blame depends on the answer.
            saved = user.saved_with(invitee)
            if saved is None:
                raise Refusal(Reason.NO_SAVED_MATCH, invitee.name)
            return Invitation(0, *names, saved.info.terms, resumes=saved)
        terms = proposal.terms(user.account, invitee.account)
        crossed = invitee in self._received.get(user, ())
        if user.name in invitee.gagged or not (invitee.preferences.ready or crossed):
            raise Refusal(Reason.OPPONENT_NOT_READY, invitee.name)
        if crossed and _same_match(self._sent[invitee].invitation, Invitation(0, *names, terms)):
            return self._sent[invitee].invitation
        replaces = self._pairing.check_new_match(user, invitee, terms)
        unusual = not proposal.is_plain(user.account, invitee.account)
        return Invitation(0, *names, terms, replaces=replaces, needs_consent=unusual)

    def _from(self, inviter: Presence, invitee: Presence) -> _Open:
        standing = self._sent.get(inviter)
        if standing is None or standing.invitee is not invitee:
            raise Refusal(Reason.NOT_INVITED, inviter.name)
        return standing

    def _close(
        self, standing: _Open, why: Closure, text: str = "", *, by_accident: bool = False
    ) -> None:
        self._remove(standing)
        for user in (standing.inviter, standing.invitee):
            self._post.send(user, InvitationClosed(standing.invitation, why, text))
        self._bus.publish(InvitationEnded(standing.invitation, why, by_accident))

    def _remove(self, standing: _Open) -> None:
        del self._sent[standing.inviter], self._received[standing.invitee][standing.inviter]
        if not self._received[standing.invitee]:
            del self._received[standing.invitee]


def _same_match(first: Invitation, second: Invitation) -> bool:
    return first.terms == second.terms and (first.resumes is None) == (second.resumes is None)
